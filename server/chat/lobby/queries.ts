// What a pass reads: a few queries, however many people wait.
import { sql } from 'drizzle-orm';
import type { Role } from '../../../shared/steps/kind.ts';
import { groupIdOf } from '../../conversations/conversation.ts';
import { IS_PRESENT } from '../../conversations/seats.ts';
import type { ConversationRow, Pass } from './changes.ts';

/** A page sends what was written as its countdown ends, and that must have time to arrive. */
const GRACE_SECONDS = 3;

export interface Trouble extends ConversationRow {
  /** Those who hold a seat in it, and have left the step or the study. */
  gone: number[];
  /** People's time has run out. */
  isOverdue: boolean;
}

/** The conversations in which a seat or a clock needs seeing to. Clocks count only where `withClocks` is set. */
export async function troubled({ tx, run }: Pass, withClocks: boolean): Promise<Trouble[]> {
  const isOverdue = sql`(${withClocks} and c.state in ('idle', 'owed', 'failed')
    and c.due_at < now() - make_interval(secs => ${GRACE_SECONDS})) is true`;
  const { rows } = await tx.execute<Pick<Trouble, keyof Trouble>>(sql`
    with seated as (
      select c.id, e.id as person, c.state = 'closed' or c.due = '{}' as is_over,
        e.ending is not null or (c.pool is not null and (e.step, e.round) <> (c.step, c.round)) as is_gone
      from seats s join enrolments e on e.id = s.enrolment_id join conversations c on c.id = s.conversation_id
      where s.left_at is null and e.run_id = ${run.id}
    ), wanted as (
      select id from seated where is_over or is_gone
      union
      select c.id from enrolments e join conversations c on c.enrolment_id = e.id
      where e.run_id = ${run.id} and e.ending is null and (${isOverdue}
        or c.human and c.state = 'idle' and 'persona' = any(c.due) and c.id not in (select id from seated))
    )
    select c.id::float8, e.arm, c.step, c.round, ${isOverdue} as "isOverdue",
      array(select person::float8 from seated where seated.id = c.id and is_gone) as gone
    from wanted join conversations c using (id) join enrolments e on e.id = c.enrolment_id`);
  return rows;
}

/** A conversation that waits for someone to take a seat. */
export interface Vacancy extends ConversationRow {
  enrolmentId: number;
  pool: string | null;
  isOverdue: boolean;
}

export async function vacancies({ tx, run }: Pass): Promise<Vacancy[]> {
  const { rows } = await tx.execute<Pick<Vacancy, keyof Vacancy>>(sql`
    select c.id::float8, e.id::float8 as "enrolmentId", e.arm, c.step, c.round, pool, deadline < now() as "isOverdue"
    from enrolments e join conversations c on c.enrolment_id = e.id
    where e.run_id = ${run.id} and e.ending is null and c.state = 'lobby' order by deadline`);
  return rows;
}

export interface Waiter extends ConversationRow {
  /** Their enrolment. */
  id: number;
  role: Role;
  pool: string | null;
  seats: string[] | null;
  lastMeeting: number | null;
  isPresent: boolean;
  minutes: number;
  /** For a persuader. */
  chatsHeld: number;
}

/** Those in the lobby, longest wait first. */
export async function waiters({ tx, run }: Pass, only?: 'for groups'): Promise<Waiter[]> {
  // A page can report that it is waiting just after its person was seated or moved on.
  // Whoever is leaving holds their row.
  const { rows } = await tx.execute<Pick<Waiter, keyof Waiter>>(sql`
    with waiting as (
      select e.id, e.role, e.arm, e.step, e.round, lobby.pool, lobby.seats, lobby.last_meeting,
        ${IS_PRESENT} as present, lobby.created_at
      from lobby join enrolments e on e.id = lobby.enrolment_id
      where e.run_id = ${run.id} and e.ending is null and (${!only} or lobby.pool is not null)
      for update of lobby skip locked
    ), sat as (
      select w.id, count(*) filter (where outcome = 'finished')::int as held,
        bool_or(outcome is null or (c.pool is not null and (c.step, c.round) = (w.step, w.round))) as is_seated
      from waiting w join seats s on s.enrolment_id = w.id join conversations c on c.id = s.conversation_id group by 1
    ), judged as (
      select *, (is_seated or not starts_with(pool, step || ' ' || round || ' ')) is true as is_stale
      from waiting left join sat using (id)
    ), stale as (
      delete from lobby where enrolment_id = any(array(select id from judged where is_stale))
    )
    select id::float8, role, arm, step, round, pool, seats, present as "isPresent", coalesce(held, 0) as "chatsHeld",
      last_meeting::float8 as "lastMeeting", extract(epoch from now() - created_at)::float8 / 60 as minutes
    from judged where not is_stale order by created_at`);
  return rows;
}

/** Whoever held a seat last at a group's meeting. */
export interface LastHolder {
  meeting: number;
  groupId: number;
  seat: string;
  enrolmentId: number;
  /** They still belong to the group, and have not left the study. */
  mayCome: boolean;
}

export async function lastHolders({ tx, run }: Pass, meetings: number[]): Promise<LastHolder[]> {
  const { rows } = await tx.execute<Pick<LastHolder, keyof LastHolder>>(sql`
    select distinct on (conversation_id, seat) conversation_id::float8 as meeting, ${groupIdOf} as "groupId", seat,
      e.id::float8 as "enrolmentId",
      coalesce(outcome, 'finished') = 'finished' and coalesce(ending, 'completed') = 'completed' and erased_at is null
        and not exists (
          select from enrolments since where (since.person_id, since.study, since.wave) = (e.person_id, e.study, ${run.wave})
            and since.ending is not null) as "mayCome"
    from seats s join conversations on conversations.id = conversation_id join enrolments e on e.id = s.enrolment_id
    where conversation_id = any(${sql.param(meetings)}) order by conversation_id, seat, s.id desc`);
  return rows;
}
