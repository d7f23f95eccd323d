import { beforeAll, expect, test } from 'vitest';
import { listPeople } from '../../../shared/console/people.ts';
import { addRunPlaces, changeRunStatus, getRun, listRuns } from '../../../shared/console/runs.ts';
import { getProgress, listAlerts } from '../../../shared/console/watch.ts';
import { CHAT, CONSENT, DEBRIEF, useLab } from '../../testing/lab.ts';
import { consoleRoutes } from '../router.ts';
import { signInAs } from '../../testing/console-client.ts';

const lab = useLab({ researcherRoutes: consoleRoutes });
let desk;
beforeAll(async () => {
  desk = await signInAs(lab.server, 'researcher');
});

test('someone who has been through several rounds has reached their step once', async () => {
  const bank = ['a', 'b', 'c'].map((id) => ({ id }));
  const rounds = {
    id: 'rounds',
    kind: 'repeat',
    bank,
    sample: 3,
    steps: [{ id: 'read', kind: 'text', text: 'Hello.' }],
  };
  const { run, link } = await lab.launch({ steps: [CONSENT, rounds, CHAT, DEBRIEF] });
  const person = await lab.join(link);
  await person.answer().then(() => person.answer());
  const { funnel } = await desk.call(getProgress, { run: run.id });
  expect(funnel.map(({ reached }) => reached)).toEqual([1, 1, 0, 0]);
});

test('progress says where people are, where they left and who is online', async () => {
  const steps = [CONSENT, { id: 'intro', kind: 'text', text: 'Hello.' }, CHAT, DEBRIEF];
  const { run, link } = await lab.launch({ steps, perArm: 10 });
  const people = [];
  for (let count = 0; count < 4; count++) people.push(await lab.join(link));
  const [reader, quitter, ...talkers] = people;
  await quitter.request('stop', {});
  for (const talker of talkers) await talker.answer().then(() => talker.say('Hi.'));
  await talkers[0].answer().then(() => talkers[0].answer());
  await (await lab.open(link)).consent(false);
  reader.close();

  await expect.poll(async () => (await desk.call(getProgress, { run: run.id })).online).toBe(1);
  const progress = await desk.call(getProgress, { run: run.id });
  expect(progress).toMatchObject({
    total: { completed: 1, underWay: 2, left: 1 },
    arms: [{ arm: 'talks', places: 10, completed: 1, underWay: 1, left: 0 }],
    endings: { withdrew: 1 },
    turnedAway: { 'no-consent': 1 },
    models: [{ model: 'scripted:default', calls: 4, errors: 0 }],
    stopped: null,
  });
  expect(progress.funnel.map(({ step, reached, here, left }) => [step, reached, here, left])).toEqual([
    ['consent', 4, 0, 0],
    ['intro', 4, 1, 1],
    ['chat', 2, 1, 0],
    ['debrief', 1, 0, 0],
  ]);
  const { people: online } = await desk.call(listPeople, { run: run.id, show: 'online' });
  expect(online).toMatchObject([{ step: 'chat', status: 'under-way', online: true }]);
});

test('a failing model raises an alert, in its own run only', async () => {
  const { run, link } = await lab.launch({
    personas: { guide: { model: 'scripted:failing', prompt: 'Hi.' } },
  });
  await (await lab.join(link)).waitForTurn();
  expect(await desk.call(listAlerts, { run: run.id })).toMatchObject([{ type: 'failure', people: 1 }]);
  const [model] = (await desk.call(getProgress, { run: run.id })).models;
  expect(model).toMatchObject({
    errors: model.calls,
    medianMs: null,
    lastError: expect.stringContaining('always fails'),
  });
  expect(await desk.call(listAlerts, { run: (await lab.launch()).run.id })).toEqual([]);
});

test('a run is paused, resumed, enlarged and closed, and the log names who did it', async () => {
  const { run, link } = await lab.launch({ perArm: 1, limits: { replacements: 0 } });
  const set = (status) => desk.call(changeRunStatus, { run: run.id, status });
  await set('paused');
  expect((await lab.open(link)).page.screen.type).toBe('paused');
  await set('open');
  await (await lab.join(link)).request('stop', {});
  expect((await desk.call(getProgress, { run: run.id })).stopped).toBe('replacements');
  await desk.call(addRunPlaces, { run: run.id, places: 4 });
  expect(await desk.call(getProgress, { run: run.id })).toMatchObject({
    stopped: null,
    arms: [{ places: 5 }],
  });
  await set('closed');
  await expect(set('open')).rejects.toMatchObject({ code: 'conflict' });
  expect(await desk.call(getRun, { run: run.id })).toMatchObject({
    status: 'closed',
    links: { participant: link },
  });
  expect((await desk.call(listRuns, {}))[0]).toMatchObject({ id: run.id, places: 5, taken: 0 });
  const logged = await lab.rows(
    'select action from audit_log where actor = $1 and run_id = $2 order by id',
    desk.email,
    run.id,
  );
  expect(logged.map(({ action }) => action)).toEqual(['pause', 'resume', 'add-places', 'close']);
});
