import { and, count, countDistinct, eq } from 'drizzle-orm';
import type { FunnelStep } from '../../../shared/console/watch.ts';
import { outlineOf, placedRepeatsOf } from '../../../shared/study/outline.ts';
import type { Db } from '../../db/connect.ts';
import { enrolments, routeSteps } from '../../db/schema/enrolments.ts';
import type { Run } from '../../runs/run.ts';
import type { Headcount } from '../../runs/status.ts';

/** How many people came to each step, are at it, and left at it. The rounds of a repeat count as one. */
export async function funnelOf(db: Db, run: Run, headcounts: Headcount[]): Promise<FunnelStep[]> {
  // Only a repeat brings someone to a step twice, and counting each person once takes a sort.
  const counted = placedRepeatsOf(run.study).length > 0 ? countDistinct(routeSteps.enrolmentId) : count();
  const reached = await db
    .select({ step: routeSteps.step, people: counted })
    .from(routeSteps)
    .innerJoin(enrolments, eq(enrolments.id, routeSteps.enrolmentId))
    .where(
      and(eq(enrolments.runId, run.id), eq(enrolments.role, 'participant'), eq(routeSteps.skipped, false)),
    )
    .groupBy(routeSteps.step);
  const funnel = new Map<string, FunnelStep>();
  for (const { step, arms, wave, role } of outlineOf(run.study)) {
    if (wave !== run.wave || role !== 'participant') continue;
    funnel.set(step.id, {
      step: step.id,
      title: step.title?.includes('{{') === false ? step.title : step.id,
      kind: step.kind,
      everyArm: arms.length === run.arms.size,
      reached: reached.find((row) => row.step === step.id)?.people ?? 0,
      here: 0,
      left: 0,
    });
  }
  for (const { ending, step, people } of headcounts)
    if (ending !== 'completed') funnel.get(step)![ending ? 'left' : 'here'] += people;
  return [...funnel.values()];
}
