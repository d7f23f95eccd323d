import { readFileSync } from 'node:fs';
import { eq } from 'drizzle-orm';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { createRandom } from '../../../shared/random.ts';
import type { ChatView } from '../../../shared/steps/chat.ts';
import { enrolments } from '../../db/schema/enrolments.ts';
import { exportRun } from '../../export/export-run.ts';
import { drawForGroup, drawRounds } from '../../flow/route/rounds.ts';
import type { Browser } from '../../simulate/browser.ts';
import { parseTable } from '../../tables/read.ts';
import { scratchFolder } from '../../testing/command.ts';
import { CONSENT, DEBRIEF, makeStudy, useLab } from '../../testing/lab.ts';
import { type MockProvider, startMockProvider } from '../../testing/models/mock-provider.ts';
import { joinLobby, tendLobby } from './lobby.ts';

const lab = useLab();
let model: MockProvider;
beforeEach(async () => {
  model = await startMockProvider('openai-compatible', () => 'Hello.');
});
afterEach(() => model.close());

const SOON = { timeout: 8000 };
const becomes = (browser: Browser, status: string) =>
  expect.poll(() => browser.reload().then(() => browser.status), SOON).toBe(status);
const viewOf = ({ page }: Browser) => (page.screen as { step: ChatView }).step;
const seats = (...ids: string[]) => ids.map((id) => ({ id, name: id.toUpperCase() }));
const TALK = {
  id: 'chat',
  kind: 'chat',
  turnPolicy: 'free',
  minTurns: 1,
  maxTurns: 1,
  cast: seats('a', 'b'),
};
const AGAIN = { ...TALK, id: 'again', continues: 'chat' };
const inWave2 = (...steps: object[]) =>
  [{ ...CONSENT, id: 'consent2' }, ...steps, { ...DEBRIEF, id: 'debrief2' }].map((step) => ({
    ...step,
    wave: 2,
  }));

let studies = 0;
const fileWith = (steps: object[], later: object[] = []) => ({
  id: `meets-${++studies}`,
  personas: { guide: { ...model.settings, prompt: 'Be kind.', think: false } },
  pay: { currency: 'GBP', fee: 6, minutes: 5 },
  steps: [CONSENT, ...steps, DEBRIEF, ...later] as never,
  outcomes: [{ id: 'turns', type: 'mean' as const, from: 'again.turns' }],
});

/** Each says one thing, and is then at the end of the chat. */
async function talk(people: Browser[], words: string) {
  for (const [index, person] of people.entries()) {
    await becomes(person, 'your-turn');
    await person.send(`${words} ${index}`);
  }
  for (const person of people) await becomes(person, 'finished');
}

async function group(link: string, size: number, words = 'First') {
  const people = [];
  while (people.length < size) people.push(await lab.join(link));
  await talk(people, words);
  return people as [Browser, Browser, Browser];
}

async function finish(people: Browser[]) {
  for (const person of people) while (person.position > 0) await person.answer();
}

async function exported(run: Parameters<typeof exportRun>[1]) {
  const out = scratchFolder();
  await exportRun(lab.server.database, run, { out, actor: 'test', unblind: true });
  return (file: string) => {
    const table = parseTable(readFileSync(`${out}/${file}`, 'utf8'), file);
    return table.records(table.columns);
  };
}

test('groups meet again in a later wave, each with its own members, seats, history and name', async () => {
  const file = fileWith([TALK], inWave2(AGAIN));
  const first = await lab.launch(file);
  const [tea, coffee] = [await group(first.link, 2, 'Tea'), await group(first.link, 2, 'Coffee')];
  const name = viewOf(tea[0]).seats![0]!.name;
  await finish([...tea, ...coffee]);

  const { link } = await lab.launch(file, { wave: 2 });
  const back = ({ cookie }: Browser) => lab.join(link, { cookie });
  const [tea0, coffee0] = [await back(tea[0]), await back(coffee[0])];
  await coffee0.reload();
  expect([viewOf(tea0), viewOf(coffee0)]).toMatchObject(Array(2).fill({ status: 'lobby', hasGroup: true }));
  await expect(tea0.answer()).rejects.toMatchObject({ code: 'too-early' });
  const pairs = [
    [tea0, await back(tea[1])],
    [coffee0, await back(coffee[1])],
  ];
  for (const pair of pairs) await talk(pair, 'Second');
  expect(viewOf(tea0).seats![0]!.name).toBe(name);
  expect(viewOf(tea0).history).toEqual([
    { seq: 1, seat: 'participant', text: 'Tea 0' },
    { seq: 2, seat: 'other-1', text: 'Tea 1' },
  ]);
  await finish(pairs.flat());

  const rowsOf = await exported(first.run);
  const names = rowsOf('messages.csv').map((row) => row.group);
  expect([names.length, new Set(names).size]).toEqual([8, 2]);
  expect(new Set(rowsOf('messages.csv').map((row) => row.id)).size).toBe(8);
  expect(new Set(rowsOf('observations.csv').map((row) => row.partner))).toEqual(new Set(names));
});

test('after the stated wait a group goes on without a member, who is told so and stays in its cluster', async () => {
  const cast = seats('a', 'b', 'c');
  const file = fileWith([{ ...TALK, cast }], inWave2({ ...AGAIN, cast, lobby: { waitMinutes: 2 } }));
  const first = await lab.launch(file);
  const people = await group(first.link, 3);
  await finish(people);
  const { run, link } = await lab.launch(file, { wave: 2 });
  const early = [await lab.join(link, people[0]), await lab.join(link, people[1])];
  await lab.age(run, '110 seconds');
  for (const person of early)
    expect((await person.reload()).screen).toMatchObject({ step: { status: 'lobby' } });
  await lab.rows(`update lobby set created_at = created_at - interval '11 seconds'`);
  await talk(early, 'Second');
  expect(viewOf(early[0]!).notices).toMatchObject([{ after: 0, type: 'absent' }]);

  const late = await lab.join(link, people[2]);
  expect(viewOf(late)).toMatchObject({
    status: 'finished',
    notices: [{ seat: 'participant', type: 'absent' }],
  });
  expect(JSON.stringify(late.page)).not.toMatch(/Second/);
  await finish([...early, late]);
  const rowsOf = await exported(first.run);
  expect(rowsOf('participants.csv').map((row) => [row['again.skipped'], row['again.othersLeft']])).toEqual([
    ['0', '1'],
    ['0', '1'],
    ['1', ''],
  ]);
  expect(rowsOf('observations.csv').map((row) => row.partner)).toEqual(
    Array(3).fill(rowsOf('messages.csv')[0]!.group),
  );
});

test.each([
  ['go-on', { type: 'step', step: { status: 'finished', notices: [{ type: 'absent' }] } }],
  ['model', { type: 'step', step: { status: 'your-turn', notices: [{ type: 'stand-in' }] } }],
  ['end', { exit: 'no-partner', pay: [{ amount: 600 }] }],
])('nobody waits for a partner who has left the study: %s', async (ifSomeoneLeaves, screen) => {
  const lobby = { ifSomeoneLeaves, ...(ifSomeoneLeaves === 'model' && { standIn: 'guide' }) };
  const [a, b] = await group((await lab.launch(fileWith([TALK, { ...AGAIN, lobby }]))).link, 2);
  await a.answer();
  await b.request('stop', {});
  await expect.poll(async () => (await a.reload()).screen, SOON).toMatchObject(screen);
});

test("a group's model reads the earlier meeting, but for the words of someone who was erased", async () => {
  const cast = [...seats('a', 'b', 'c'), { id: 'ai', name: 'AI', persona: 'guide' }];
  const { link } = await lab.launch(
    fileWith([
      { ...TALK, cast },
      { ...AGAIN, cast },
    ]),
  );
  const [a, b, c] = await group(link, 3);
  for (const person of [a, b, c]) await person.answer();
  await becomes(a, 'your-turn');
  const { erasePath } = (await c.request('stop', {})).screen as { erasePath: string };
  await fetch(`${lab.server.origin}/api${erasePath}`, { method: 'POST' });
  await talk([a, b], 'Second');
  const read = JSON.stringify(model.requests.at(-1));
  expect(read).toMatch(/First 0.*First 1.*Second 0/);
  expect(read + JSON.stringify(a.page)).not.toContain('First 2');
});

test('a follow-up is not launched if its chat continues one whose seats have been renamed', async () => {
  const file = fileWith([TALK], inWave2(AGAIN));
  await finish(await group((await lab.launch(file)).link, 2));
  const cast = seats('x', 'y');
  const edited = { ...fileWith([{ ...TALK, cast }], inWave2({ ...AGAIN, cast })), id: file.id };
  await expect(lab.launch(edited, { wave: 2 })).rejects.toThrow('or with other seats in it');
});

test('word that someone is waiting, if it comes after they have moved on, seats them nowhere', async () => {
  const { run, link } = await lab.launch(
    fileWith([TALK, { id: 'pause', kind: 'text', text: 'Rest.' }, AGAIN]),
  );
  const [a] = await group(link, 2);
  const earlier = await lab.db.select().from(enrolments).where(eq(enrolments.runId, run.id));
  await a.answer();
  for (const enrolment of earlier) await joinLobby(lab.db, run, enrolment);
  await tendLobby(lab.db, run);
  const ids = earlier.map(({ id }) => id);
  await expect.poll(() => lab.rows('select from lobby where enrolment_id = any($1)', ids), SOON).toEqual([]);
});

const LOBBY = { id: 'pairing', kind: 'lobby', for: 'again', share: ['topic'], split: ['topic.side'] };
const topic = (chat: object = {}, sample = 1) => ({
  id: 'topic',
  kind: 'repeat',
  sample,
  bank: Array.from({ length: 20 }, (_, index) => ({ id: `t${index}` })),
  draw: { side: { pro: {}, con: {} }, tone: { calm: {}, loud: {} } },
  steps: [
    { id: 'told', kind: 'text', text: '{{item.id}} {{item.side}}' },
    { ...TALK, id: 'again', ...chat },
  ],
});

test('a group that is formed at a lobby shares its topics and splits its sides, in every round', async () => {
  const { link } = await lab.launch(fileWith([LOBBY, topic({}, 2)]));
  const people = [await lab.join(link)];
  await expect(people[0]!.answer()).rejects.toMatchObject({ code: 'too-early' });
  people.push(await lab.join(link));
  for (const person of people) await becomes(person, 'finished');
  for (const round of [1, 2]) {
    for (const person of people) await person.answer();
    const [[topic0, side0], [topic1, side1]] = people.map((person) =>
      viewOf(person).text!.split(' '),
    ) as never;
    expect([topic0, new Set([side0, side1])]).toEqual([topic1, new Set(['con', 'pro'])]);
    for (const person of people) await person.answer();
    await talk(people, `Round ${round}`);
    expect(people[0]!.messages).toHaveLength(2);
  }
});

test('what is drawn for a group gives each member the chances of someone alone', async () => {
  const study = await makeStudy(fileWith([LOBBY, topic()]));
  const [, lobby, repeat] = study.steps as never as [never, never, never];
  const random = createRandom('groups');
  const trios = Array.from({ length: 2000 }, () => {
    const own = [0, 1, 2].map(() => ({ topic: drawRounds(repeat, random) }));
    return drawForGroup(study, lobby, own, random).map((draws) => draws.topic![0]!);
  });
  const shareOf = (holds: (trio: (typeof trios)[0]) => boolean) => trios.filter(holds).length / trios.length;
  expect(shareOf((trio) => new Set(trio.map(({ item }) => item)).size === 1)).toBe(1);
  expect(shareOf((trio) => new Set(trio.map(({ levels }) => levels.side)).size === 2)).toBe(1);
  for (const member of [0, 1, 2])
    expect(shareOf((trio) => trio[member]!.levels.side === 'pro')).toBeCloseTo(0.5, 1);
  expect(shareOf(([a, b]) => a!.levels.side === b!.levels.side)).toBeCloseTo(1 / 3, 1);
  expect(shareOf(([a, b]) => a!.levels.tone === b!.levels.tone)).toBeCloseTo(0.5, 1);
  expect(new Set(trios.map(([a]) => a!.item)).size).toBe(20);
});

test.each([
  [[{ ...LOBBY, for: 'agian' }, topic()], 'No chat "agian" follows'],
  [[{ ...LOBBY, split: ['topic'], share: [] }, topic()], 'is not a later draw of a repeat'],
  [[{ ...LOBBY, share: [] }, topic()], 'would each have their own item'],
  [[LOBBY, { ...LOBBY, id: 'second' }, topic()], 'already formed elsewhere'],
  [[LOBBY, topic({ lobby: { ifSomeoneLeaves: 'replace' } })], 'no newcomer can join'],
  [
    [
      LOBBY,
      topic({
        cast: seats('a', 'b').map((seat) => ({ ...seat, where: { from: 'topic.side', equals: 'pro' } })),
      }),
    ],
    'Seats are assigned here',
  ],
  [[TALK, { ...AGAIN, cast: seats('a', 'c') }], 'another partner'],
])('check refuses a group that could not meet: %#', async (steps, problem) => {
  await expect(makeStudy(fileWith(steps))).rejects.toThrow(problem);
});
