import {
  downloadExport,
  downloadMergedExport,
  getBlinding,
  getReport,
  getResults,
  getResultsProgress,
  unblind,
} from '../../../shared/console/results.ts';
import { holds } from '../../../shared/console/roles.ts';
import { UserError } from '../../../shared/errors.ts';
import type { ExportOptions } from '../../export/export-run.ts';
import { progressOf } from '../../export/worker/progress.ts';
import { exportZip } from '../../export/zip.ts';
import { passBlinding } from '../../runs/blinding.ts';
import { loadRun } from '../../runs/run.ts';
import { type Context, type FileReply, route } from '../route.ts';
import { type Analysis, analysisOf } from './analyses.ts';
import { blindingOf, unblinded } from './blinding.ts';

async function analyse(
  { run: runId, pool }: { run: string; pool: boolean },
  context: Context,
): Promise<Analysis> {
  const [run, options] = await unblinded(runId, context);
  return analysisOf(context.database, run, { ...options, pool });
}

async function download(
  { run: runId, ...contents }: { run: string } & Partial<ExportOptions>,
  context: Context,
): Promise<FileReply> {
  if (contents.withIds && !holds(context.member.role, 'researcher'))
    throw new UserError('forbidden', "Recruiters' ids need the researcher role.");
  const [run, options] = await unblinded(runId, context);
  return { name: `${run.id}.zip`, body: await exportZip(context.database, run, { ...options, ...contents }) };
}

export const routes = [
  route(getBlinding, async ({ run }, { db }) => blindingOf(db, await loadRun(db, run))),

  route(unblind, async ({ run: runId }, { db, actor }) => {
    const run = await loadRun(db, runId);
    await db.transaction((tx) => passBlinding(tx, run, { actor, unblind: true }));
  }),

  route(getResults, async (input, context) => (await analyse(input, context)).results),

  route(getReport, async (input, context) => ({ body: (await analyse(input, context)).report })),

  route(getResultsProgress, ({ run }, { db }) => progressOf(db, run)),

  route(downloadExport, download),

  route(downloadMergedExport, download),
];
