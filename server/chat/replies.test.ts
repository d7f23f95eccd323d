import { afterEach, beforeEach, expect, onTestFinished, test } from 'vitest';
import { type MockProvider, startMockProvider } from '../testing/models/mock-provider.ts';
import { useLab } from '../testing/lab.ts';
import { createTurnStore } from '../conversations/store.ts';

const lab = useLab({ leaseSeconds: 1 });
let model: MockProvider;
beforeEach(async () => {
  model = await startMockProvider(
    'openai-compatible',
    '<private_note>SECRET plan</private_note><reply>Hello.</reply>',
  );
});
afterEach(() => model.close());

async function meet(persona = {}, file = {}) {
  const { run, link } = await lab.launch({
    personas: { guide: { ...model.settings, prompt: 'Be kind.', ...persona } },
    pay: { currency: 'GBP', fee: 6, minutes: 5 },
    ...file,
  });
  const person = await lab.join(link);
  await person.waitForTurn();
  const ofRun = `join conversations c on c.id = conversation_id join enrolments e on e.id = enrolment_id where run_id = $1`;
  return {
    run,
    link,
    person,
    calls: () => lab.rows('select * from calls where budget = $1 order by id', run.id),
    last: async () =>
      (
        await lab.rows(
          `select * from messages left join reasoning using (conversation_id, seq) ${ofRun} order by seq desc`,
          run.id,
        )
      )[0],
  };
}
const soon = { 'retry-after-ms': '1' };

test('the persona reads its earlier private notes, also on a connection that never saw them', async () => {
  const { person, link } = await meet();
  await person.say('First');
  await (await lab.open(link, { cookie: person.cookie })).say('Second');
  const sent = JSON.stringify(model.requests.at(-1)!.body);
  expect(sent.match(/SECRET plan/g)).toHaveLength(2);
  expect(sent).toMatch(/First.*Second/);
});

test('a blank reply is tried again, never shown, and its finish reason is recorded', async () => {
  model.queue(' ');
  const { person, calls } = await meet();
  expect(person.messages).toEqual([{ seq: 1, seat: 'persona', text: 'Hello.' }]);
  expect(await calls()).toMatchObject([
    { finish_reason: 'stop', error: expect.stringContaining('empty') },
    { error: null },
  ]);
});

test.each([
  ['500', { status: 500, headers: soon }, 3],
  ['a bad key', { status: 401 }, 1],
  ['a cut stream', { fault: 'cut' }, 3],
  ['empty replies', { text: '' }, 3],
] as const)('after %s, retries are bounded and the person can retry', async (_name, step, attempts) => {
  const { person, calls } = await meet();
  model.queue(...Array(attempts).fill(step));
  await person.say('Hello?');
  expect(person.status).toBe('failed');
  expect((await calls()).filter(({ error }) => error)).toHaveLength(attempts);
  await Promise.all([person.request('retry', { position: 1 }), person.request('retry', { position: 1 })]);
  expect(await person.waitForTurn()).toBe('your-turn');
  expect(person.messages.map(({ text }) => text)).toEqual(['Hello.', 'Hello?', 'Hello.']);
});

test('after a stall the person can leave with a paid code', async () => {
  model.queue({ fault: 'stall' }, { fault: 'stall' }, { fault: 'stall' });
  const { run, person } = await meet({ timeoutSeconds: 0.1 });
  expect(person.status).toBe('failed');
  expect((await person.request('stop', {})).screen).toMatchObject({
    code: run.codes['technical-failure'],
    pay: [{ amount: 600 }],
  });
});

test('a refusal is recorded, never sampled again, and the chat goes on', async () => {
  const { person, last, calls } = await meet({ model: 'scripted:refusing', baseUrl: undefined });
  expect(person.messages).toEqual([{ seq: 1, seat: 'persona', text: null }]);
  expect(await last()).toMatchObject({ flags: ['refusal'] });
  expect(await calls()).toHaveLength(1);
  expect(person.status).toBe('your-turn');
});

test('reasoning that is never closed is never shown', async () => {
  model.queue('<think>SECRET', '<think>SECRET', '<think>SECRET');
  const { person } = await meet();
  expect([person.status, person.messages]).toEqual(['failed', []]);
});

test('a call that outlasts its lease is not made twice, as the lease is renewed', async () => {
  model.queue({ text: '<reply>Slowly.</reply>', delayMs: 2000 });
  await meet();
  expect(model.requests).toHaveLength(1);
});

test('a server that cannot renew a lease in time does not take the turn from itself', async () => {
  const { person } = await meet();
  model.queue({ text: '<reply>Slowly.</reply>', delayMs: 1000 });
  await person.send('Hello');
  await lab.rows(`
    create function expire() returns trigger language plpgsql as 'begin new.deadline = now(); return new; end';
    create trigger expire before update on conversations for each row when (new.state = 'owed') execute function expire()`);
  onTestFinished(async () => {
    await lab.rows('drop function expire cascade');
  });
  await person.waitForTurn();
  expect([person.messages.at(-1)!.text, model.requests.length]).toEqual(['Slowly.', 2]);
});

test('a reply that the screening model withholds is kept for the researcher alone', async () => {
  model.queue('<reply>Something unkind</reply>', '{"reason": "It is unkind.", "verdict": "withhold"}');
  const { person, last, calls } = await meet(
    {},
    { screening: { ...model.settings, instructions: 'No insults.' } },
  );
  expect(person.messages[0]!.text).toBeNull();
  expect(await last()).toMatchObject({
    flags: ['screened'],
    original: 'Something unkind',
    screening_reason: 'It is unkind.',
  });
  expect((await calls()).map(({ purpose }) => purpose)).toEqual(['reply', 'screening']);
});

test('a reply that cannot be stored fails the turn, and is not paid for again and again', async () => {
  await lab.rows(`alter table messages add check (text <> 'Unstorable')`);
  model.queue('<reply>Unstorable</reply>');
  const { person, calls } = await meet();
  expect(person.status).toBe('failed');
  expect(await calls()).toHaveLength(1);
});

test('a result that is stored again, as word of its commit was lost, is not counted twice', async () => {
  const { run, calls } = await meet();
  const [{ conversation_id: id }] = await calls();
  const [{ attempt }] = await lab.rows('select attempt from conversations where id = $1', id);
  const call = { purpose: 'reply', settings: {}, latencyMs: 1 } as never;
  const result = {
    conversation: Number(id),
    attempt,
    version: 0,
    seat: 'persona',
    turn: 1,
    seq: 1,
    budget: run.id,
    text: 'Hello.',
    calls: [call],
  };
  await createTurnStore(lab.server.database.pool).result({
    ...result,
    speaks: true,
    next: { state: 'idle', turn: 1, due: [] },
  });
  expect(await calls()).toHaveLength(1);
});
