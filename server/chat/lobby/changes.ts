// The steps of a pass over the lobby that persuaders' chats and groups have in common.
import { eq, sql } from 'drizzle-orm';
import { holdsConversation } from '../../../shared/study/cast.ts';
import { fromNow } from '../../conversations/conversation.ts';
import { type Format, formatOf, groupFormatAt, type NextTurn } from '../../conversations/format.ts';
import { type Holder, readSnapshot, type Snapshot, withId } from '../../conversations/snapshot.ts';
import { anyOf } from '../../db/batch.ts';
import type { Queryable } from '../../db/connect.ts';
import { conversations, type ConversationState, type SeatOutcome, seats } from '../../db/schema/chat.ts';
import { events } from '../../db/schema/enrolments.ts';
import { instanceAt, type Run } from '../../runs/run.ts';

/** One pass over a run's lobby, in one transaction. */
export interface Pass {
  tx: Queryable;
  run: Run;
  /** Whose page has changed. */
  changed: Set<number>;
  /** Who has waited in vain, or lost their group. They end with pay once the pass has committed. */
  unmatched: Set<number>;
}

export interface ConversationRow {
  id: number;
  arm: string | null;
  step: string;
  round: number;
}

export interface Held extends Format {
  snapshot: Snapshot;
  /** Where it is held. At a lobby step, the format is that of the chat to come. */
  at: Pick<ConversationRow, 'step' | 'round'>;
}

export function formatAt(run: Run, row: ConversationRow): Format {
  const { step } = instanceAt(run, row);
  const format = holdsConversation(step) ? formatOf(run, row.arm, step) : groupFormatAt(run, row.arm, step);
  if (!format) throw new Error(`Step ${step.id} of run ${run.id} has no conversation.`);
  return format;
}

/**
 * Locks a conversation and reads it, unless it is being written: the next pass then sees to it.
 * A turn's statement locks many conversations in no set order, so waiting for one could deadlock.
 */
export async function hold({ tx, run }: Pass, row: ConversationRow): Promise<Held | undefined> {
  const locked = await tx
    .select({ id: conversations.id })
    .from(conversations)
    .where(eq(conversations.id, row.id))
    .for('no key update', { skipLocked: true });
  const snapshot = locked.length > 0 ? await readSnapshot(tx, withId(row.id)) : undefined;
  return snapshot && { ...formatAt(run, row), snapshot, at: { step: row.step, round: row.round } };
}

/** Creates a group's conversation at the step where `first` waits, unless that group has met there already. */
export async function openMeeting(
  pass: Pass,
  first: ConversationRow & { pool: string | null },
  groupId?: number,
): Promise<Held | undefined> {
  const { id: enrolmentId, step, round, pool } = first;
  const [created] = await pass.tx
    .insert(conversations)
    .values({ enrolmentId, step, round, pool, groupId, human: false, state: 'lobby' })
    .onConflictDoNothing()
    .returning({ id: conversations.id });
  return created && hold(pass, { ...first, id: created.id });
}

export function seatedIn({ holders }: Snapshot): Holder[] {
  return holders.filter(({ outcome }) => outcome === null);
}

export async function vacate(
  { tx, changed }: Pass,
  { snapshot }: Held,
  holders: Holder[],
  outcome: SeatOutcome,
  standIn = false,
): Promise<void> {
  if (holders.length === 0) return;
  const left = { outcome, standIn, toSeq: snapshot.messages.length };
  await tx
    .update(seats)
    .set({ ...left, leftAt: sql`now()` })
    .where(sql`${seats.id} = ${anyOf(holders.map(({ id }) => id))}`);
  for (const holder of holders) {
    Object.assign(holder, left);
    changed.add(holder.enrolmentId);
  }
}

/** Moves people from the lobby into these seats. */
export async function takeSeats(
  { tx }: Pass,
  { snapshot }: Held,
  people: Iterable<[seat: string, person: { id: number }]>,
): Promise<void> {
  const fromSeq = snapshot.messages.length + 1;
  const taken = Array.from(people, ([seat, { id }]) => ({ seat, enrolmentId: id, fromSeq }));
  const rows = await tx
    .insert(seats)
    .values(taken.map((row) => ({ conversationId: snapshot.id, ...row })))
    .returning({ id: seats.id, seat: seats.seat, enrolmentId: seats.enrolmentId });
  await tx.execute(
    sql`delete from lobby where enrolment_id = ${anyOf(taken.map(({ enrolmentId }) => enrolmentId))}`,
  );
  for (const row of rows)
    snapshot.holders.push({ fromSeq, position: 0, toSeq: null, outcome: null, standIn: false, ...row });
}

/** Those whom a change concerns: the only participant, or a group's members. */
export function participantsOf({ snapshot, isGroup }: Held): number[] {
  return isGroup ? seatedIn(snapshot).map(({ enrolmentId }) => enrolmentId) : [snapshot.enrolmentId];
}

export async function note(
  { tx }: Pass,
  held: Held,
  type: 'paired' | 'partner-left',
  people = participantsOf(held),
): Promise<void> {
  const at = { type, ...held.at };
  if (people.length > 0)
    await tx.insert(events).values(people.map((enrolmentId) => ({ ...at, enrolmentId })));
}

export interface Change extends Omit<NextTurn, 'state'> {
  state: ConversationState;
  /** With the state `lobby`. */
  waitMinutes?: number;
}

/** Stores what the pass has made of a conversation, and has everyone's page drawn again. */
export async function store({ tx, changed }: Pass, held: Held, change: Change): Promise<void> {
  const { snapshot, isGroup } = held;
  const { turn, due, seconds, waitMinutes } = change;
  // A reply that is under way keeps its lease, and one that has failed waits to be tried again.
  const goesOn = change.state === 'owed' && ['owed', 'failed'].includes(snapshot.state);
  const members = seatedIn(snapshot).map(({ enrolmentId }) => enrolmentId);
  const needsAnother = isGroup && !members.includes(snapshot.enrolmentId);
  await tx
    .update(conversations)
    .set({
      turn,
      due,
      version: snapshot.version + 1,
      updatedAt: sql`now()`,
      ...(seconds !== undefined && { dueAt: fromNow(seconds) }),
      ...(!goesOn && {
        state: change.state,
        attempt: snapshot.attempt + 1,
        deadline: fromNow(60 * (waitMinutes ?? 0)),
      }),
      ...(needsAnother && { enrolmentId: members[0] }),
    })
    .where(eq(conversations.id, snapshot.id));
  for (const id of [...members, ...participantsOf(held)]) changed.add(id);
}
