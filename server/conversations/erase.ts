import { sql } from 'drizzle-orm';
import type { Queryable } from '../db/connect.ts';

/**
 * Erases what some enrolments said. Their own conversations go whole, with their reasoning, calls and judgements.
 * Those that are also other people's keep their shape and the others' words.
 */
export async function eraseConversations(tx: Queryable, enrolmentIds: number[]): Promise<void> {
  const ids = sql`any(${sql.param(enrolmentIds)})`;
  // A group's models read its earlier meetings, so their later notes can quote someone who was not there.
  const shared = sql`any(array(
    with sat as (select conversation_id as id from seats where enrolment_id = ${ids})
    select id from sat union select id from conversations where group_id in (select id from sat)))`;
  // The new version makes every server read the messages again, so that no model is sent the erased words.
  await tx.execute(sql`
    update conversations c set version = version + 1, enrolment_id = coalesce(case when c.enrolment_id = ${ids} then (
      select s.enrolment_id from seats s join enrolments e on e.id = s.enrolment_id
      where conversation_id = c.id and pool is not null and erased_at is null and outcome is distinct from 'absent'
      order by left_at desc, s.id limit 1) end, c.enrolment_id)
    where id = ${shared}`);
  await tx.execute(sql`delete from conversations where enrolment_id = ${ids}`);
  await tx.execute(
    sql`update messages set text = null, typing = null where conversation_id = ${shared} and author = ${ids}`,
  );
  // Models' notes quote people, and a judge's scores rest on what they wrote.
  await tx.execute(sql`delete from reasoning where conversation_id = ${shared}`);
  await tx.execute(sql`delete from kept_outputs where conversation_id = ${shared}`);
}
