import { eq, sql } from 'drizzle-orm';
import { UserError } from '../../shared/errors.ts';
import type { Debrief } from '../../shared/steps/debrief.ts';
import type { StepInstance } from '../../shared/study/itinerary.ts';
import { batchedPerDb } from '../db/batch.ts';
import type { Queryable } from '../db/connect.ts';
import { prepared } from '../db/prepared.ts';
import { type Enrolment, enrolments } from '../db/schema/enrolments.ts';
import { instanceAt, type Run } from '../runs/run.ts';
import { debriefFor } from './debrief.ts';
import { loadMeasures } from './records.ts';
import { scopeOf } from './scope.ts';
import type { StepContext } from './steps/behaviour.ts';
import { isTimeUp } from './route/timers.ts';

const enrolmentsWithIds = prepared((db) =>
  db
    .select()
    .from(enrolments)
    .where(sql`${enrolments.id} = any(${sql.placeholder('ids')})`),
);

const readEnrolment = batchedPerDb(async (db, ids: number[]) => {
  const rows = await enrolmentsWithIds(db).execute({ ids });
  const byId = new Map(rows.map((row) => [row.id, row]));
  return ids.map((id) => byId.get(id));
});

/** With `lock`, whatever else would change this enrolment waits for the transaction to end. */
export async function loadEnrolment(db: Queryable, id: number, lock?: 'lock'): Promise<Enrolment> {
  const [enrolment] = lock
    ? await db.select().from(enrolments).where(eq(enrolments.id, id)).for('no key update')
    : [await readEnrolment(db, id)];
  if (!enrolment) throw new UserError('not-found', 'There is no such participant.');
  return enrolment;
}

/** A person at one of their steps: by default, the one that they are at. */
export async function contextAt(
  db: Queryable,
  run: Run,
  enrolment: Enrolment,
  instance: StepInstance = instanceAt(run, enrolment),
): Promise<StepContext> {
  const measures = await loadMeasures(db, run, enrolment, run.references.get(instance.step.id)!);
  return {
    db,
    run,
    enrolment,
    instance,
    measures,
    timedOut: isTimeUp(run, enrolment),
    scope: scopeOf(run, enrolment, instance, measures),
    contextOf: (enrolmentId, at) => loadContext(db, run, enrolmentId, at),
  };
}

export async function loadContext(
  db: Queryable,
  run: Run,
  enrolmentId: number,
  at: { step: string; round: number },
): Promise<StepContext> {
  return contextAt(db, run, await loadEnrolment(db, enrolmentId), instanceAt(run, at));
}

/** The debrief of someone who may not have come to its step. */
export async function loadDebrief(db: Queryable, run: Run, enrolment: Enrolment): Promise<Debrief> {
  const instance = run.itinerary(enrolment).find(({ step }) => step.kind === 'debrief');
  if (instance?.step.kind !== 'debrief') throw new Error(`Run ${run.id} has no debrief.`);
  return debriefFor(instance.step, await contextAt(db, run, enrolment, instance));
}
