import { and, eq, sql } from 'drizzle-orm';
import type { TakenLook } from '../../shared/dataset.ts';
import type { Db } from '../db/connect.ts';
import { enrolments } from '../db/schema/enrolments.ts';
import { quotas, runs, type RunStatus } from '../db/schema/runs.ts';
import { looksAt } from './looks.ts';
import { describeRestrictions, modelStatus, type Restrictions, restrictionsFrom } from './restrictions.ts';
import type { Run } from './run.ts';
import type { Spend } from './spend.ts';

/** A count of participants. `step` and `position` say where they are or, with an ending, where they were. */
export interface Headcount {
  arm: string | null;
  ending: string | null;
  step: string;
  position: number;
  people: number;
}

export interface RunProgress extends Restrictions {
  run: string;
  status: RunStatus;
  places: number;
  taken: number;
  admitted: number;
  admissionCap: number;
  spend: Spend;
  headcounts: Headcount[];
  looks: TakenLook[];
}

/** How recruiting is going. It holds no outcome, so looking at it does not unblind anyone. */
export async function progressOf(db: Db, run: Run): Promise<RunProgress> {
  const { places, taken, admitted, admissionCap } = quotas;
  const { arm, ending, step, position } = enrolments;
  const [[row], headcounts, looks] = await Promise.all([
    db
      .select({ status: runs.status, places, taken, admitted, admissionCap, models: modelStatus })
      .from(quotas)
      .innerJoin(runs, eq(runs.id, quotas.runId))
      .where(and(eq(quotas.runId, run.id), eq(quotas.role, 'participant'))),
    db
      .select({ arm, ending, step, position, people: sql<number>`count(*)::int` })
      .from(enrolments)
      .where(and(eq(enrolments.runId, run.id), eq(enrolments.role, 'participant')))
      .groupBy(arm, ending, step, position),
    looksAt(db, run),
  ]);
  const { models, ...quota } = row!;
  return { run: run.id, ...quota, ...restrictionsFrom(run, models), spend: models.spend, headcounts, looks };
}

/** Why a run that is not closed admits nobody, or few, and what to do about it. */
export function whyNotAdmitting(run: Run, progress: RunProgress): string[] {
  const { status, taken, places, admitted, admissionCap } = progress;
  if (status === 'closed') return [];
  const reasons = describeRestrictions(progress);
  if (status === 'paused')
    reasons.push(`It is paused. To let people join, run: suasion resume ${run.study.id}`);
  if (taken === places) reasons.push('It is full. Add places to admit more.');
  else if (admitted >= admissionCap)
    reasons.push(
      'So many people dropped out that it has reached its limit on replacements. Add places to admit more.',
    );
  return reasons;
}
