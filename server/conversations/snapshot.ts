import { type SQL, sql } from 'drizzle-orm';
import type { Queryable } from '../db/connect.ts';
import type { ConversationState, SeatOutcome } from '../db/schema/chat.ts';
import type { Turn } from './turn-policies.ts';

export interface Message {
  seq: number;
  seat: string;
  turn: number;
  /** The enrolment of the person who wrote it. */
  author: number | null;
  senderId: string | null;
  text: string | null;
}

/** One row of `seats`. */
export interface Holder {
  id: number;
  seat: string;
  enrolmentId: number;
  /** Where they are in their own study. */
  position: number;
  fromSeq: number;
  /** These two are null while they hold the seat. */
  toSeq: number | null;
  outcome: SeatOutcome | null;
  standIn: boolean;
}

/** A conversation at one moment. It holds what was shown, and no reasoning. */
export interface Snapshot extends Turn {
  id: number;
  enrolmentId: number;
  version: number;
  attempt: number;
  state: ConversationState;
  /** By this server's clock, in milliseconds since 1970. */
  dueAt: number | null;
  delayed: boolean;
  actionToken: string | null;
  holders: Holder[];
  messages: Message[];
}

export type SnapshotRow = Omit<Snapshot, 'dueAt' | 'holders' | 'messages'> & {
  leftMs: number | null;
  holders: Holder[] | null;
  messages: Message[] | null;
};

/** What to select of the conversation `c`, for `snapshotFrom`. Its first `known` messages are left out. */
export function snapshotColumns(known = 0): SQL {
  return sql`
    id::float8, enrolment_id::float8 as "enrolmentId", version, attempt, state, turn, due,
      action_token as "actionToken", 1000 * extract(epoch from due_at - now())::float8 as "leftMs",
      (state = 'owed' and delayed_at > updated_at) is true as delayed,
      case when human or pool is not null then (
        select json_agg(json_build_object('id', s.id, 'seat', seat, 'enrolmentId', s.enrolment_id,
          'position', position, 'fromSeq', from_seq, 'toSeq', to_seq, 'outcome', outcome, 'standIn', stand_in)
          order by s.id)
        from seats s join enrolments e on e.id = s.enrolment_id where conversation_id = c.id
      ) end as holders, (
        select json_agg(json_build_object('seq', seq, 'seat', seat, 'turn', m.turn, 'author', author,
          'senderId', sender_id, 'text', text) order by seq)
        from messages m where conversation_id = c.id and seq > ${known}
      ) as messages`;
}

export function snapshotFrom(
  { leftMs, holders, messages, ...row }: SnapshotRow,
  known: Message[] = [],
): Snapshot {
  return {
    dueAt: leftMs === null ? null : Date.now() + leftMs,
    ...row,
    holders: holders ?? [],
    messages: [...known, ...(messages ?? [])],
  };
}

/** Reads the conversation `c` that meets a condition. Of its messages, the `known` ones are not read again. */
export async function readSnapshot(
  db: Queryable,
  where: SQL,
  known: Message[] = [],
): Promise<Snapshot | undefined> {
  const { rows } = await db.execute<Pick<SnapshotRow, keyof SnapshotRow>>(
    sql`select ${snapshotColumns(known.length)} from conversations c where ${where}`,
  );
  return rows[0] && snapshotFrom(rows[0], known);
}

export function withId(id: number): SQL {
  return sql`c.id = ${id}`;
}
