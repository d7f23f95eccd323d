import { expect, test } from 'vitest';
import { addPlaces, setRunStatus } from '../../runs/lifecycle.ts';
import { CHAT, CONSENT, DEBRIEF, useLab } from '../../testing/lab.ts';

const lab = useLab();
const THREE_ARMS = ['a', 'b', 'c'].map((id) => ({ id, persona: 'guide' }));
const prolific = (link: string, worker: string, session = `5f00000000000000${worker}`) =>
  `${link}?PROLIFIC_PID=${worker}&STUDY_ID=5f1&SESSION_ID=${session}`;
const enrolled = (run: { id: string }) =>
  lab.rows('select * from enrolments where run_id = $1 order by id', run.id);
const armCounts = async (run: { id: string }) =>
  (
    await lab.rows('select count(*)::int from enrolments where run_id = $1 group by arm order by arm', run.id)
  ).map(({ count }) => count);

test('a worker who follows the link again, in any browser, is one record at the same step', async () => {
  const { run, link } = await lab.launch({ arms: THREE_ARMS });
  const first = await lab.join(prolific(link, 'worker01'));
  await first.say('Remember me');
  const reloaded = await lab.open(prolific(link, 'worker01'), { cookie: first.cookie });
  const elsewhere = await lab.open(prolific(link, 'worker01'));
  expect(reloaded.messages).toEqual(first.messages);
  expect(elsewhere.messages).toEqual(first.messages);
  expect(await enrolled(run)).toHaveLength(1);
});

test('simultaneous joins by one worker take one place', async () => {
  const { run, link } = await lab.launch({ arms: THREE_ARMS });
  const tabs = await Promise.all([1, 2, 3, 4].map(() => lab.open(prolific(link, 'worker02'))));
  await Promise.all(tabs.map((tab) => tab.consent()));
  expect(tabs.map((tab) => tab.position)).toEqual([1, 1, 1, 1]);
  expect(await enrolled(run)).toHaveLength(1);
  expect(
    await lab.rows('select taken, drawn from quotas join strata using (run_id) where run_id = $1', run.id),
  ).toEqual([{ taken: 1, drawn: 1 }]);
});

test('a guessed id alone does not bring the transcript back', async () => {
  const { link } = await lab.launch();
  await lab.join(prolific(link, 'worker03'));
  await lab.join(`${link}?participant=17`);
  await expect(lab.open(prolific(link, 'worker03', '5f00000000000000guess'))).rejects.toMatchObject({
    code: 'other-browser',
  });
  await expect(lab.open(`${link}?participant=17`)).rejects.toMatchObject({ code: 'other-browser' });
});

test.each(['{{%PROLIFIC_PID%}}', encodeURIComponent('{{%PROLIFIC_PID%}}'), ''])(
  'the unfilled id "%s" is explained, and makes no record',
  async (id) => {
    const { run, link } = await lab.launch({ recruit: { platform: 'prolific' } });
    await expect(lab.open(prolific(link, id, '5f0000000000000000000000'))).rejects.toMatchObject({
      code: 'bad-link',
    });
    expect(await enrolled(run)).toEqual([]);
  },
);

test('loading the link without a click creates nothing and calls no model', async () => {
  const { run, link } = await lab.launch();
  await fetch(link);
  await fetch(link, { method: 'HEAD' });
  await lab.open(link);
  expect(await enrolled(run)).toEqual([]);
  expect(await lab.rows('select from calls where budget = $1', run.id)).toEqual([]);
  expect(await lab.rows('select taken from quotas where run_id = $1', run.id)).toEqual([{ taken: 0 }]);
});

test('previews leave quotas and balance alone, and do not bar the previewer', async () => {
  const file = { id: 'previewed', arms: THREE_ARMS, perArm: 1 };
  const preview = await lab.launch(file, { mode: 'preview' });
  const { run, link } = await lab.launch(file);
  const { cookie } = await lab.join(preview.link);
  for (let count = 0; count < 9; count++)
    await lab.join(`${preview.link}?arm=a&participant=${count}`, { cookie });
  await Promise.all([lab.join(link, { cookie }), lab.join(link), lab.join(`${link}?arm=a`)]);
  expect(await armCounts(run)).toEqual([1, 1, 1]);
  expect(await enrolled(preview.run)).toHaveLength(10);
});

test('60 simultaneous joins to 3 arms of 10 give 10/10/10, and 30 see that the study is full', async () => {
  const { run, link } = await lab.launch({ arms: THREE_ARMS, perArm: 10 });
  const people = await Promise.all(Array.from({ length: 60 }, () => lab.open(link)));
  const pages = await Promise.all(people.map((person) => person.consent()));
  expect(pages.filter(({ screen }) => screen.type === 'exit' && screen.exit === 'full')).toHaveLength(30);
  expect(await armCounts(run)).toEqual([10, 10, 10]);
});

test('weights and strata are honoured within every block', async () => {
  const side = { id: 'side', type: 'number', text: 'How much?' } as const;
  const { run, link } = await lab.launch({
    arms: [
      { id: 'a', persona: 'guide' },
      { id: 'b', persona: 'guide', weight: 2 },
    ],
    stratify: { from: 'pre.side', cuts: [50] },
    steps: [CONSENT, { id: 'pre', kind: 'survey', items: [side] }, CHAT, DEBRIEF],
  });
  await Promise.all(
    Array.from({ length: 18 }, async (_, index) =>
      (await lab.join(link)).answer({ values: { q1: index < 6 ? 49 : 50 } }),
    ),
  );
  const cells = await lab.rows(
    `select concat_ws(' ', stratum, arm, count(*)) as cell from enrolments where run_id = $1 group by stratum, arm order by 1`,
    run.id,
  );
  expect(cells.map(({ cell }) => cell)).toEqual([
    'below 50 a 2',
    'below 50 b 4',
    'from 50 a 4',
    'from 50 b 8',
  ]);
});

test('the order of arms differs from block to block', async () => {
  const { run, link } = await lab.launch({ arms: THREE_ARMS }, { seed: 'fixed' });
  for (let count = 0; count < 18; count++) await lab.join(link);
  const blocks = (await enrolled(run))
    .map(({ arm }) => arm)
    .join('')
    .match(/.../g)!;
  expect(blocks.map((block) => block.split('').toSorted().join(''))).toEqual(Array(6).fill('abc'));
  expect(new Set(blocks).size).toBeGreaterThan(2);
});

test('an idle person frees their place, keeps their data, and gets the debrief on return', async () => {
  const { run, link } = await lab.launch({ perArm: 1, limits: { replacements: 1 } });
  const idle = await lab.join(link);
  await idle.say('Back in a minute');
  expect((await lab.open(link)).page.screen).toMatchObject({ exit: 'full', code: run.codes.full });

  await lab.age(run, '31 minutes');
  await expect
    .poll(async () => (await enrolled(run))[0])
    .toMatchObject({ ending: 'timed-out', arm: 'talks', position: 1 });
  expect((await idle.reload()).screen).toMatchObject({
    code: run.codes['timed-out'],
    debrief: { text: 'This was a test.' },
  });

  const replacement = await lab.join(link);
  expect(replacement.position).toBe(1);
  await replacement.request('stop', {});
  expect((await lab.open(link)).page.screen).toMatchObject({ exit: 'full' });
  await addPlaces(lab.db, run, 1, 'test');
  expect((await lab.join(link)).position).toBe(1);
});

test('declining stores nothing but a count', async () => {
  const { run, link } = await lab.launch();
  expect((await (await lab.open(link)).consent(false)).screen).toMatchObject({
    exit: 'no-consent',
    debrief: null,
  });
  expect(await enrolled(run)).toEqual([]);
  expect(await lab.rows('select reason from not_enrolled where run_id = $1', run.id)).toEqual([
    { reason: 'no-consent' },
  ]);
});

test('pausing and closing stop newcomers, and let those under way finish', async () => {
  const { run, link } = await lab.launch();
  const [inside, atTheDoor] = [await lab.join(link), await lab.open(link)];
  await setRunStatus(lab.db, run, 'paused', 'test');
  expect((await atTheDoor.consent()).screen).toEqual({ type: 'paused' });
  await setRunStatus(lab.db, run, 'closed', 'test');
  expect((await atTheDoor.reload()).screen).toMatchObject({ exit: 'full' });
  await inside.say('Still here');
  await inside.answer();
  expect((await inside.answer()).screen).toMatchObject({ exit: 'completed' });
  await expect(setRunStatus(lab.db, run, 'open', 'test')).rejects.toThrow('is closed');
});

test('an edit makes a new run behind the same link, and people under way keep theirs', async () => {
  const version = (word: string) => ({
    id: 'edited',
    personas: { guide: { script: [word] } },
    steps: [{ ...CONSENT, text: word }, CHAT, DEBRIEF],
  });
  const old = await lab.launch(version('old'));
  const [early, reading] = [await lab.join(old.link), await lab.open(old.link)];
  expect((await lab.launch(version('old'))).run.id).toBe('edited.1');
  const edited = await lab.launch(version('new'));
  expect(edited).toMatchObject({ link: old.link, run: { id: 'edited.2', codes: old.run.codes } });

  expect(await (await lab.open(old.link, { cookie: early.cookie })).say('Hi')).toMatchObject({ text: 'old' });
  await expect(reading.consent()).rejects.toMatchObject({ code: 'conflict' });
  expect(await (await lab.join(old.link)).say('Hi')).toMatchObject({ text: 'new' });
  expect([await enrolled(old.run), await enrolled(edited.run)].map((rows) => rows.length)).toEqual([1, 1]);
});

test('a wave 1 finisher enters wave 2 once, with the same arm and name, and others are refused', async () => {
  const later = [
    { ...CONSENT, id: 'again' },
    { id: 'recall', kind: 'text', text: 'You were {{arm.name}}.' } as const,
    { ...DEBRIEF, id: 'bye' },
  ];
  const file = {
    id: 'followed',
    arms: ['a', 'b'].map((id) => ({ id, vars: { name: id } })),
    steps: [CONSENT, DEBRIEF, ...later.map((step) => ({ ...step, wave: 2 }))],
  };
  await expect(lab.launch(file, { wave: 2 })).rejects.toThrow('Wave 1');
  const first = await lab.launch(file);
  const finisher = await lab.join(first.link);
  await finisher.answer();
  const unfinished = await lab.join(first.link);
  const second = await lab.launch(file, { wave: 2 });

  const returned = await lab.join(second.link, { cookie: finisher.cookie });
  await lab.join(second.link, { cookie: finisher.cookie });
  const [{ arm, pseudonym }] = await enrolled(first.run);
  expect(returned.page.screen).toMatchObject({ step: { text: `You were ${arm}.` } });
  expect(await enrolled(second.run)).toMatchObject([{ arm, pseudonym }]);
  expect((await lab.open(second.link, { cookie: unfinished.cookie })).page.screen).toMatchObject({
    exit: 'ineligible',
  });
  expect((await lab.open(second.link)).page.screen).toMatchObject({ exit: 'ineligible' });
});

test('a run that reaches its token limit admits nobody new, and lets those under way finish', async () => {
  const { link } = await lab.launch({ limits: { tokens: 1 } });
  const person = await lab.join(link);
  await person.waitForTurn();
  expect((await lab.open(link)).page.screen).toMatchObject({ exit: 'full' });
  expect(await person.say('May I go on?')).toMatchObject({ seq: 3 });
});

test('consent names who receives messages, unless the wave has no chat', async () => {
  const later = [
    { ...CONSENT, id: 'again', wave: 2 },
    { ...DEBRIEF, id: 'bye', wave: 2 },
  ];
  const file = {
    id: 'named',
    personas: { guide: { model: 'anthropic:any', prompt: 'Hi.' } },
    steps: [CONSENT, CHAT, DEBRIEF, ...later],
  };
  const recipientsIn = async (wave: number) => (await lab.launch(file, { wave })).run.recipients;
  expect([await recipientsIn(1), await recipientsIn(2)]).toEqual([['Anthropic'], []]);
});
