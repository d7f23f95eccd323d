import { chmod, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { inArray, sql } from 'drizzle-orm';
import type { Results } from '../../shared/results.ts';
import { studyFileOf } from '../analysis/frozen-runs.ts';
import { plansOf } from '../analysis/plan.ts';
import { resultsCsv, resultsJson } from '../report/results-files.ts';
import { rScript } from '../report/r-script.ts';
import type { Database, Db, Queryable } from '../db/connect.ts';
import { beforeInterrupt } from '../db/interrupt.ts';
import { enrolments } from '../db/schema/enrolments.ts';
import { shownId } from '../recruit/recruits.ts';
import { audit } from '../runs/audit.ts';
import { passBlinding } from '../runs/blinding.ts';
import type { Run } from '../runs/run.ts';
import { analyseExport } from '../analysis/read-export.ts';
import { chatWriter } from './chats.ts';
import { KEY, RESULT_FIELDS, WORKBOOK } from './codebook.ts';
import { type Cohort, cohortOf, factsOf } from './cohort.ts';
import { inSnapshot, readAhead } from './cursor.ts';
import { dataPackage, MANIFEST } from './package/data-package.ts';
import { type Field, Files } from './files.ts';
import { checkFolder, replaceExport } from './package/folder.ts';
import { createMasker, type Masker } from './mask.ts';
import { pageWriter } from './pages.ts';
import { joinJudged } from './merge/judged.ts';
import { type FileToMerge, type Merged, mergeFiles, writeUnmatched } from './merge/merge.ts';
import { participantWriter } from './participants.ts';
import { peopleOf } from './people.ts';
import { writeQuestions } from './questions.ts';
import { drawWriter, eventWriter, responseWriter, type Writer } from './steps.ts';
import { workbookOf } from './package/workbook.ts';

export interface ResultsOptions {
  /** Who asks, for the audit log. */
  actor: string;
  /** Allows a run that is still recruiting. The first time is logged, and stated in every later report. */
  unblind?: boolean;
  /** Joins all the study's runs of each wave. */
  pool?: boolean;
  /** Is told the share of people who have been read. */
  onProgress?: (share: number) => unknown;
}

export interface ExportOptions extends ResultsOptions {
  out: string;
  withReasoning?: boolean;
  withIds?: boolean;
  unmasked?: boolean;
  merge?: FileToMerge[];
  /** Folders that `suasion judge --out` wrote. */
  judged?: string[];
}

export interface Exported {
  results: Results;
  /** How many contact details were masked. */
  masked: number;
  /** The names of the files in `out`. */
  files: string[];
  /** Other runs of the study that hold people. */
  leftOut: string[];
  merge: Pick<Merged, 'reports' | 'absent'>;
}

function keyWriter(files: Files): Writer {
  const add = files.csv(KEY);
  return (people) => {
    for (const { records, platform, recruiterId } of people.filter(({ erased }) => !erased))
      add({
        participant: records[0]!.enrolment.pseudonym,
        platform,
        recruiterId: shownId({ platform, externalId: recruiterId }),
      });
  };
}

/** After so many people, the queries that read ahead get their turn. */
const PEOPLE_PER_TURN = 25;

/** Writes what the analysis reads, and whatever `more` adds, from one snapshot of the database. */
async function writeTables(
  db: Db,
  cohort: Cohort,
  {
    files,
    masker,
    merged,
    onProgress,
  }: { files: Files; masker: Masker; merged?: Merged } & Pick<ResultsOptions, 'onProgress'>,
  more: (tx: Queryable) => Writer[] = () => [],
): Promise<void> {
  const { latest } = cohort;
  await inSnapshot(db, async (ofPeople, tx) => {
    const addParticipant = participantWriter(files, plansOf(cohort.runs), masker, merged?.fields);
    const writers = more(tx);
    const enrolled = await tx.$count(
      enrolments,
      inArray(
        enrolments.runId,
        cohort.runs.map(({ id }) => id),
      ),
    );
    // The planner would read a whole table for each page of people, if it is small enough to look cheap.
    await ofPeople.execute(sql`set local enable_seqscan = off`);
    files.text(
      { path: 'run.json', description: 'Facts about the run that the analysis needs and no table holds.' },
      `${JSON.stringify(await factsOf(tx, cohort), null, 2)}\n`,
    );
    files.text(
      { path: 'study.yaml', description: `The study as it was frozen for ${latest.id}.` },
      latest.source,
    );
    for (const { id, source } of cohort.runs.filter(({ hash }) => hash !== latest.hash))
      files.text({ path: studyFileOf(id), description: `The study as it was frozen for ${id}.` }, source);
    let done = 0;
    for await (const people of readAhead(peopleOf(ofPeople, cohort))) {
      for (const [index, person] of people.entries()) {
        person.merged = merged?.values.get(person.records[0]!.enrolment.pseudonym);
        addParticipant(person);
        done += person.records.length;
        if (index % PEOPLE_PER_TURN === 0) await setImmediate();
      }
      for (const write of writers) await write(people);
      await onProgress?.(done / enrolled);
    }
  });
  files.flush();
}

async function writeAnalysis(files: Files, cohort: Cohort): Promise<Results> {
  // The plotting library is large, and a server that imports this file may never draw.
  const { renderReport } = await import('../report/report.ts');
  const results = await analyseExport(files.folder);
  const table = resultsCsv(results);
  const columns = table.slice(0, table.indexOf('\n')).split(',');
  const fields: Record<string, Field> = Object.fromEntries(
    columns.map((name) => [name, RESULT_FIELDS[name] ?? ['string', name]]),
  );
  files.text({ path: 'results.json', description: 'The whole analysis.' }, resultsJson(results));
  files.text({ path: 'results.csv', description: 'One row for each estimate.', fields }, table);
  files.text({ path: 'report.html', description: 'The report. It opens offline.' }, renderReport(results));
  files.text(
    { path: 'analysis.R', description: 'Recomputes the main estimates in R.' },
    rScript(plansOf(cohort.runs)[0]!.study, results.sequential?.alpha),
  );
  files.flush();
  return results;
}

/** Exports a run with the other waves of its people. A server may run meanwhile, but must call off-thread.ts. */
export async function exportRun({ db }: Database, run: Run, options: ExportOptions): Promise<Exported> {
  const { out, actor, withReasoning = false, withIds = false, unmasked = false, merge = [] } = options;
  const cohort = await cohortOf(db, run, options.pool);
  await checkFolder(out);
  // Logged before anything is read, so that no failure can leave data out and the log silent.
  await db.transaction(async (tx) => {
    await passBlinding(tx, run, options);
    for (const { id: runId } of cohort.runs)
      await audit(tx, {
        actor,
        action: 'export',
        runId,
        details: { withReasoning, withIds, unmasked, ...(merge.length > 0 && { merged: merge.length }) },
      });
  });

  return replaceExport(out, async (folder) => {
    const files = new Files(folder);
    const masker = createMasker(
      cohort.runs.map(({ study }) => study),
      { unmasked },
    );
    const merged = await mergeFiles(db, cohort, merge, masker);
    await joinJudged(cohort, options.judged ?? [], merged);
    await writeTables(db, cohort, { files, masker, merged, onProgress: options.onProgress }, (tx) => [
      responseWriter(files, masker),
      drawWriter(files),
      pageWriter(files),
      chatWriter(tx, files, masker, withReasoning),
      eventWriter(tx, files),
      ...(withIds ? [keyWriter(files)] : []),
    ]);
    writeQuestions(files, cohort.runs);
    writeUnmatched(files, merged);
    if (withIds) await chmod(join(folder, KEY.path), 0o600);
    const results = await writeAnalysis(files, cohort);
    const shared = files.all.filter(({ info }) => info !== KEY);
    files.binary(WORKBOOK, await workbookOf(folder, shared));
    await writeFile(join(folder, MANIFEST), dataPackage(files, results, unmasked ? null : masker.count));
    const names = [...files.all.map(({ info }) => info.path), MANIFEST];
    return {
      results,
      masked: masker.count,
      files: names,
      leftOut: cohort.leftOut.map(({ id }) => id),
      merge: { reports: merged.reports, absent: merged.absent },
    };
  });
}

/** Lets `read` have the tables that an analysis needs, without reading any message or leaving any file. */
export async function withTablesOf<T>(
  { db }: Database,
  run: Run,
  options: ResultsOptions,
  read: (folder: string) => Promise<T>,
): Promise<T> {
  const cohort = await cohortOf(db, run, options.pool);
  await db.transaction((tx) => passBlinding(tx, run, options));
  return readTables(db, cohort, read, options.onProgress);
}

/** The same with no regard to blinding, so whoever calls it must let no estimate out. */
export async function readTables<T>(
  db: Db,
  cohort: Cohort,
  read: (folder: string) => Promise<T>,
  onProgress?: ResultsOptions['onProgress'],
): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'suasion-results-'));
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true });
  const cancel = beforeInterrupt(remove);
  try {
    await writeTables(db, cohort, { files: new Files(folder), masker: createMasker([]), onProgress });
    return await read(folder);
  } finally {
    await remove().finally(cancel);
  }
}

/** The results that an export would hold. */
export function resultsOfRun(database: Database, run: Run, options: ResultsOptions): Promise<Results> {
  return withTablesOf(database, run, options, analyseExport);
}
