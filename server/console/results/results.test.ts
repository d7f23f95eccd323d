import { expect, test } from 'vitest';
import {
  downloadExport,
  getBlinding,
  getReport,
  getResults,
  getResultsProgress,
  unblind,
} from '../../../shared/console/results.ts';
import { changeRunStatus } from '../../../shared/console/runs.ts';
import { connectTo } from '../../db/connect.ts';
import { resultsOfRun } from '../../export/export-run.ts';
import { progressPublisher } from '../../export/worker/progress.ts';
import { CHAT, CONSENT, DEBRIEF, useLab } from '../../testing/lab.ts';
import { consoleRoutes } from '../router.ts';
import { signInAs } from '../../testing/console-client.ts';
import { analysisOf } from './analyses.ts';
import { stampOf } from './stamp.ts';

const lab = useLab({ researcherRoutes: consoleRoutes });
const actionsOf = async (run) =>
  (await lab.rows('select action from audit_log where run_id = $1 order by id', run)).map(
    ({ action }) => action,
  );

test('no way of reading unblinds a run, and after a researcher has, an analyst gets the results', async () => {
  const [desk, analyst] = [await signInAs(lab.server, 'researcher'), await signInAs(lab.server, 'analyst')];
  const launched = await lab.launch();
  await (await lab.join(launched.link)).say('Hello.');
  const input = { run: launched.run.id };
  for (const operation of [getResults, getReport, downloadExport])
    expect((await desk.fetch(operation, { ...input, unblind: true })).status).toBe(409);
  expect(await actionsOf(input.run)).toEqual(['launch']);

  await desk.call(unblind, input);
  expect(await analyst.call(getBlinding, input)).toMatchObject({
    blinded: false,
    unblindedAt: expect.any(String),
  });
  const report = await analyst.fetch(getReport, input);
  expect(report.headers.get('Content-Security-Policy')).toMatch(/^sandbox (?!.*allow-scripts)/);
  expect(await report.text()).toMatch(/unblinded/i);

  expect((await analyst.fetch(downloadExport, { ...input, withIds: true })).status).toBe(403);
  const zip = await analyst.fetch(downloadExport, input);
  expect(zip.headers.get('Content-Disposition')).toBe(`attachment; filename=${input.run}.zip`);
  const bytes = await zip.text();
  expect([bytes.includes('participants.csv'), bytes.includes('reasoning.jsonl')]).toEqual([true, false]);
  expect(await actionsOf(input.run)).toEqual(['launch', 'unblind', 'export']);
});

test('any server can say how far a worker is, for as long as the worker lives', async () => {
  const desk = await signInAs(lab.server, 'analyst');
  const [{ run, link }, other] = [await lab.launch({ id: 'watched' }), await lab.launch({ id: 'other' })];
  await lab.join(link);
  const progress = (id = run.id) => desk.call(getResultsProgress, { run: id });
  const worker = await connectTo(lab.server.database.url, { migrate: false });
  const onProgress = progressPublisher(worker.db, 'results', run.id);
  await onProgress(0.25);
  expect(await progress()).toEqual({ results: 0.25, export: null });
  expect(await progress(other.run.id)).toEqual({ results: null, export: null });
  await resultsOfRun(worker, run, { actor: 'test', unblind: true, onProgress });
  expect(await progress()).toEqual({ results: 1, export: null });
  await worker.close();
  await expect.poll(progress).toEqual({ results: null, export: null });
});

test('closing shows the results, unless a later wave is still recruiting', async () => {
  const desk = await signInAs(lab.server, 'researcher');
  const later = [CONSENT, DEBRIEF].map((step) => ({ ...step, id: `later-${step.id}`, wave: 2 }));
  const study = { id: 'two-waves', steps: [CONSENT, CHAT, DEBRIEF, ...later] };
  const run = (await lab.launch(study)).run.id;
  await desk.call(changeRunStatus, { run, status: 'closed' });
  expect(await desk.call(getResults, { run })).toMatchObject({ outcomes: [] });
  const followUp = (await lab.launch(study, { wave: 2 })).run.id;
  expect(await desk.call(getBlinding, { run: followUp })).toEqual({
    blinded: true,
    recruiting: [followUp],
    unblindedAt: null,
    leftOut: [],
  });
});

test('an analysis is kept until someone joins, answers, acts or is erased, or the run changes', async () => {
  const { database } = lab.server;
  const { run, link } = await lab.launch({ id: 'kept' });
  const analyse = () => analysisOf(database, run, { actor: 'test', unblind: true });
  await lab.rows('update runs set unblinded_at = now() where id = $1', run.id);
  const [first, joined] = await Promise.all([analyse(), analyse()]);
  expect(joined).toBe(first);
  await lab.launch({ id: 'another-study' });
  expect(await analyse()).toBe(first);

  await (await lab.join(link)).say('Hello.');
  expect((await analyse()).results.flow).not.toEqual(first.results.flow);

  // Plain SQL stands for a second server, of which this one hears nothing.
  const person = 'select id from enrolments where run_id = $1';
  const stamps = [await stampOf(database.db, run)];
  for (const change of [
    `insert into events (enrolment_id, type, step, round) select id, 'paste', 'chat', 0 from (${person}) p`,
    `insert into answers (enrolment_id, step, round, value) select id, 'chat', 0, '{}' from (${person}) p`,
    `update answers set value = '[]' where enrolment_id in (${person})`,
    `delete from conversations where enrolment_id in (${person})`,
    `update enrolments set erased_at = now() where run_id = $1`,
    `insert into not_enrolled values ($1, 'someone', 'full')`,
    `update runs set status = 'closed' where id = $1`,
  ]) {
    await lab.rows(change, run.id);
    stamps.push(await stampOf(database.db, run));
  }
  expect(new Set(stamps).size).toBe(stamps.length);
});
