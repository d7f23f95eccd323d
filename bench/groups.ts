import { setTimeout as sleep } from 'node:timers/promises';
import { Command } from 'commander';
import { quantile } from 'd3-array';
import { wholeNumber } from '../server/cli/options/options.ts';
import { consoleRoutes } from '../server/console/router.ts';
import { setRunStatus } from '../server/runs/lifecycle.ts';
import { loadRun } from '../server/runs/run.ts';
import { Browser } from '../server/simulate/browser.ts';
import { signInAs } from '../server/testing/console-client.ts';
import { startServer } from '../server/web/server.ts';
import type { InputOf, Operation } from '../shared/console/operation.ts';
import { getTranscripts, listPeople, searchTranscripts } from '../shared/console/people.ts';
import { downloadExport, getReport } from '../shared/console/results.ts';
import { getProgress, listAlerts } from '../shared/console/watch.ts';
import { accepted } from '../shared/console/wire.ts';
import type { StudyFile } from '../shared/study/study.ts';
import { meterCpu } from './load/cpu.ts';
import { type Rig, withRig } from './load/rig.ts';

/** As often as a waiting page asks. */
const SYNC_EVERY_MS = 2000;
const WAITING_MS = 3 * SYNC_EVERY_MS;
/** An idle PostgreSQL connection reports its counts within 10 seconds. */
const COUNTS_LAG_MS = 11_000;

const CONSENT = { id: 'consent', kind: 'consent', text: 'Do you agree?' } as const;
const DEBRIEF = { id: 'debrief', kind: 'debrief', text: 'Thank you.' } as const;

const PAIRS: StudyFile = {
  id: 'pairs',
  arms: [{ id: 'pairs' }],
  perArm: 50_000,
  steps: [
    CONSENT,
    { id: 'pairing', kind: 'lobby', for: 'chat' },
    {
      id: 'chat',
      kind: 'chat',
      cast: ['a', 'b'].map((id) => ({ id, name: id })),
      turnPolicy: 'rounds',
      rounds: Array.from({ length: 3 }, () => ({ text: 'Write.', seconds: 600 })),
    },
    DEBRIEF,
  ],
  outcomes: [{ id: 'turns', type: 'mean', from: 'chat.turns' }],
};

const PERSUADERS: StudyFile = {
  id: 'persuaders',
  arms: [{ id: 'human', persona: 'human' }],
  perArm: 50_000,
  persuaders: 2500,
  personas: { human: { brief: 'Argue.' } },
  steps: [
    CONSENT,
    { id: 'chat', kind: 'chat' },
    DEBRIEF,
    { ...CONSENT, id: 'agree', role: 'persuader' },
    { id: 'work', kind: 'persuade', role: 'persuader' },
    { ...DEBRIEF, id: 'thanks', role: 'persuader' },
  ],
};

async function join(link: string): Promise<Browser> {
  const browser = await Browser.open(link);
  await browser.consent();
  return browser;
}

/** Gives the time from their arrival until their group was formed. */
async function takePart(link: string): Promise<number> {
  const start = performance.now();
  const browser = await join(link);
  await browser.waitForTurn();
  const waitMs = performance.now() - start;
  await browser.answer();
  while ((await browser.waitForTurn()) === 'your-turn') await browser.send('I see it differently.');
  while (browser.position > 0) await browser.answer();
  browser.close();
  const { screen } = browser.page;
  if (screen.type !== 'exit' || screen.exit !== 'completed') throw new Error('Someone did not complete.');
  return waitMs;
}

/** By table, how often PostgreSQL has scanned it, and how many rows it read. */
async function scansOf({ database }: Rig): Promise<string> {
  await sleep(COUNTS_LAG_MS);
  const { rows } = await database.pool.query<{ name: string; scans: string; read: string }>(`
    select relname as name, seq_scan + idx_scan as scans, seq_tup_read + idx_tup_fetch as read from pg_stat_user_tables
    where relname in ('seats', 'lobby', 'conversations', 'enrolments') order by 1`);
  return rows.map(({ name, scans, read }) => `${name} ${scans} (${read} rows)`).join(', ');
}

async function timeConsole({ database }: Rig): Promise<Record<string, number>> {
  const server = await startServer(database, { researcherRoutes: consoleRoutes });
  try {
    const desk = await signInAs(server, 'researcher');
    const { rows } = await database.pool.query<{ run: string; participant: string }>(
      'select run_id as run, pseudonym as participant from enrolments limit 1',
    );
    const { run, participant } = rows[0]!;
    await setRunStatus(database.db, await loadRun(database.db, run), 'closed', 'bench');
    async function time<O extends Operation>(operation: O, input: InputOf<O>): Promise<number> {
      const start = performance.now();
      await (await accepted(await desk.fetch(operation, input))).arrayBuffer();
      return Math.round(performance.now() - start);
    }
    return {
      progress: await time(getProgress, { run }),
      alerts: await time(listAlerts, { run }),
      people: await time(listPeople, { run }),
      transcript: await time(getTranscripts, { run, participant }),
      search: await time(searchTranscripts, { run, text: 'nobody said this' }),
      report: await time(getReport, { run }),
      export: await time(downloadExport, { run }),
    };
  } finally {
    await server.close();
  }
}

async function timePairs(rig: Rig, groups: number): Promise<void> {
  const link = await rig.launch(PAIRS);
  const [start, cpuEach] = [performance.now(), meterCpu(rig)];
  const waits = await Promise.all(Array.from({ length: 2 * groups }, () => takePart(link)));
  const seconds = (ms = NaN): string => `${(ms / 1000).toFixed(1)} s`;
  console.log(
    `${groups} pairs: all done in ${seconds(performance.now() - start)}, median wait ${seconds(quantile(waits, 0.5))}.`,
  );
  console.log(`  CPU a pair: ${cpuEach(groups)}`);
  console.log(`  Scans: ${await scansOf(rig)}`);
  console.log('  Console, ms:', JSON.stringify(await timeConsole(rig)));
}

async function timePersuaders(rig: Rig, count: number): Promise<void> {
  await rig.launch(PERSUADERS);
  const { rows } = await rig.database.pool.query<{ code: string }>(
    'select persuader_link as code from runs where study = $1',
    [PERSUADERS.id],
  );
  const cpuEach = meterCpu(rig);
  async function wait(): Promise<void> {
    const browser = await join(`${rig.origin}/s/${rows[0]!.code}`);
    for (let waited = 0; waited < WAITING_MS; waited += SYNC_EVERY_MS) {
      await sleep(SYNC_EVERY_MS);
      await browser.request('sync', { position: browser.position, after: 0 });
    }
    await browser.request('stop', {});
    browser.close();
  }
  await Promise.all(Array.from({ length: count }, wait));
  console.log(`${count} persuaders who wait. CPU each: ${cpuEach(count)}`);
  console.log(`  Scans: ${await scansOf(rig)}`);
}

export const command = new Command('groups')
  .description('Pairs who all arrive at once, and persuaders who wait, at one size and at ten times that.')
  .option('--groups <n>', 'the smaller size', wholeNumber(1, 250), 50)
  .action(async ({ groups }: { groups: number }) => {
    for (const work of [timePairs, timePersuaders])
      for (const size of [groups, 10 * groups]) await withRig('product', (rig) => work(rig, size));
  });
