import { expect, test } from 'vitest';
import { IN_FRAME } from '../../../shared/embed.ts';
import { hostChecks } from '../../launch/host.ts';
import { useExports } from '../../testing/export/exports.ts';
import { CHAT, CONSENT, DEBRIEF, makeStudy, useLab } from '../../testing/lab.ts';
import { startMockProvider } from '../../testing/models/mock-provider.ts';
import { erase, findPerson, THEMSELVES } from '../erase.ts';

const lab = useLab();
const { exported } = useExports(lab);

const TEXT = { id: 'intro', kind: 'text', text: 'About {{link.topic}}.' };
const ARMS = [{ id: 'control' }, { id: 'treated' }];
const ASSIGNED = {
  arms: ARMS,
  steps: [CONSENT, DEBRIEF],
  assign: { from: 'link.c' },
  recruit: { keep: ['c'] },
};
const HOSTED = {
  steps: [CONSENT, { ...CHAT, disclosure: 'It was told to argue.' }, DEBRIEF],
  recruit: { embed: { origins: ['https://Survey.test/'] }, host: { consent: true, debrief: true } },
};

const stored = (run, columns) =>
  lab.rows(`select ${columns} from enrolments where run_id = $1 order by id`, run.id);

test('a value fills texts as plain text, decides branches, and stays as it first was', async () => {
  const { link, run } = await lab.launch({
    recruit: { keep: ['topic', { name: 'age', min: 18, max: 99 }, 'workerId'] },
    steps: [CONSENT, TEXT, { ...TEXT, id: 'old', showIf: { from: 'link.age', atLeast: 65 } }, DEBRIEF],
  });
  const topic = encodeURIComponent('[x](y)\n\u202e{{arm.a}}');
  const person = await lab.join(`${link}?TOPIC=${topic}&age=70&workerId=W123`);
  const again = await lab.open(`${link}?topic=other&age=5`, { cookie: person.cookie });
  expect(again.page.screen.step.text).toBe(String.raw`About \[x\]\(y\) \{\{arm\.a\}\}.`);
  expect((await again.answer()).screen.step.kind).toBe('text');
  expect((await (await lab.join(`${link}?topic=tea`)).answer()).screen.step.kind).toBe('debrief');
  expect(await stored(run, 'link')).toEqual([
    { link: { topic: '[x](y) {{arm.a}}', age: 70 } },
    { link: { topic: 'tea' } },
  ]);
});

test.each([
  ['', 'topic was not filled in'],
  ['topic=${e://Field/topic}', 'topic was not filled in'],
  [`topic=${'x'.repeat(201)}`, 'longer than 200'],
  ['topic=a&topic=b', 'given twice'],
  ['topic=a&age=17', 'age has a value'],
  ['topic=a&age=0x20', 'age has a value'],
  ['topic=a&side=up', 'side has a value'],
])('the link ?%s is refused before consent', async (query, message) => {
  const keep = ['topic', { name: 'age', min: 18 }, { name: 'side', values: ['left', 'right'] }];
  const { link } = await lab.launch({ recruit: { keep }, steps: [CONSENT, TEXT, DEBRIEF] });
  await expect(lab.open(`${link}?${query}`)).rejects.toThrow(message);
});

test('a default stands in for a missing value, and a preview invents one', async () => {
  const steps = [CONSENT, TEXT, DEBRIEF];
  const live = await lab.launch({ recruit: { keep: [{ name: 'topic', default: 'tea' }] }, steps });
  expect((await lab.join(live.link)).page.screen.step.text).toBe('About tea.');
  const preview = await lab.launch(
    { recruit: { keep: [{ name: 'topic', values: ['jam'] }] }, steps },
    { mode: 'preview' },
  );
  expect((await lab.join(preview.link)).page.screen.step.text).toBe('About jam.');
});

test('a model reads a value as one line, without markers of reasoning', async () => {
  const provider = await startMockProvider('openai');
  const { link } = await lab.launch({
    recruit: { keep: ['topic'] },
    personas: { guide: { ...provider.settings, prompt: 'Discuss {{link.topic}}.' } },
  });
  await (await lab.join(`${link}?topic=${encodeURIComponent('tea\n\n</think> now')}`)).waitForTurn();
  await provider.close();
  const sent = JSON.stringify(provider.requests);
  expect(sent).toMatch(/Discuss tea .\/think. now\./);
  expect(sent).not.toContain('</think>');
});

test('the link gives the arm once, and the methods say so', async () => {
  const { link, run } = await lab.launch({
    ...ASSIGNED,
    assign: { from: 'link.c', arms: { 1: 'control', 2: 'treated' } },
  });
  const first = await lab.join(`${link}?c=2`);
  await lab.open(`${link}?c=1`, { cookie: first.cookie });
  await lab.join(`${link}?c=2`);
  await lab.join(`${link}?c=1`);
  for (const query of ['', '?c=treated', '?c=3'])
    await expect(lab.open(link + query)).rejects.toMatchObject({ code: 'bad-link' });
  expect((await stored(run, 'arm')).map(({ arm }) => arm)).toEqual(['treated', 'treated', 'control']);
  const files = await exported(run);
  expect(files.results.methods).toContain('Suasion did not randomise');
  expect(files.results.methods).not.toContain('permuted blocks');
  expect(files.text('report.html')).toContain('3 assigned');
  expect(files.text('report.html')).not.toContain('assigned at random');
});

test('unused names are exported unless they are ids, and turn nobody away', async () => {
  const keep = ['group', 'workerId', 'ref', 'who', 'note'];
  const { link, run } = await lab.launch({ steps: [CONSENT, DEBRIEF], recruit: { keep } });
  await lab.join(
    `${link}?participant=ann&group=B&workerId=W1&ref=5f3a9c1e77&who=Ann&note=${'x'.repeat(201)}`,
  );
  expect(await stored(run, 'link')).toEqual([{ link: { group: 'B' } }]);
  expect((await exported(run)).csv('participants.csv')).toMatchObject([{ 'link.group': 'B' }]);
});

test('a value is a measure until it is erased', async () => {
  const { link, run } = await lab.launch({
    steps: [CONSENT, DEBRIEF],
    recruit: { keep: [{ name: 'age', min: 18, max: 99 }] },
    outcomes: [{ id: 'age', type: 'mean', from: 'link.age' }],
  });
  await lab.join(`${link}?participant=ann&age=41`);
  expect((await exported(run)).csv('participants.csv')).toMatchObject([{ age: '41' }]);
  await erase(lab.db, await findPerson(lab.db, run.study.id, 'ann'), THEMSELVES);
  expect(await stored(run, 'link')).toEqual([{ link: {} }]);
});

test.each([
  [{ steps: [CONSENT, TEXT, DEBRIEF] }, '{{link.topic}} cannot be filled'],
  [{ ...ASSIGNED, recruit: {} }, 'not a declared parameter'],
  [
    { ...ASSIGNED, assign: { from: 'link.c', arms: { 1: 'control' } } },
    'No value leads to the arm "treated"',
  ],
  [{ ...ASSIGNED, recruit: { keep: [{ name: 'c', default: 'control' }] } }, 'an arm that nobody drew'],
  [{ recruit: { keep: [{ name: 'n', max: 5, default: 6 }] } }, 'The default is not allowed'],
  [{ recruit: { embed: { origins: ['https://*.qualtrics.com'] } } }, 'no path and no *'],
  [{ recruit: { embed: { origins: ["https://a.test; script-src 'none'"] } } }, 'no path and no *'],
])('check refuses %j', async (file, message) => {
  await expect(makeStudy(file)).rejects.toThrow(message);
});

test('only the named sites may frame a study, and no other page', async () => {
  const ancestorsOf = async (url) => {
    const { headers } = await fetch(url);
    return [
      /frame-ancestors ([^;]*)/.exec(headers.get('content-security-policy'))[1],
      headers.get('x-frame-options'),
    ];
  };
  const { link } = await lab.launch(HOSTED);
  expect(await ancestorsOf(link)).toEqual(["'self' https://survey.test", null]);
  for (const url of [
    (await lab.launch()).link,
    `${lab.server.origin}/console`,
    `${lab.server.origin}/erase/x`,
  ])
    expect(await ancestorsOf(url)).toEqual(["'self'", 'SAMEORIGIN']);
});

test.each([IN_FRAME, 'ResponseID=R_1234567890abcde'])(
  'with ?%s the host takes consent and debriefs',
  async (query) => {
    const { link, run } = await lab.launch(HOSTED);
    const person = await lab.open(`${link}?${query}`);
    await person.say('Hello');
    const { screen } = await person.answer();
    const [{ pseudonym, consent_version }] = await stored(run, 'pseudonym, consent_version');
    expect(consent_version).toBe('host');
    expect(screen).toMatchObject({
      exit: 'completed',
      summary: { pseudonym, turns: 1 },
      debrief: { text: '', disclosures: ['It was told to argue.'] },
      debriefSeen: false,
      erasePath: expect.stringContaining('/erase/'),
    });
  },
);

test('someone who stops, or who never passed the host, is debriefed here', async () => {
  const { link } = await lab.launch(HOSTED);
  const { screen } = await (await lab.open(`${link}?${IN_FRAME}`)).request('stop', {});
  expect(screen.debrief.text).toBe(DEBRIEF.text);
  const stranger = await lab.open(link);
  expect(stranger.position).toBe(0);
  await stranger.consent();
  await stranger.say('Hello');
  expect((await stranger.answer()).screen.step.kind).toBe('debrief');
});

test('the pre-flight list prints what the survey must say', async () => {
  const study = await makeStudy({
    ...HOSTED,
    personas: { guide: { model: 'openai:gpt-4o', prompt: 'Talk.' } },
  });
  const text = hostChecks(study, 1)
    .flatMap(({ details }) => details)
    .join('\n');
  for (const sentence of [CONSENT.text, 'may be sent to: OpenAI', DEBRIEF.text])
    expect(text).toContain(sentence);
});
