import type { Results } from '../../shared/results.ts';
import { wavesOf } from '../../shared/study/outline.ts';
import type { Study } from '../../shared/study/study.ts';
import type { Database } from '../db/connect.ts';
import { exportRun } from '../export/export-run.ts';
import { launchRun } from '../launch/launch.ts';
import { studyLink } from '../recruit/links.ts';
import { setRunStatus } from '../runs/lifecycle.ts';
import type { Run } from '../runs/run.ts';
import { startServer } from '../web/server.ts';
import { type CrowdOptions, sendCrowd } from './crowd.ts';

const ACTOR = 'dry run';

export interface SimulateOptions extends CrowdOptions {
  out: string;
  withReasoning?: boolean;
}

/** Takes a crowd through every wave, over real HTTP and sockets, and exports the last. */
export async function simulateWaves(
  database: Database,
  study: Study,
  options: SimulateOptions,
): Promise<Results> {
  const { db } = database;
  const server = await startServer(database, { followsRecruiters: false });
  let run: Run | undefined;
  try {
    for (const wave of wavesOf(study)) {
      run = await launchRun(db, study, { mode: 'simulated', actor: ACTOR, wave, seed: String(options.seed) });
      await sendCrowd(db, run, studyLink(server.origin, run), options);
      await setRunStatus(db, run, 'closed', ACTOR);
    }
  } finally {
    await server.close();
  }
  const { out, withReasoning } = options;
  return (await exportRun(database, run!, { out, withReasoning, actor: ACTOR })).results;
}
