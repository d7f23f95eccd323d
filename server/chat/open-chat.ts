import { holdsConversation } from '../../shared/study/cast.ts';
import { earlierConversations, findConversation } from '../conversations/conversation.ts';
import { type Format, formatOf, isShared, soleSeatOf } from '../conversations/format.ts';
import { holdingOf, type Reader } from '../conversations/progress.ts';
import { recordOf } from '../conversations/seats.ts';
import { type Message, readSnapshot, type Snapshot, withId } from '../conversations/snapshot.ts';
import type { TurnResult } from '../conversations/store.ts';
import { targetMarkdown, targetUrl } from '../conversations/target.ts';
import type { Db } from '../db/connect.ts';
import type { Enrolment } from '../db/schema/enrolments.ts';
import { contextAt, loadContext } from '../flow/context.ts';
import type { StepContext } from '../flow/steps/behaviour.ts';
import { instanceAt, type Run } from '../runs/run.ts';

/** Someone in a conversation, and where they are in their own study. */
export interface Member extends Reader {
  position: number;
}

/** A conversation with all that a turn needs, so that one person's turn with one model reads nothing. */
export interface OpenChat extends Format {
  run: Run;
  /** That of its participant, or of one member of its group. */
  context: StepContext;
  participant: Omit<Member, 'seat'>;
  target?: string;
  /** The conversations that it continues. */
  history: Snapshot[];
  /** The latest that this server knows. A write that was worked out from an older one is refused. */
  snapshot: Snapshot;
  /** The ids that people gave its messages, so that a new one is told from a repeat without a search. */
  senderIds: Set<string | null>;
  /** For a model's message: what it wrote and noted, which only that model reads again. */
  ownWords: WeakMap<Message, { original?: string | null; prompted?: string | null }>;
}

/** A conversation as one person has it open. */
export interface Sitting {
  chat: OpenChat;
  member: Member;
  /** As it was when last read. */
  enrolment: Enrolment;
}

async function chatIn(context: StepContext): Promise<OpenChat | undefined> {
  const { db, run, enrolment, instance } = context;
  const { step } = instance;
  if (!holdsConversation(step)) return undefined;
  const format = formatOf(run, enrolment.arm, step);
  const snapshot = await findConversation(db, enrolment.id, instance, format);
  if (!snapshot) return undefined;
  const token = snapshot.actionToken;
  return {
    run,
    context,
    ...format,
    participant: { enrolmentId: enrolment.id, position: enrolment.position },
    target:
      step.kind === 'chat' && step.action && token
        ? targetMarkdown(step.action, targetUrl(enrolment.origin, token, step))
        : undefined,
    history: await earlierConversations(db, run, enrolment, instance),
    snapshot,
    senderIds: new Set(snapshot.messages.map(({ senderId }) => senderId)),
    ownWords: new WeakMap(),
  };
}

export async function loadChat(
  db: Db,
  run: Run,
  at: { enrolmentId: number; step: string; round: number },
): Promise<OpenChat | undefined> {
  return chatIn(await loadContext(db, run, at.enrolmentId, at));
}

async function chatOf(db: Db, run: Run, enrolment: Enrolment): Promise<OpenChat | undefined> {
  if (enrolment.role === 'participant') {
    const instance = instanceAt(run, enrolment);
    return holdsConversation(instance.step)
      ? chatIn(await contextAt(db, run, enrolment, instance))
      : undefined;
  }
  const { current } = await recordOf(db, enrolment.id);
  return current && loadChat(db, run, { ...current, enrolmentId: current.partnerId });
}

/** The conversation that this person is in now, as participant or as persuader. */
export async function currentSitting(db: Db, run: Run, enrolment: Enrolment): Promise<Sitting | undefined> {
  const chat = enrolment.ending || !enrolment.stepStartedAt ? undefined : await chatOf(db, run, enrolment);
  if (!chat) return undefined;
  const { id: enrolmentId, position } = enrolment;
  const seat = holdingOf(chat.snapshot, { enrolmentId })?.seat ?? soleSeatOf(chat);
  return { chat, enrolment, member: { enrolmentId, position, seat } };
}

function remember(chat: OpenChat, snapshot: Snapshot): Snapshot {
  for (const { senderId } of snapshot.messages.slice(chat.snapshot.messages.length))
    chat.senderIds.add(senderId);
  if (snapshot.version >= chat.snapshot.version) chat.snapshot = snapshot;
  return snapshot;
}

/** Reads what has happened since. One that has been erased counts as closed. */
export async function reread(db: Db, chat: OpenChat): Promise<Snapshot> {
  const last = chat.snapshot;
  // Where people meet, an erasure can blank a message that is known already.
  const snapshot = await readSnapshot(db, withId(last.id), isShared(chat) ? [] : last.messages);
  return remember(chat, snapshot ?? { ...last, state: 'closed', messages: [] });
}

/** The conversation after a write that this server has just made. */
export function advance(
  chat: OpenChat,
  before: Snapshot,
  { turn, due, state, seconds }: NonNullable<TurnResult['next']>,
  said?: Omit<Message, 'seq'>,
): Snapshot {
  const { messages, version } = before;
  const dueAt = seconds === undefined ? before.dueAt : seconds && Date.now() + 1000 * seconds;
  // Spelt out: V8 gives each copy that is spread and extended a shape of its own, which slows every search.
  const added = said && {
    seq: messages.length + 1,
    seat: said.seat,
    turn: said.turn,
    author: said.author,
    senderId: said.senderId,
    text: said.text,
  };
  return remember(chat, {
    ...before,
    turn,
    due,
    state,
    dueAt,
    delayed: false,
    version: version + 1,
    messages: added ? messages.concat([added]) : messages,
  });
}
