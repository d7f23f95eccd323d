// The server's own interim look. It runs in a worker, and only its decision comes out, so it unblinds nobody.
import { readExport } from '../analysis/read-export.ts';
import { connectTo } from '../db/connect.ts';
import { readTables } from '../export/export-run.ts';
import { loadRun } from '../runs/run.ts';
import { type Decision, decisionOf } from './decision.ts';

export async function lookAt({ url, runId }: { url: string; runId: string }): Promise<Decision> {
  const database = await connectTo(url, { migrate: false });
  try {
    const run = await loadRun(database.db, runId);
    const [exported] = await readTables(database.db, { runs: [run], latest: run, leftOut: [] }, readExport);
    return decisionOf(exported!);
  } finally {
    await database.close();
  }
}
