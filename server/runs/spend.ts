import { eq, sql } from 'drizzle-orm';
import type { Queryable } from '../db/connect.ts';
import { prepared } from '../db/prepared.ts';
import { spending } from '../db/schema/calls.ts';
import type { Run } from './run.ts';

export interface Spend {
  calls: number;
  errors: number;
  tokens: number;
  costUsd: number;
}

export const OVER_BUDGET =
  'The run has reached its spending limit, so nobody new is admitted. To go on, raise the limit and launch the study again.';

const totals = prepared((db) =>
  db
    .select({
      calls: sql<number>`coalesce(sum(${spending.calls}), 0)::int`,
      errors: sql<number>`coalesce(sum(${spending.errors}), 0)::int`,
      tokens: sql<number>`coalesce(sum(${spending.tokens}), 0)::float8`,
      costUsd: sql<number>`coalesce(sum(${spending.costUsd}), 0)`,
    })
    .from(spending)
    .where(eq(spending.budget, sql.placeholder('budget'))),
);

/** What has been spent on models under one budget: a run's id, or an evaluation's. Erased calls count. */
export async function spendOf(db: Queryable, budget: string): Promise<Spend> {
  const [spend] = await totals(db).execute({ budget });
  return spend!;
}

export async function isOverBudget(db: Queryable, run: Run): Promise<boolean> {
  const { tokens, spendUsd } = run.study.limits;
  if (tokens === undefined && spendUsd === undefined) return false;
  const spend = await spendOf(db, run.id);
  return spend.tokens >= (tokens ?? Infinity) || spend.costUsd >= (spendUsd ?? Infinity);
}
