// What a server hands to a worker process, through off-thread.ts.
import { readExport } from '../../analysis/read-export.ts';
import { compareRuns } from '../../compare/compare.ts';
import { renderComparison } from '../../compare/report.ts';
import type { Source } from '../../compare/runs.ts';
import { connectTo, type Database } from '../../db/connect.ts';
import { renderReport } from '../../report/report.ts';
import { loadRun } from '../../runs/run.ts';
import { loadShippedStudies } from '../../study/load.ts';
import {
  type ExportOptions,
  exportRun,
  resultsOfRun,
  type ResultsOptions,
  withTablesOf,
} from '../export-run.ts';
import { progressPublisher } from './progress.ts';

export type Task =
  | { kind: 'export'; runId: string; options: ExportOptions }
  | { kind: 'results'; runId: string; options: ResultsOptions }
  | { kind: 'comparison'; runs: { runId: string; options: ResultsOptions }[] };

async function comparisonOf(database: Database, { runs }: Task & { kind: 'comparison' }): Promise<string> {
  const sources: Source[] = [];
  for (const { runId, options } of runs) {
    const run = await loadRun(database.db, runId);
    sources.push({ name: runId, plans: await withTablesOf(database, run, options, readExport) });
  }
  return renderComparison(compareRuns(sources), await loadShippedStudies());
}

export async function runTask(job: Task & { url: string }): Promise<unknown> {
  const database = await connectTo(job.url, { migrate: false });
  try {
    if (job.kind === 'comparison') return await comparisonOf(database, job);
    const run = await loadRun(database.db, job.runId);
    const onProgress = progressPublisher(database.db, job.kind, run.id);
    if (job.kind === 'export') return await exportRun(database, run, { ...job.options, onProgress });
    const results = await resultsOfRun(database, run, { ...job.options, onProgress });
    return { results, report: renderReport(results) };
  } finally {
    await database.close();
  }
}
