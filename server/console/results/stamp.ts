import { type SQL, sql } from 'drizzle-orm';
import type { Db } from '../../db/connect.ts';
import type { Run } from '../../runs/run.ts';

/** Postgres marks each version of a row with the transaction that wrote it, so any change alters this sum. */
const versionsOf = (table: string, where: SQL): SQL =>
  sql`(select sum(hashtextextended(xmin::text, 0)) from ${sql.identifier(table)} where ${where})`;

/**
 * A text that changes with any row that the run's analysis reads, whichever server or command changed it.
 * A message is only ever added or erased together with a change to its conversation.
 */
export async function stampOf(db: Db, { study, mode }: Run): Promise<string> {
  const ofStudy = sql`study = ${study.id} and mode = ${mode}`;
  const inRuns = sql`run_id in (select id from runs where ${ofStudy})`;
  const ofPeople = sql`enrolment_id in (select id from enrolments where ${inRuns})`;
  const parts = [
    sql`(select string_agg(seed || xmin::text, ' ' order by id) from runs where ${ofStudy})`,
    ...['enrolments', 'not_enrolled'].map((table) => versionsOf(table, inRuns)),
    ...['route_steps', 'answers', 'events', 'conversations', 'seats'].map((table) =>
      versionsOf(table, ofPeople),
    ),
  ];
  const { rows } = await db.execute<{ stamp: string }>(
    sql`select json_build_array(${sql.join(parts, sql`, `)})::text as stamp`,
  );
  return rows[0]!.stamp;
}
