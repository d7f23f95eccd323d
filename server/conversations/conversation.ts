import { type SQL, sql } from 'drizzle-orm';
import type { StepInstance } from '../../shared/study/itinerary.ts';
import { anyOf, batchedPerDb, rowForEach } from '../db/batch.ts';
import type { Queryable } from '../db/connect.ts';
import type { Enrolment } from '../db/schema/enrolments.ts';
import type { Run } from '../runs/run.ts';
import { type Format, formatOf, nextTurn, soleSeatOf, tableOf } from './format.ts';
import {
  type Message,
  readSnapshot,
  type Snapshot,
  snapshotColumns,
  snapshotFrom,
  type SnapshotRow,
} from './snapshot.ts';

export function fromNow(seconds: number | null | SQL): SQL {
  return sql`now() + make_interval(secs => ${seconds})`;
}

/** What exports, reports and the judge call a group. */
export function groupName(groupId: number): string {
  return `group-${groupId}`;
}

/** For a query on `conversations`: the id of its group, which is the same at each of the group's meetings. */
export const groupIdOf: SQL<number | null> =
  sql`case when conversations.pool is not null then coalesce(conversations.group_id, conversations.id)::float8 end`;

/** Stands for each of a person's enrolments in a study, after `=`. */
export function inAnyWave({ personId, study }: Enrolment): SQL {
  return sql`any(array(select id from enrolments where person_id = ${personId} and study = ${study}))`;
}

/** For a query on `conversations c`: those in which this enrolment is a participant, alone or in a group. */
export function heldBy(enrolmentId: number | SQL): SQL {
  // As an array it is worked out once. As a join, on tables that have just grown, it can be for every row.
  return sql`c.id = any(array(
    select id from conversations where enrolment_id = ${enrolmentId} and pool is null
    union all select conversation_id from seats
    where seats.enrolment_id = ${enrolmentId} and outcome is distinct from 'absent'
      and (select pool from conversations where id = conversation_id) is not null))`;
}

/** Names a lone participant's conversation. People change pages in crowds, so each statement here takes many. */
interface Key {
  enrolment: number;
  step: string;
  round: number;
}

function keyOf(enrolment: number, { step, round }: StepInstance): Key {
  return { enrolment, step: step.id, round };
}

function enrolmentsOf(keys: Key[]): SQL {
  return anyOf(keys.map(({ enrolment }) => enrolment));
}

/** Each key's `index`, with the `conversation` that it names. */
function named(keys: Key[], json: string): SQL {
  return sql`(
    select index, c.id as conversation
    from json_to_recordset(${json}) as asked (index int, enrolment bigint, step text, round int)
      join conversations c using (step, round)
    where c.enrolment_id = ${enrolmentsOf(keys)} and c.enrolment_id = enrolment
  ) named`;
}

const readRow = batchedPerDb((db, keys: Key[]) =>
  rowForEach<SnapshotRow>(
    db,
    keys,
    (json) => sql`
    select index, ${snapshotColumns()} from ${named(keys, json)} join conversations c on c.id = conversation
    where c.enrolment_id = ${enrolmentsOf(keys)}`,
  ),
);

export async function findConversation(
  db: Queryable,
  enrolmentId: number,
  instance: StepInstance,
  { isGroup }: Format,
): Promise<Snapshot | undefined> {
  const key = keyOf(enrolmentId, instance);
  if (isGroup)
    return readSnapshot(db, sql`${heldBy(enrolmentId)} and c.step = ${key.step} and c.round = ${key.round}`);
  const row = await readRow(db, key);
  return row && snapshotFrom(row);
}

interface NewConversation extends Key, Pick<Snapshot, 'state' | 'turn' | 'due'> {
  human: boolean;
  dueSeconds: number | null;
  deadlineSeconds: number;
  hasAction: boolean;
  seat: string;
  opening: string | undefined;
}

// The lock keeps an ending or an erasure from passing between the check and the insert.
const insertConversation = batchedPerDb((db, wanted: NewConversation[]) =>
  rowForEach<Pick<Snapshot, 'id' | 'actionToken'>>(
    db,
    wanted,
    (json) => sql`
    with asked as (
      select distinct on (enrolment, step, round) enrolment as enrolment_id, *
      from json_to_recordset(${json}) as asked (index int, enrolment bigint, step text, round int, state text, turn int,
        due text[], human bool, "dueSeconds" float8, "deadlineSeconds" float8, "hasAction" bool, seat text, opening text)
      order by enrolment, step, round, index
    ), present as (
      select asked.* from asked join enrolments e on e.id = enrolment
      where e.id = ${enrolmentsOf(wanted)} and ending is null and not exists (
        select from answers a where a.enrolment_id = ${enrolmentsOf(wanted)}
          and (a.enrolment_id, a.step, a.round) = (enrolment, asked.step, asked.round))
      order by e.id for share of e
    ), opened as (
      insert into conversations (enrolment_id, step, round, human, state, turn, due, due_at, deadline, last_seq, action_token)
      select enrolment, step, round, human, state, turn, due, ${fromNow(sql`"dueSeconds"`)},
        ${fromNow(sql`"deadlineSeconds"`)}, (opening is not null)::int, case when "hasAction" then gen_random_uuid() end
      from present
      on conflict (enrolment_id, step, round) do nothing
      returning id, enrolment_id, step, round, action_token
    ), said as (
      insert into messages (conversation_id, seq, seat, turn, author, text)
      select id, 1, seat, 0, enrolment, opening from opened join asked using (enrolment_id, step, round)
      where opening is not null
    )
    select index, id::float8, action_token as "actionToken" from opened join asked using (enrolment_id, step, round)`,
  ),
);

/**
 * Creates a lone participant's conversation unless it exists. `opening` is a first message in their name.
 * A persona's first message is owed under a lease that has run out already, so whoever claims it first writes it.
 */
export async function openConversation(
  db: Queryable,
  enrolmentId: number,
  instance: StepInstance,
  format: Format,
  opening?: string,
): Promise<Snapshot | undefined> {
  const { step, policy, persuader } = format;
  const seat = soleSeatOf(format);
  const table = tableOf(format);
  const first = opening
    ? policy.after({ turn: 0, due: [seat] }, { seat, wrote: true }, table)
    : policy.first(table);
  const { turn, due, ...next } = nextTurn(format, table, first);
  const messages: Message[] = opening
    ? [{ seq: 1, seat, turn: 0, author: enrolmentId, senderId: null, text: opening }]
    : [];
  const state = persuader ? 'lobby' : next.state;
  const seconds = persuader ? null : (next.seconds ?? null);
  const opened = await insertConversation(db, {
    state,
    ...keyOf(enrolmentId, instance),
    turn,
    due,
    human: persuader !== undefined,
    dueSeconds: seconds,
    deadlineSeconds: persuader ? persuader.waitMinutes * 60 : 0,
    hasAction: 'action' in step && step.action !== undefined,
    seat,
    opening: messages[0]?.text ?? undefined,
  });
  if (!opened) return findConversation(db, enrolmentId, instance, format);
  return {
    enrolmentId,
    ...opened,
    version: 0,
    attempt: 0,
    state,
    turn,
    due,
    dueAt: seconds === null ? null : Date.now() + 1000 * seconds,
    delayed: false,
    holders: [],
    messages,
  };
}

interface Closed {
  turns: number;
  isOver: boolean;
}

const close = batchedPerDb((tx, keys: Key[]) =>
  rowForEach<Closed>(
    tx,
    keys,
    (json) => sql`
    update conversations c set state = 'closed', deadline = null, due_at = null
    from ${named(keys, json)} where c.enrolment_id = ${enrolmentsOf(keys)} and c.id = conversation
    returning index, due = '{}' as "isOver", (
      select count(*)::int from messages m where conversation_id = c.id and author = c.enrolment_id and m.turn > 0
    ) as turns`,
  ),
);

/** Closes a lone participant's conversation. The caller's transaction may yet undo that. */
export async function closeConversation(
  tx: Queryable,
  enrolmentId: number,
  instance: StepInstance,
): Promise<Closed> {
  return (await close(tx, keyOf(enrolmentId, instance))) ?? { turns: 0, isOver: false };
}

/**
 * The conversations that a chat step continues, from the first, in whichever wave they were held.
 * A round that was broken off was never shown, and is left out.
 */
export async function earlierConversations(
  db: Queryable,
  run: Run,
  enrolment: Enrolment,
  { step, round }: StepInstance,
): Promise<Snapshot[]> {
  const placed = step.kind === 'chat' ? run.steps.get(step.continues ?? '') : undefined;
  if (placed?.step.kind !== 'chat') return [];
  const earlier = { ...placed, round: placed.repeat ? round : 0 };
  const snapshot = await readSnapshot(
    db,
    sql`c.step = ${earlier.step.id} and c.round = ${earlier.round} and ${heldBy(inAnyWave(enrolment))}`,
  );
  const before = await earlierConversations(db, run, enrolment, earlier);
  if (!snapshot) return before;
  const { policy } = formatOf(run, enrolment.arm, placed.step);
  const messages = snapshot.messages.filter(({ turn }) => policy.isReleased(turn, snapshot));
  return [...before, { ...snapshot, messages }];
}
