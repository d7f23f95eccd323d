import { and, eq, sql } from 'drizzle-orm';
import type { Db } from '../db/connect.ts';
import { quotas, runs } from '../db/schema/runs.ts';
import { notify } from '../runs/notifications.ts';
import { loadRun } from '../runs/run.ts';
import { isOverBudget, OVER_BUDGET, spendUnder } from '../runs/spend.ts';

/** Tells the researchers when a live run is full, or has reached a limit. Added places make it news again. */
export async function notifyOfLimits(db: Db): Promise<void> {
  const open = await db
    .select({ quota: quotas, spend: spendUnder(sql`runs.id`) })
    .from(quotas)
    .innerJoin(runs, eq(runs.id, quotas.runId))
    .where(and(eq(runs.mode, 'live'), eq(runs.status, 'open'), eq(quotas.role, 'participant')));
  for (const { quota, spend } of open) {
    const { runId, places, taken, admitted, admissionCap } = quota;
    if (taken === places) {
      const text = `The run is full: all ${places} places are taken. Some people may still be under way.`;
      await notify(db, runId, `full ${places}`, text);
    } else if (admitted === admissionCap) {
      const text =
        'So many people dropped out that the run has reached its limit on replacements. To recruit more, add places.';
      await notify(db, runId, `replacements ${admissionCap}`, text);
    }
    if (isOverBudget(await loadRun(db, runId), spend)) await notify(db, runId, 'budget', OVER_BUDGET);
  }
}
