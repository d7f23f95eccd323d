import { and, asc, eq, isNotNull, type SQL, sql } from 'drizzle-orm';
import type { Queryable } from '../db/connect.ts';
import { conversations, lobby, messages, seats } from '../db/schema/chat.ts';

/** Browsers in a lobby report every two seconds. Whoever has missed three reports is taken to be away. */
export const IS_PRESENT: SQL<boolean> = sql`lobby.seen_at > now() - interval '7 seconds'`;

export interface PersuaderRecord {
  /** The chats that count: those that were seen through, and the one under way. */
  held: number;
  current?: { id: number; conversationId: number; partnerId: number; step: string; round: number };
  /** They let their time run out in their last chat. */
  missedLast: boolean;
}

export async function recordOf(db: Queryable, persuaderId: number): Promise<PersuaderRecord> {
  const { enrolmentId: partnerId, step, round } = conversations;
  const { id, conversationId, outcome } = seats;
  const rows = await db
    .select({ id, conversationId, outcome, partnerId, step, round })
    .from(seats)
    .innerJoin(conversations, eq(conversations.id, conversationId))
    .where(eq(seats.enrolmentId, persuaderId))
    .orderBy(asc(id));
  return {
    held: rows.filter((row) => row.outcome === null || row.outcome === 'finished').length,
    current: rows.find((row) => row.outcome === null),
    missedLast: rows.at(-1)?.outcome === 'missed',
  };
}

/** Whether a persuader's message is stored already, in any chat that they have been in. */
export async function hasSent(db: Queryable, persuaderId: number, senderId: string): Promise<boolean> {
  const found = await db
    .select({ seq: messages.seq })
    .from(seats)
    .innerJoin(messages, eq(messages.conversationId, seats.conversationId))
    .where(
      and(eq(seats.enrolmentId, persuaderId), eq(messages.seat, seats.seat), eq(messages.senderId, senderId)),
    );
  return found.length > 0;
}

export async function isInLobby(db: Queryable, enrolmentId: number, only?: 'for a group'): Promise<boolean> {
  return (await db.$count(lobby, and(eq(lobby.enrolmentId, enrolmentId), only && isNotNull(lobby.pool)))) > 0;
}

/** Whom someone may meet, and in which seats. */
export interface PlaceInLobby {
  pool: string;
  seats: string[];
  /** Set where they wait for the group that they belong to. */
  lastMeeting?: number;
}

/** Says that this person is still waiting. Returns true if they have just come, or come back. */
export async function waitInLobby(
  db: Queryable,
  enrolmentId: number,
  forGroup?: PlaceInLobby,
): Promise<boolean> {
  const pool = forGroup?.pool ?? null;
  const { rows } = await db.execute<{ arrived: boolean }>(sql`
    with before as (select from lobby where enrolment_id = ${enrolmentId} and ${IS_PRESENT})
    insert into lobby (enrolment_id, pool, seats, last_meeting)
    values (${enrolmentId}, ${pool}, ${sql.param(forGroup?.seats ?? null)}, ${forGroup?.lastMeeting ?? null})
    on conflict (enrolment_id) do update set seen_at = now(), pool = excluded.pool, seats = excluded.seats,
      last_meeting = excluded.last_meeting,
      created_at = case when lobby.pool is distinct from excluded.pool then now() else lobby.created_at end
    returning not exists (select from before) as arrived`);
  return rows[0]!.arrived;
}

export async function leaveLobby(db: Queryable, enrolmentId: number): Promise<void> {
  await db.delete(lobby).where(eq(lobby.enrolmentId, enrolmentId));
}

/** For a query on `conversations`: the recruiters' ids of everyone who took part in it. */
export const recruiterIds: SQL<string[]> = sql`array(
  select p.external_id from enrolments held join people p on p.id = held.person_id
  where p.external_id is not null and held.id = any(
    array(select s.enrolment_id from seats s where s.conversation_id = conversations.id) || conversations.enrolment_id))`;

/** For a query on `messages`: whether a participant wrote it, or the study's side, which a human persuader is on. */
export const sideOfMessage: SQL<'participant' | 'persona'> =
  sql`case when messages.author is null or messages.seat = 'persona' then 'persona' else 'participant' end`;
