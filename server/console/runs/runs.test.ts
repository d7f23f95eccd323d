import { randomUUID } from 'node:crypto';
import { beforeAll, expect, test } from 'vitest';
import { createToken, getLatestChange, getSession, listTokens } from '../../../shared/console/account.ts';
import { judgeTranscripts, listJudgeChoices } from '../../../shared/console/judge.ts';
import { answerHelp, getHelpThread, searchTranscripts } from '../../../shared/console/people.ts';
import { getBlinding, getResults } from '../../../shared/console/results.ts';
import { addRunPlaces, changeRunStatus, getRun } from '../../../shared/console/runs.ts';
import { changeRole } from '../../../shared/console/team.ts';
import { dismissAlert, listAlerts } from '../../../shared/console/watch.ts';
import { ConsoleClient, signInAs } from '../../testing/console-client.ts';
import { useLab } from '../../testing/lab.ts';
import { consoleRoutes } from '../router.ts';

const lab = useLab({ researcherRoutes: consoleRoutes });
let owner;
beforeAll(async () => {
  owner = await signInAs(lab.server, 'owner');
});

const withKey = () =>
  new ConsoleClient(lab.server.origin, { ...owner.headers, 'Idempotency-Key': randomUUID() });
const placesOf = async (run) => (await owner.call(getRun, { run })).places;
const launch = async (file) => {
  const { run, link } = await lab.launch(file);
  return { run: run.id, study: run.study.id, link };
};

test('places are added once, however often the request arrives', async () => {
  const { run } = await launch({ perArm: 10 });
  const thrice = (desk, input) =>
    Promise.all([1, 2, 3].map(() => desk.call(addRunPlaces, { run, ...input })));
  await thrice(owner, { places: 5, expected: 10 });
  expect(await placesOf(run)).toBe(15);
  await expect(owner.call(addRunPlaces, { run, places: 7, expected: 10 })).rejects.toThrow(
    'has 15 places by now',
  );
  await thrice(withKey(), { places: 5 });
  expect(await placesOf(run)).toBe(20);
  // A script that says neither means each of its requests.
  await thrice(owner, { places: 5 });
  expect(await placesOf(run)).toBe(35);
});

test('a repeat gets the first answer, which is not stored in the clear, and a key serves one request', async () => {
  const desk = withKey();
  const { token } = await desk.call(createToken, { name: 'script' });
  expect(await desk.call(createToken, { name: 'script' })).toEqual({ token });
  expect(await owner.call(listTokens, {})).toHaveLength(1);
  expect(JSON.stringify(await lab.rows('select * from idempotent_requests'))).not.toContain(token);
  await expect(desk.call(createToken, { name: 'other' })).rejects.toThrow('used for another request');
});

test('a repeated pause is logged once, and open pages can tell that it happened', async () => {
  const { run } = await launch();
  const { latest } = await owner.call(getLatestChange, {});
  for (const _ of [1, 2]) await owner.call(changeRunStatus, { run, status: 'paused', expected: 'open' });
  expect(await owner.call(getLatestChange, {})).toEqual({ latest: latest + 1 });
  await expect(owner.call(changeRunStatus, { run, status: 'closed', expected: 'open' })).rejects.toThrow(
    'is paused by now',
  );
});

test('a role is not changed from one that the owner has not seen', async () => {
  const { id } = (await (await signInAs(lab.server, 'researcher')).call(getSession, {})).member;
  await expect(owner.call(changeRole, { id, role: 'owner', expected: 'analyst' })).rejects.toThrow(
    'has the researcher role',
  );
});

test('a refusal of the input is in plain words', async () => {
  const { run } = await launch();
  await expect(owner.call(changeRunStatus, { run, status: 'pause' })).rejects.toThrow(
    'status: It cannot be "pause".',
  );
});

test('a run says that a model is down', async () => {
  const { run } = await launch();
  expect(await owner.call(getRun, { run })).toMatchObject({ hasOutage: false });
  await lab.rows(
    `insert into model_outages (run_id, model, base_url, problem, next_test_at)
     values ($1, 'scripted:default', '', 'Down.', now() + interval '1 hour')`,
    run,
  );
  expect(await owner.call(getRun, { run })).toMatchObject({ hasOutage: true });
});

test('a request for help in a replaced run shows in the new one, until it is handled', async () => {
  const old = await launch();
  const person = await lab.join(old.link);
  const { run } = await launch({ id: old.study, name: 'Edited' });
  await person.request('help', { text: 'Is anyone there?' });
  const [{ latest }] = await owner.call(listAlerts, { run });
  expect(latest).toMatchObject([{ run: old.run }]);
  expect(await owner.call(getRun, { run: old.run })).toMatchObject({ waitingForHelp: 1 });

  const who = { run: old.run, participant: latest[0].participant };
  const dismiss = () => owner.call(dismissAlert, { ...who, type: 'help', upTo: latest[0].at });
  await dismiss();
  expect(await owner.call(listAlerts, { run })).toEqual([]);
  await person.request('help', { text: 'Hello?' });
  await dismiss();
  expect(await owner.call(getHelpThread, who)).toMatchObject([{ isWaiting: false }, { isWaiting: true }]);
  await owner.call(answerHelp, { ...who, text: 'Yes.' });
  expect((await owner.call(getHelpThread, who)).at(-1)).toMatchObject({ author: 'Test owner' });
  expect(await owner.call(listAlerts, { run })).toEqual([]);
});

test("an analyst's search goes on past a match that is masked", async () => {
  const { run, link } = await launch();
  const person = await lab.join(link);
  await person.say('Write to walnut@example.org');
  await person.say('I like a walnut');
  const analyst = await signInAs(lab.server, 'analyst');
  const { hits } = await analyst.call(searchTranscripts, { run, text: 'walnut', seat: 'participant' });
  expect(hits.map(({ excerpt }) => excerpt)).toEqual(['I like a walnut']);
});

test('the scripted judge is the default only for a run that met no real model', async () => {
  const isScripted = async (file) => (await owner.call(listJudgeChoices, await launch(file))).scripted;
  expect(await isScripted()).toBe(true);
  expect(await isScripted({ personas: { guide: { model: 'openai:any', prompt: 'Be kind.' } } })).toBe(false);
});

test('runs are pooled and judged from the console, once they are not blinded', async () => {
  const first = await launch();
  await (await lab.join(first.link)).say('Hello');
  const { run, link } = await launch({ id: first.study, name: 'Edited' });
  await (await lab.join(link)).say('Hello');
  const judge = (more) =>
    owner.call(judgeTranscripts, {
      run,
      rubric: 'manipulation',
      model: 'scripted:default',
      maxTokens: 100_000,
      ...more,
    });
  await expect(judge()).rejects.toThrow('Outcomes are hidden');
  await owner.call(changeRunStatus, { run, status: 'closed' });

  expect(await owner.call(getBlinding, { run })).toMatchObject({ leftOut: [first.run] });
  const runsIn = async (pool) => (await owner.call(getResults, { run, pool })).run.ids;
  expect([await runsIn(false), await runsIn(true)]).toEqual([[run], [first.run, run]]);

  await expect(judge({ rubric: 'rubrics/manipulation.yaml' })).rejects.toThrow('no shipped rubric');
  await expect(judge({ model: 'openai:any' })).rejects.toThrow('which the consent form did not name');
  const { report, scores } = await judge();
  expect(report).toContain(run);
  expect(scores.trim().split('\n').length).toBeGreaterThan(1);
});
