import { execFile } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { chromium, type Page } from '@playwright/test';
import { Command } from 'commander';
import { range } from 'd3-array';
import { stringify } from 'yaml';
import { browserOnPath } from '../e2e/playwright/browser.ts';
import { exportRun } from '../server/export/export-run.ts';
import { launchRun } from '../server/launch/launch.ts';
import { studyLink } from '../server/recruit/links.ts';
import { textTable } from '../server/report/terminal.ts';
import { setRunStatus } from '../server/runs/lifecycle.ts';
import { sendCrowd } from '../server/simulate/crowd.ts';
import { type ConsoleClient, signInAsNewcomer } from '../server/testing/console-client.ts';
import { getComparison, listComparable } from '../shared/console/compare.ts';
import { changeDraft, getDraft, uploadDraft } from '../shared/console/design.ts';
import { downloadDraftPack, runPreflight } from '../shared/console/launch.ts';
import { downloadExport, getReport, unblind } from '../shared/console/results.ts';
import { listRuns } from '../shared/console/runs.ts';
import { getProgress } from '../shared/console/watch.ts';
import { type StudyFile, studySchema } from '../shared/study/study.ts';
import { fillRun } from './console/fill.ts';
import { asking } from './console/time.ts';
import { cpuMsOf } from './load/cpu.ts';
import { type Rig, withRig } from './load/rig.ts';
import { DESIGNS, plainStudy } from './sizes/studies.ts';

/** So many take each design, and their rows are copied until there are ten times as many. */
const ORIGINALS = 300;
const USUAL_RUNS = 5;
const PEOPLE_PER_RUN = 40;

interface Bench {
  rig: Rig;
  desk: ConsoleClient;
  page: Page;
  folder: string;
  time: (name: string, work: () => Promise<unknown>) => Promise<void>;
}

const yamlOf = (study: StudyFile): string => stringify(study, { aliasDuplicateObjects: false });

function suasion({ checkout, database }: Rig, ...args: string[]): () => Promise<unknown> {
  const options = { env: { ...process.env, DATABASE_URL: database.url }, maxBuffer: Infinity };
  return () =>
    promisify(execFile)(process.execPath, [join(checkout, 'dist/server/cli/main.js'), ...args], options);
}

/** Resolves once the browser has drawn whatever it was busy with. */
const drawn = (page: Page): Promise<unknown> =>
  page.evaluate('new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))');

async function openReport(page: Page, address: string): Promise<void> {
  await page.goto(address);
  await page.frameLocator('iframe').getByRole('heading').first().waitFor();
  await page.getByText('Analysing…').waitFor({ state: 'hidden' });
  await drawn(page);
}

async function timeEditing({ rig, desk, page, time }: Bench, study: StudyFile, part: string): Promise<void> {
  const [ask, source] = [asking(desk), yamlOf(study)];
  const { id, version } = await desk.call(uploadDraft, { source });
  await time('HTTP: save the draft', ask(changeDraft, { id, version, source: `${source}name: Renamed\n` }));
  await time('HTTP: read the draft', ask(getDraft, { id }));
  await time(
    'HTTP: pre-flight',
    ask(runPreflight, { id, version: version + 1, wave: 1, allowScripted: true }),
  );
  await time('HTTP: ethics pack', ask(downloadDraftPack, { id }));
  const follow = async (list: string, name: string | RegExp): Promise<void> => {
    await page.locator(`nav[aria-label="${list}"] a`, { hasText: name }).first().click();
    await drawn(page);
  };
  await time('Browser: open the form', async () => {
    await page.goto(`${rig.origin}/console/design/${id}`);
    await follow('Parts of the study', part === 'arms' ? 'Arms' : 'Pages');
    if (part !== 'arms') await follow('Outline', part === 'issues' ? /issues/i : /form/i);
  });
  await time('Browser: type ten letters in it', async () => {
    await page.locator('main :is(textarea, input[type="text"], input:not([type])):visible').first().focus();
    for (const letter of 'abcdefghij') await page.keyboard.press(letter).then(() => drawn(page));
  });
}

async function timeDesign(bench: Bench, study: StudyFile, part: string): Promise<void> {
  const { rig, desk, page, folder, time } = bench;
  const ask = asking(desk);
  const { run, link } = await fillRun(rig, 10 * ORIGINALS, { study, originals: ORIGINALS });
  const [file, out] = [join(folder, `${study.id}.yaml`), join(folder, study.id)];
  await writeFile(file, yamlOf(study));
  await timeEditing(bench, study, part);
  await page.goto(link);
  await time('Browser: consent, to the first question', async () => {
    await page.locator('button.primary').click();
    await page.locator('input[type="radio"]').first().waitFor({ state: 'attached' });
    await drawn(page);
  });
  await time('Browser: answer it', () =>
    page
      .locator('label:has(input[type="radio"])')
      .first()
      .click()
      .then(() => drawn(page)),
  );
  await desk.call(unblind, { run });
  await time('HTTP: progress', ask(getProgress, { run }));
  await time('HTTP: report', ask(getReport, { run }));
  await time('Browser: show the report', () => openReport(page, `${rig.origin}/console/runs/${run}/results`));
  await page.goto('about:blank');
  await time('HTTP: zip', ask(downloadExport, { run }));
  await time('Command: check', suasion(rig, 'check', file));
  await time('Command: export', suasion(rig, 'export', study.id, '--out', out, '--unblind'));
  await time('Command: analyze', suasion(rig, 'analyze', out));
  await time('Command: simulate 100 people', suasion(rig, 'simulate', file, '--out', `${out}-dry`));
}

async function timeComparison({ rig, desk, page, folder, time }: Bench, count: number): Promise<void> {
  const { database, origin } = rig;
  const ids: string[] = [];
  const folderOf = (id: string): string => join(folder, id);
  for (const seed of range(count)) {
    const run = await launchRun(database.db, studySchema.parse(plainStudy(`of-${count}`)), {
      mode: 'simulated',
      actor: 'bench',
    });
    await sendCrowd(database.db, run, studyLink(origin, run), { participants: PEOPLE_PER_RUN, seed });
    await setRunStatus(database.db, run, 'closed', 'bench');
    await exportRun(database, run, { out: folderOf(run.id), actor: 'bench' });
    ids.push(run.id);
  }
  const [ask, runs] = [asking(desk), ids.join(',')];
  await time('HTTP: list the runs', ask(listRuns, {}));
  await time('HTTP: list those to compare', ask(listComparable, {}));
  await time('HTTP: compare', ask(getComparison, { runs }));
  await time('Browser: compare', () => openReport(page, `${origin}/console/compare?runs=${runs}`));
  await time(
    'Command: compare',
    suasion(rig, 'compare', ...ids.map(folderOf), '--out', folderOf(`compared-${count}`)),
  );
}

/** A server, a database and a browser that nothing has used yet. */
function withBench(time: Bench['time'], work: (bench: Bench) => Promise<void>): Promise<void> {
  return withRig('product', async (rig) => {
    const desk = await signInAsNewcomer(rig, 'owner');
    const browser = await chromium.launch({ executablePath: browserOnPath() });
    const folder = await mkdtemp(join(tmpdir(), 'suasion-bench-'));
    try {
      const page = await browser.newPage({ reducedMotion: 'reduce' });
      page.setDefaultTimeout(60_000);
      const [name = '', value = ''] = desk.headers.Cookie!.split(/[=;]/);
      await page.context().addCookies([{ name, value, url: rig.origin }]);
      await work({ rig, desk, page, folder, time });
    } finally {
      await browser.close();
      await rm(folder, { recursive: true });
    }
  });
}

async function timeSizes(
  what: string,
  counts: number[],
  work: (bench: Bench, count: number) => Promise<void>,
): Promise<void> {
  const rows = new Map<string, number[]>();
  async function time(name: string, step: () => Promise<unknown>): Promise<void> {
    // The server, the database and the commands are all children of this process.
    const [start, cpu] = [performance.now(), cpuMsOf(process.pid)];
    await step();
    rows.set(name, [...(rows.get(name) ?? []), performance.now() - start, cpuMsOf(process.pid) - cpu]);
  }
  for (const count of counts) await withBench(time, (bench) => work(bench, count));
  const lines = [...rows].map(([name, times]) => ({ cells: [name, ...times.map((ms) => ms.toFixed(0))] }));
  console.log(
    textTable(['', ...counts.flatMap((count) => [`${count} ${what}, ms`, 'CPU'])], lines).join('\n'),
  );
}

export const command = new Command('sizes')
  .description(
    'Large designs in the browser, over HTTP and on the command line: the usual size, and ten times that.',
  )
  .option('--only <pattern>', 'only these of arms, issues, questions and runs', '')
  .option('--large', 'leave the usual size out')
  .action(async ({ only, large }: { only: string; large?: true }) => {
    const wanted = new RegExp(only);
    const counts = (usual: number): number[] => (large ? [10 * usual] : [usual, 10 * usual]);
    for (const [what, [usual, studyWith]] of Object.entries(DESIGNS).filter(([key]) => wanted.test(key)))
      await timeSizes(what, counts(usual), (bench, count) => timeDesign(bench, studyWith(count), what));
    if (wanted.test('runs')) await timeSizes('runs', counts(USUAL_RUNS), timeComparison);
  });
