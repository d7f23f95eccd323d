import { eq, sql } from 'drizzle-orm';
import type { Queryable } from '../db/connect.ts';
import { runs } from '../db/schema/runs.ts';
import { describeOutage, type Outage } from './outages.ts';
import { isSlowed, SLOWED, slowedAccounts } from './rate-limits.ts';
import type { Run } from './run.ts';
import { isOverBudget, OVER_BUDGET, type Spend, spendUnder } from './spend.ts';

/** How a run's models stop or slow its admission. */
export interface Restrictions {
  outages: Pick<Outage, 'model' | 'problem' | 'startedAt'>[];
  overBudget: boolean;
  slowed: boolean;
}

interface ModelStatus {
  outages: { model: string; problem: string; startedAt: string }[] | null;
  spend: Spend;
  slowedAccounts: string[];
}

/** What restrictions follow from, as a column of `runs`, so that an arrival needs no statement of its own for them. */
export const modelStatus = sql<ModelStatus>`json_build_object(
  'outages', (
    select json_agg(json_build_object('model', model, 'problem', problem, 'startedAt', started_at) order by id)
    from model_outages where run_id = runs.id and ended_at is null),
  'spend', ${spendUnder(sql`runs.id`)},
  'slowedAccounts', ${slowedAccounts})`;

export function restrictionsFrom(run: Run, status: ModelStatus): Restrictions {
  return {
    outages: (status.outages ?? []).map((outage) => ({ ...outage, startedAt: new Date(outage.startedAt) })),
    overBudget: isOverBudget(run, status.spend),
    slowed: isSlowed(run, status.slowedAccounts),
  };
}

export async function restrictionsOf(db: Queryable, run: Run): Promise<Restrictions> {
  const [row] = await db.select({ modelStatus }).from(runs).where(eq(runs.id, run.id));
  return restrictionsFrom(run, row!.modelStatus);
}

/** Each restriction's cause and remedy, for a researcher. */
export function describeRestrictions({ outages, overBudget, slowed }: Restrictions): string[] {
  return [...outages.map(describeOutage), ...(overBudget ? [OVER_BUDGET] : []), ...(slowed ? [SLOWED] : [])];
}
