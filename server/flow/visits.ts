import { sql } from 'drizzle-orm';
import type { StepInstance } from '../../shared/study/itinerary.ts';
import type { Queryable } from '../db/connect.ts';
import type { Draw } from '../db/schema/enrolments.ts';
import type { Run } from '../runs/run.ts';
import type { StepRecord } from './steps/behaviour.ts';

/** One row of a person's route, with what they left behind there. */
export interface Visit extends StepRecord<unknown> {
  instance: StepInstance;
  /** The step was not shown, so what it measures was not asked. */
  skipped: boolean;
  /** Its countdown ran out. */
  timedOut: boolean;
  startedAt?: Date;
  answeredAt?: Date;
}

type Row = Pick<Visit, 'skipped' | 'timedOut'> & {
  enrolment: string;
  step: string;
  round: number;
  draw: Draw | null;
  started: string | null;
  ended: string | null;
  answer: unknown;
  events: Visit['events'] | null;
  chat: Visit['chat'] | null;
};

/** Each participant's part in each conversation. An erased or absent member of a group has none. */
const PARTS = sql`
  select id, enrolment_id, step, round, pool, group_id, due, null as seat, null as outcome, 0 as others_left,
    false as had_stand_in
  from conversations where pool is null
  union all
  select c.id, own.enrolment_id, c.step, c.round, pool, group_id, due, own.seat, own.outcome, others.*
  from seats own join conversations c on c.id = own.conversation_id join enrolments e on e.id = own.enrolment_id,
    lateral (
      select count(*) filter (where outcome <> 'finished'), coalesce(bool_or(stand_in), false)
      from seats where conversation_id = c.id and id <> own.id) others
  where pool is not null and e.erased_at is null and own.outcome is distinct from 'absent'`;

/** The routes of some enrolments, by their id. A step that an edit between waves removed is left out. */
export async function loadVisits(
  db: Queryable,
  run: Run,
  enrolmentIds: number[],
  steps?: string[],
): Promise<Map<number, Visit[]>> {
  const wanted = sql`enrolment_id = any(${sql.param(enrolmentIds)}) and ${steps ? sql`step = any(${sql.param(steps)})` : true}`;
  // The planner expects no rows of a new study's steps. In a join, it would read everyone's answers for each row.
  const { rows } = await db.execute<Row>(sql`
    select enrolment_id as enrolment, step, round, draw, skipped, started_at as started, ended_at as ended,
      timed_out as "timedOut", events, chat,
      (select value from answers a
        where (a.enrolment_id, a.step, a.round) = (route.enrolment_id, route.step, route.round)) as answer
    from (select * from route_steps where ${wanted}) route
      left join (
        select enrolment_id, step, round, json_agg(json_build_object('type', type, 'turn', turn) order by id) as events
        from events where ${wanted} group by 1, 2, 3
      ) happened using (enrolment_id, step, round)
      left join (
        select part.enrolment_id, step, round, json_build_object(
          'turns', turns, 'lastReplyTurn', last_reply_turn, 'targetTurns', coalesce(target_turns, '{}'),
          'sawTheEnd', case when pool is null then due = '{}' else coalesce(outcome, 'finished') = 'finished' end,
          'seat', coalesce(part.seat, said.seat), 'group', case when pool is not null then coalesce(group_id, id) end,
          'othersLeft', others_left, 'hadStandIn', had_stand_in) as chat
        from (${PARTS}) part, lateral (
          select count(*) filter (where author = part.enrolment_id and turn > 0) as turns,
            min(seat) filter (where author = part.enrolment_id) as seat,
            coalesce(max(turn) filter (where author is null), -1) as last_reply_turn,
            array_agg(turn order by seq) filter (where 'target' = any(flags)) as target_turns
          from messages where conversation_id = part.id
        ) said
        where ${wanted}
      ) chatted using (enrolment_id, step, round)
    order by enrolment_id, position`);

  const visits = new Map(enrolmentIds.map((id) => [id, [] as Visit[]]));
  for (const row of rows) {
    const placed = run.steps.get(row.step);
    if (!placed) continue;
    visits.get(Number(row.enrolment))!.push({
      instance: { round: row.round, ...placed },
      item: row.draw?.item ?? null,
      skipped: row.skipped,
      timedOut: row.timedOut,
      startedAt: row.started === null ? undefined : new Date(row.started),
      answeredAt: row.ended === null ? undefined : new Date(row.ended),
      answer: row.answer ?? undefined,
      events: row.events ?? [],
      chat: row.chat ?? undefined,
    });
  }
  return visits;
}
