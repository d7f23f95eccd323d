// Who holds a place in a quota on answers. A count is kept beside them, as counting anew would slow with each person.
import { and, eq, type SQL, sql } from 'drizzle-orm';
import type { Quota } from '../../../shared/study/study.ts';
import type { Queryable } from '../../db/connect.ts';
import type { Enrolment } from '../../db/schema/enrolments.ts';
import { quotaPlaces } from '../../db/schema/routes.ts';
import { quotas } from '../../db/schema/runs.ts';

function countsOf({ runId, role }: Enrolment): SQL {
  return and(eq(quotas.runId, runId), eq(quotas.role, role))!;
}

async function addToCounts(
  tx: Queryable,
  enrolment: Enrolment,
  ids: string[],
  change: number,
): Promise<void> {
  if (ids.length === 0) return;
  const changed = sql`(
    select jsonb_object_agg(id, coalesce((held ->> id)::int, 0) + ${change}) from unnest(${sql.param(ids)}::text[]) as id)`;
  await tx
    .update(quotas)
    .set({ held: sql`held || ${changed}` })
    .where(countsOf(enrolment));
}

/** Takes a place in each of the quotas or, if one of them is full, in none. The enrolment must be locked. */
export async function holdQuotaPlaces(
  tx: Queryable,
  enrolment: Enrolment,
  wanted: Quota[],
): Promise<boolean> {
  const own = await tx.select().from(quotaPlaces).where(eq(quotaPlaces.enrolmentId, enrolment.id));
  const further = wanted.filter(({ id }) => !own.some(({ quota }) => quota === id));
  if (further.length === 0) return true;
  const [row] = await tx.select().from(quotas).where(countsOf(enrolment)).for('no key update');
  const held = new Map(Object.entries(row!.held));
  if (further.some(({ id, places }) => (held.get(id) ?? 0) >= places)) return false;
  const ids = further.map(({ id }) => id);
  await tx.insert(quotaPlaces).values(ids.map((quota) => ({ enrolmentId: enrolment.id, quota })));
  await addToCounts(tx, enrolment, ids, 1);
  return true;
}

export async function freeQuotaPlaces(tx: Queryable, enrolment: Enrolment): Promise<void> {
  const freed = await tx.delete(quotaPlaces).where(eq(quotaPlaces.enrolmentId, enrolment.id)).returning();
  const ids = freed.map(({ quota }) => quota);
  await addToCounts(tx, enrolment, ids, -1);
}
