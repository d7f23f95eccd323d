import { group } from 'd3-array';
import { and, not, sql } from 'drizzle-orm';
import type { Debrief, DebriefStep } from '../../shared/steps/debrief.ts';
import type { StepInstance } from '../../shared/study/itinerary.ts';
import { anyOf, batchedPerDb } from '../db/batch.ts';
import type { Queryable } from '../db/connect.ts';
import { type Enrolment, routeSteps } from '../db/schema/enrolments.ts';
import { instanceAt, type Run } from '../runs/run.ts';
import { scopeOf } from './scope.ts';
import type { StepContext } from './steps/behaviour.ts';

const shownRouteOf = batchedPerDb(async (db, ids: number[]) => {
  const rows = await db
    .select({
      id: routeSteps.enrolmentId,
      step: routeSteps.step,
      round: routeSteps.round,
      draw: routeSteps.draw,
    })
    .from(routeSteps)
    .where(and(sql`${routeSteps.enrolmentId} = ${anyOf(ids)}`, not(routeSteps.skipped)))
    .orderBy(routeSteps.position);
  const routes = group(rows, ({ id }) => id);
  return ids.map((id) => routes.get(id) ?? []);
});

/** The steps with a disclosure that a person was shown, finished or not. */
async function stepsToDisclose(db: Queryable, run: Run, enrolment: Enrolment): Promise<StepInstance[]> {
  if (![...run.steps.values()].some(({ step }) => step.disclosure)) return [];
  const route = await shownRouteOf(db, enrolment.id);
  return route.flatMap((row) => {
    const instance = instanceAt(run, row);
    // Erasure forgets which item of a bank they met.
    const isForgotten = instance.repeat && !row.draw;
    return instance.step.disclosure && !isForgotten ? [instance] : [];
  });
}

/** The debrief, with the disclosures that this person is owed. The context is that of the debrief step. */
export async function debriefFor(
  step: DebriefStep,
  { db, run, enrolment, measures, scope }: StepContext,
): Promise<Debrief> {
  const disclosures = (await stepsToDisclose(db, run, enrolment)).map((instance) =>
    scopeOf(run, enrolment, instance, measures).fill(instance.step.disclosure!),
  );
  return {
    text: scope.fill(step.text),
    disclosures: [...new Set(disclosures)],
  };
}

const stampDebriefed = batchedPerDb(async (db, ids: number[]) => {
  await db.execute(sql`
    update enrolments set debriefed_at = now() where id in (
      select id from enrolments where id = ${anyOf(ids)} and debriefed_at is null order by id for no key update)`);
  return ids;
});

export async function markDebriefed(db: Queryable, enrolment: Enrolment): Promise<void> {
  if (!enrolment.debriefedAt) await stampDebriefed(db, enrolment.id);
}
