import { sql } from 'drizzle-orm';
import { expect, test } from 'vitest';
import { addChats } from '../testing/export/bulk.ts';
import { useLab } from '../testing/lab.ts';
import { loadVisits } from './visits.ts';

const lab = useLab();

async function runAnsweredAt(step, people) {
  const { run } = await lab.launch();
  await addChats(lab.server.database.pool, run, people, 0);
  const rows = await lab.rows(
    `with moved as (
      update route_steps set step = $2 where enrolment_id in (select id from enrolments where run_id = $1)
      returning enrolment_id)
    insert into answers select enrolment_id, $2, 0, to_jsonb(enrolment_id) from moved returning enrolment_id`,
    run.id,
    step,
  );
  return { run, ids: rows.map((row) => Number(row.enrolment_id)) };
}

test("each answer is read once, also at a step that the planner's statistics do not know", async () => {
  await runAnsweredAt('chat', 5000);
  await lab.rows('analyze');
  const { run, ids } = await runAnsweredAt('debrief', 100);
  await lab.db.transaction(async (tx) => {
    const counted = sql`
      select (seq_tup_read + idx_tup_fetch)::int as read from pg_stat_xact_user_tables where relname = 'answers'`;
    const answersRead = async () => (await tx.execute(counted)).rows[0].read;
    const before = await answersRead();
    const visits = await loadVisits(tx, run, ids, ['debrief']);
    expect(ids.map((id) => visits.get(id)[0].answer)).toEqual(ids);
    expect((await answersRead()) - before).toBeLessThan(2 * ids.length);
  });
});
