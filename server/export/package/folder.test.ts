import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { fromBuffer } from 'yauzl';
import { runCommand } from '../../testing/command.ts';
import { useLab } from '../../testing/lab.ts';
import { exportOffThread, resultsOffThread } from '../worker/off-thread.ts';
import { addChats } from '../../testing/export/bulk.ts';
import { filesIn, useExports } from '../../testing/export/exports.ts';
import { checkFolder } from './folder.ts';
import { exportZip, zipOf } from '../zip.ts';

const lab = useLab();
const { exported, newFolder } = useExports(lab);

async function launchWith(people, messagesEach) {
  const { run } = await lab.launch();
  await addChats(lab.server.database.pool, run, people, messagesEach);
  return run;
}

/** Holds an export up when it comes to the calls, and calls `meanwhile` with its connection's id. */
async function interrupting(start, meanwhile) {
  const client = await lab.server.database.pool.connect();
  await client.query('begin; lock table calls');
  const running = start();
  running.catch(() => {});
  const waiting = () =>
    lab.rows(`select pid from pg_stat_activity
      where datname = current_database() and wait_event_type = 'Lock' and query like '%from calls%'`);
  await expect.poll(waiting, { timeout: 10_000 }).toHaveLength(1);
  await meanwhile((await waiting())[0].pid);
  await client.query('rollback').finally(() => client.release());
  return running;
}

test('an export of 100,000 messages matches the database', { timeout: 60_000 }, async () => {
  const files = await exported(await launchWith(1250, 80));
  expect(files.csv('participants.csv')).toHaveLength(1250);
  expect(new Set(files.csv('messages.csv').map(({ id }) => id)).size).toBe(100_000);
  expect(files.text('messages.jsonl').split('\n')).toHaveLength(100_001);
  expect(files.masked).toBe(0);
});

test('what happens during an export is in none of its files', async () => {
  const run = await launchWith(3, 4);
  const files = await interrupting(
    () => exported(run),
    () => addChats(lab.server.database.pool, run, 2, 4),
  );
  expect([files.csv('participants.csv').length, files.csv('messages.csv').length]).toEqual([3, 12]);
});

test('a failure part-way leaves the earlier export as it was, and nothing of its own', async () => {
  const run = await launchWith(3, 4);
  const earlier = await exported(run);
  const before = earlier.everything();
  await addChats(lab.server.database.pool, run, 2, 4);
  const failing = interrupting(
    () => exported(run, { out: earlier.out, withReasoning: true }),
    (pid) => lab.rows('select pg_terminate_backend($1)', pid),
  );
  await expect(failing).rejects.toThrow('Failed query');
  expect(earlier.names()).toEqual(earlier.files.toSorted());
  expect(earlier.everything()).toBe(before);
});

test("other files are left alone, and nobody's own work is replaced", async () => {
  const run = await launchWith(1, 2);
  const out = newFolder();
  writeFileSync(join(out, 'notes.txt'), 'mine');
  writeFileSync(join(out, 'study.yaml'), 'mine');
  await expect(exported(run, { out })).rejects.toThrow('study.yaml is not from an export');
  await expect(exported(run, { out: join(out, 'notes.txt') })).rejects.toThrow('is a file');
  expect(filesIn(out).everything()).toBe('mine\nmine');

  const files = await exported(run);
  writeFileSync(join(files.out, 'notes.txt'), 'mine');
  expect((await exported(run, { out: files.out })).text('notes.txt')).toBe('mine');
  writeFileSync(join(files.out, 'analysis.R'), 'my own models');
  await expect(exported(run, { out: files.out })).rejects.toThrow('analysis.R has been changed');
  expect(files.text('analysis.R')).toBe('my own models');
});

test('an edit to any file of an export is kept', async () => {
  const files = await exported(await launchWith(1, 2), { withReasoning: true });
  expect(files.files).toContain('pages.csv');
  for (const name of files.files.filter((other) => other !== 'datapackage.json')) {
    const path = join(files.out, name);
    const written = readFileSync(path);
    writeFileSync(path, 'edited');
    await expect(checkFolder(files.out)).rejects.toThrow(`${name} has been changed`);
    writeFileSync(path, written);
  }
});

test('what a killed export left behind is cleared by the next', async () => {
  const out = newFolder();
  mkdirSync(join(out, '.unfinished-export-abc'));
  for (const name of ['.unfinished-export-abc/reasoning.jsonl', 'EXPORT-UNFINISHED.txt', 'recruiter-ids.csv'])
    writeFileSync(join(out, name), 'left over');
  const files = await exported(await launchWith(1, 2), { out });
  expect(files.names()).toEqual(files.files.toSorted());
});

test('a server gets the same results from a process of its own, and the export as a zip', async () => {
  const { database } = lab.server;
  const run = await launchWith(3, 4);
  await expect(exportZip(database, run, { actor: 'test' })).rejects.toMatchObject({ code: 'conflict' });
  const files = await exported(run);
  const options = { actor: 'test', unblind: true };
  expect(await resultsOffThread(database, run, options)).toEqual({
    results: files.results,
    report: files.text('report.html'),
  });

  const zip = await promisify(fromBuffer)(await buffer(await exportZip(database, run, options)));
  const entries = [];
  await new Promise((resolve) => zip.on('entry', (entry) => entries.push(entry)).on('end', resolve));
  expect(entries.map(({ fileName }) => fileName)).toEqual(files.files);
  const manifest = await promisify(zip.openReadStream.bind(zip))(entries.at(-1));
  expect(String(await buffer(manifest))).toBe(files.text('datapackage.json'));
}, 60_000);

test('an export that is called off ends its process, and leaves no file', async () => {
  const run = await launchWith(1, 2);
  const [out, caller] = [newFolder(), new AbortController()];
  const options = { out, actor: 'test', unblind: true, signal: caller.signal };
  const running = interrupting(
    () => exportOffThread(lab.server.database, run, options),
    async () => {
      caller.abort();
      await expect.poll(() => readdirSync(out), { timeout: 10_000 }).toEqual([]);
    },
  );
  await expect(running).rejects.toThrow('aborted');
}, 60_000);

test('a zip with a file missing fails, and is never just shorter', async () => {
  const files = await exported(await launchWith(1, 2));
  await expect(buffer(zipOf(files.out, ['messages.csv', 'gone.csv']))).rejects.toThrow('ENOENT');
});

test('the command exports a launched study by its id, and analyze gives the same report', async () => {
  const run = await launchWith(2, 2);
  const folder = newFolder();
  const suasion = (...args) => runCommand(folder, args, { DATABASE_URL: lab.server.database.url });
  const refused = await suasion('export', run.study.id, '--out', 'out');
  expect(refused).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(/^\S+ is still recruiting.*\n$/),
  });
  const done = await suasion('export', run.study.id, '--out', 'out', '--unblind');
  expect(done).toMatchObject({ code: 0, stderr: expect.stringContaining('Masked 0 contact details') });
  expect(done.stdout).toContain('scripted');
  await suasion('analyze', 'out', '--report', 'again.html');
  expect(filesIn(folder).text('again.html')).toBe(filesIn(folder).text('out/report.html'));
}, 60_000);
