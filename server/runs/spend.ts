import { type SQL, sql } from 'drizzle-orm';
import type { Queryable } from '../db/connect.ts';
import { executePrepared } from '../db/prepared.ts';
import type { Run } from './run.ts';

export interface Spend {
  calls: number;
  errors: number;
  tokens: number;
  costUsd: number;
}

export const OVER_BUDGET =
  'The run has reached its spending limit, so nobody new is admitted. To go on, raise the limit and launch the study again.';

/** A `Spend` as JSON, for use inside a statement. */
export function spendUnder(budget: SQL | string): SQL<Spend> {
  return sql<Spend>`(
    select json_build_object(
      'calls', coalesce(sum(calls), 0), 'errors', coalesce(sum(errors), 0),
      'tokens', coalesce(sum(tokens), 0), 'costUsd', coalesce(sum(cost_usd), 0))
    from spending where budget = ${budget})`;
}

/** What has been spent on models under one budget: a run's id, or an evaluation's. Erased calls count. */
export async function spendOf(db: Queryable, budget: string): Promise<Spend> {
  const { rows } = await executePrepared<{ spend: Spend }>(db, sql`select ${spendUnder(budget)} as spend`, 1);
  return rows[0]!.spend;
}

export function isOverBudget({ study: { limits } }: Run, spend: Spend): boolean {
  return spend.tokens >= (limits.tokens ?? Infinity) || spend.costUsd >= (limits.spendUsd ?? Infinity);
}
