import { Command } from 'commander';
import { wholeNumber } from '../server/cli/options/options.ts';
import { textTable } from '../server/report/terminal.ts';
import { type ConsoleClient, signInAsNewcomer } from '../server/testing/console-client.ts';
import { getSession } from '../shared/console/account.ts';
import {
  getPerson,
  getTranscripts,
  listPeople,
  lookUpPerson,
  searchTranscripts,
} from '../shared/console/people.ts';
import { downloadExport, getBlinding, getReport, unblind } from '../shared/console/results.ts';
import { getRun, listRuns } from '../shared/console/runs.ts';
import { readAuditLog } from '../shared/console/team.ts';
import { getProgress, listAlerts } from '../shared/console/watch.ts';
import { fillRun } from './console/fill.ts';
import { asking, timeRequest, type Timing } from './console/time.ts';
import { besideOption, nameOf, type Subject, withRig } from './load/rig.ts';

type Request = [name: string, work: () => Promise<unknown>, tries?: number];

async function requestsOf(desk: ConsoleClient, run: string, recruiterId: string): Promise<Request[]> {
  const ask = asking(desk);
  const person = await desk.call(lookUpPerson, { run, recruiterId });
  const nowhere = { run, text: 'a phrase that nobody said' };
  async function searchAll(before?: number): Promise<void> {
    const { next } = await desk.call(searchTranscripts, { ...nowhere, before });
    if (next !== null) await searchAll(next);
  }
  return [
    ['Who is signed in', ask(getSession, {}), 25],
    ['Studies', ask(listRuns, {})],
    ['Run', ask(getRun, { run })],
    ['Watch: progress', ask(getProgress, { run })],
    ['Watch: alerts', ask(listAlerts, { run })],
    ['People: first page', ask(listPeople, { run })],
    ['People: last page', ask(listPeople, { run, before: 51 })],
    ['People: a filter that nobody meets', ask(listPeople, { run, show: 'released' })],
    ['People: withheld replies', ask(listPeople, { run, show: 'withheld' })],
    ['People: by pseudonym', ask(listPeople, { run, pseudonym: person.participant })],
    ['People: by recruiter id', ask(lookUpPerson, { run, recruiterId })],
    ['One person', ask(getPerson, person)],
    ['Transcript with reasoning', ask(getTranscripts, { ...person, withReasoning: true })],
    ['Search: a common word', ask(searchTranscripts, { run, text: 'th' })],
    ['Search: no match, one request', ask(searchTranscripts, nowhere)],
    ['Search: no match, every message', () => searchAll(), 3],
    ['Audit log', ask(readAuditLog, {})],
    ['Audit log: no match', ask(readAuditLog, nowhere)],
    ['Results: blinding', ask(getBlinding, { run })],
    ['Results: report', ask(getReport, { run }), 1],
    ['Results: report again', ask(getReport, { run })],
    ['Results: export as a zip', ask(downloadExport, { run }), 1],
  ];
}

interface Options {
  people: number;
  only: string;
  beside?: Subject;
}

function timeRequests(subject: Subject, { people, only }: Options): Promise<Map<string, Timing>> {
  return withRig(subject, async (rig) => {
    const { run } = await fillRun(rig, people);
    const { rows } = await rig.database.pool.query<{ messages: string; someone: string }>(
      'select (select count(*) from messages) as messages, (select min(external_id) from people) as someone',
    );
    console.log(`${nameOf(subject)}: ${people} people, ${rows[0]!.messages} messages.`);
    const desk = await signInAsNewcomer(rig, 'owner');
    await desk.call(unblind, { run });
    const timings = new Map<string, Timing>();
    for (const [name, work, tries = 5] of await requestsOf(desk, run, rows[0]!.someone))
      if (new RegExp(only).test(name)) timings.set(name, await timeRequest(rig, work, tries));
    return timings;
  });
}

export const command = new Command('console')
  .description("Each of the console's requests, over HTTP, on one very large run.")
  .option('--people <n>', 'people in the run', wholeNumber(100), 100_000)
  .option('--only <pattern>', 'only the requests whose name matches this', '')
  .addOption(besideOption())
  .action(async (options: Options) => {
    const ours = await timeRequests('product', options);
    const theirs = options.beside && (await timeRequests(options.beside, options));
    const cellsOf = ({ ms, server, database }: Timing): string[] =>
      [ms, server, database].map((time) => time.toFixed(0));
    const lines = [...ours].map(([name, timing]) => {
      const other = theirs?.get(name);
      const beside = other ? [...cellsOf(other), (other.ms / timing.ms).toFixed(1)] : [];
      return { cells: [name, ...cellsOf(timing), ...beside], notes: [] };
    });
    const times = ['Server CPU', 'Database CPU'];
    const heads = ['Request', 'ms', ...times, ...(theirs ? ['Beside, ms', ...times, 'Ratio'] : [])];
    console.log(textTable(heads, lines).join('\n'));
  });
