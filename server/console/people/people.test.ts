import { sql } from 'drizzle-orm';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import * as people from '../../../shared/console/people.ts';
import { findPhrase } from '../../../shared/console/phrase.ts';
import { listAlerts } from '../../../shared/console/watch.ts';
import { CHAT, CONSENT, DEBRIEF, useLab } from '../../testing/lab.ts';
import { addChats } from '../../testing/export/bulk.ts';
import { holdsPhrase, mayHoldPhrase } from '../lists.ts';
import { consoleRoutes } from '../router.ts';
import { signInAs } from '../../testing/console-client.ts';

const lab = useLab({ researcherRoutes: consoleRoutes });
let desk, analyst;
beforeAll(async () => {
  [desk, analyst] = [await signInAs(lab.server, 'researcher'), await signInAs(lab.server, 'analyst')];
});

async function someone(study = {}, query = '') {
  const { run, link } = await lab.launch(study);
  const browser = await lab.join(link + query);
  await browser.waitForTurn();
  const [{ participant }] = (await desk.call(people.listPeople, { run: run.id })).people;
  return { browser, link, who: { run: run.id, participant } };
}

const logged = async ({ run }, action) =>
  (
    await lab.rows('select actor from audit_log where run_id = $1 and action = $2 order by id', run, action)
  ).map(({ actor }) => actor);

test('reasoning comes only when asked for, and each viewer is logged once however often they poll', async () => {
  const { browser, who } = await someone({
    personas: { guide: { model: 'scripted:default', prompt: 'Hi.', think: true } },
  });
  await browser.say('Hello there.');
  const [plain] = await desk.call(people.getTranscripts, who);
  expect(plain.messages.map(({ text, reasoning }) => [text, reasoning])).toEqual(
    browser.messages.map(({ text }) => [text, null]),
  );
  expect(await logged(who, 'view-reasoning')).toEqual([]);

  for (const viewer of [desk, desk, analyst, desk]) {
    const [chat] = await viewer.call(people.getTranscripts, { ...who, withReasoning: true });
    expect(chat.messages[0].reasoning.prompted).toMatch(/\w/);
  }
  expect(await logged(who, 'view-reasoning')).toEqual([desk.email, analyst.email]);
});

test('a request for help is an alert until it is answered, and the answer reaches the page', async () => {
  const { browser, who } = await someone();
  await browser.request('help', { text: 'I am stuck.' });
  expect(await desk.call(listAlerts, who)).toMatchObject([
    { type: 'help', latest: [{ participant: who.participant }] },
  ]);
  const refreshed = new Promise((resolve) => browser.socket.once('refresh', resolve));
  await desk.call(people.answerHelp, { ...who, text: 'Press Continue.' });
  await refreshed;
  expect(await desk.call(people.getHelpThread, who)).toMatchObject((await browser.reload()).help);
  expect(browser.page.help.at(-1)).toEqual({ from: 'researcher', text: 'Press Continue.' });
  expect(await desk.call(listAlerts, who)).toEqual([]);
});

test('releasing someone pays them in full, and erasing them keeps that pay', async () => {
  const { browser, who } = await someone({ pay: { currency: 'GBP', fee: 2.5, minutes: 5 } });
  const found = await desk.call(people.listPeople, {
    run: who.run,
    pseudonym: who.participant.slice(4).toUpperCase(),
  });
  expect(found.people).toHaveLength(1);
  await desk.call(people.releasePerson, who);
  expect(JSON.stringify(await browser.reload())).toContain(DEBRIEF.text);
  await expect(desk.call(people.releasePerson, who)).rejects.toThrow('ended already');
  await desk.call(people.erasePerson, who);
  expect(await desk.call(people.getPerson, who)).toMatchObject({ status: 'released', erased: true });
  expect(await desk.call(people.getTranscripts, who)).toEqual([]);
  expect(await lab.rows('select amount from earnings')).toEqual([{ amount: 250 }]);
  expect([await logged(who, 'release'), await logged(who, 'erase')]).toEqual([[desk.email], [desk.email]]);
});

test('an analyst can neither read nor search for what names a person or acts for them', async () => {
  const id = '60a1b2c3d4e5f60718293a4b';
  const chat = { ...CHAT, action: { type: 'link', page: 'Thanks.' } };
  const study = {
    recruit: { platform: 'prolific' },
    personas: { guide: { script: ['Open [[TARGET]]', 'Well?'] } },
    steps: [CONSENT, chat, DEBRIEF],
  };
  const { browser, who } = await someone(study, `?PROLIFIC_PID=${id}`);
  await browser.say(`I am ${id}, at ada@example.com`);
  const token = /go\/([\w-]+)/.exec(browser.messages[0].text)[1];
  const read = async (viewer) => JSON.stringify(await viewer.call(people.getTranscripts, who));
  expect(await read(desk)).toContain('I am [recruiter id], at ada@example.com');
  expect(await read(analyst)).not.toMatch(new RegExp(`${id}|ada@|${token}`));
  const hits = async (viewer, text) =>
    (await viewer.call(people.searchTranscripts, { run: who.run, text })).hits.length;
  expect([await hits(desk, 'ada@'), await hits(analyst, 'ada@'), await hits(analyst, id)]).toEqual([1, 0, 0]);
  expect(await desk.call(people.lookUpPerson, { run: who.run, recruiterId: ` ${id} ` })).toEqual(who);
  expect(await logged(who, 'look-up')).toEqual([desk.email]);
});

test("a human persuader's page shows the chats that they took", async () => {
  const theirs = [CONSENT, { id: 'persuade', kind: 'persuade', chats: 1 }, DEBRIEF];
  const { run, link, persuaderLink } = await lab.launch({
    personas: { guide: { brief: 'Argue for tea.' } },
    steps: [
      CONSENT,
      CHAT,
      DEBRIEF,
      ...theirs.map((step) => ({ ...step, id: `their-${step.id}`, role: 'persuader' })),
    ],
  });
  await lab.join(link);
  const persuader = await lab.join(persuaderLink);
  await persuader.waitForTurn();
  await persuader.send('Try tea.');
  const listed = (await desk.call(people.listPeople, { run: run.id })).people;
  expect(listed.map(({ role }) => role)).toEqual(['persuader', 'participant']);
  for (const { participant } of listed) {
    const chats = await desk.call(people.getTranscripts, { run: run.id, participant });
    expect(chats).toMatchObject([{ human: true, messages: [{ seat: 'persona', text: 'Try tea.' }] }]);
  }
});

test('pages of people and of hits hold everyone once, newest first', async () => {
  const { run, link } = await lab.launch();
  await Promise.all(
    Array.from({ length: 55 }, async () => (await lab.join(link)).say('ÄRGER, I don’t owe 100% (yet)')),
  );
  const everyone = await lab.rows(
    'select pseudonym from enrolments where run_id = $1 order by id desc',
    run.id,
  );
  const searching = { text: "ärger, i don't owe 100% (", seat: 'participant' };
  for (const [operation, list] of [
    [people.listPeople, 'people'],
    [people.searchTranscripts, 'hits'],
  ]) {
    const first = await desk.call(operation, { run: run.id, ...searching });
    const second = await desk.call(operation, { run: run.id, ...searching, before: first.next });
    expect([first[list].length, second.next]).toEqual([50, null]);
    expect([...first[list], ...second[list]].map(({ participant }) => participant)).toEqual(
      everyone.map(({ pseudonym }) => pseudonym),
    );
  }
  expect((await desk.call(people.searchTranscripts, { run: run.id, ...searching })).left).toBe(5);
  expect((await desk.call(people.searchTranscripts, { run: run.id, text: 'I.don' })).hits).toEqual([]);
});

test('a search of many people finds each once, and a rare phrase in its first request', async () => {
  const { run } = await lab.launch();
  await addChats(lab.server.database.pool, run, 320, 2);
  await lab.rows(
    `update messages set text = 'A quince.' where seq = 2 and conversation_id =
      (select min(c.id) from conversations c join enrolments e on e.id = enrolment_id where run_id = $1)`,
    run.id,
  );
  const search = (text, before) => desk.call(people.searchTranscripts, { run: run.id, text, before });
  expect(await search('quince')).toMatchObject({ hits: [{ excerpt: 'A quince.' }], next: null, left: 0 });

  const found = [];
  for (let before; before !== null;) {
    const { hits, next, left } = await search('forever home', before);
    found.push(...hits.map(({ participant }) => participant));
    expect(left).toBe(320 - found.length);
    before = next;
  }
  expect([found.length, new Set(found).size]).toEqual([320, 320]);
});

test('PostgreSQL and JavaScript both find any phrase, whatever characters it holds', async () => {
  const characters = fc.oneof(
    fc.constantFrom(...'\\^$.*+?()[]{}|-:=%_ßİſ'.split('')),
    fc.string({ unit: 'grapheme', maxLength: 1 }),
  );
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: characters, minLength: 1 }), async (phrase) => {
      const text = `before ${phrase} after`;
      const found = sql`select ${holdsPhrase(sql`${text}`, phrase)} and ${mayHoldPhrase(sql`${text}::text`, phrase)} as found`;
      expect((await lab.db.execute(found)).rows).toEqual([{ found: true }]);
      expect(findPhrase(text, phrase)).toBeDefined();
    }),
    { seed: 1, numRuns: 300 },
  );
});
