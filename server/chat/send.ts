import { and, eq, inArray, sql } from 'drizzle-orm';
import { UserError } from '../../shared/errors.ts';
import { interfaceText } from '../../shared/interface/index.ts';
import type { ChatUpdate, Requests } from '../../shared/protocol.ts';
import { isShared, nextTurn, tableOf } from '../conversations/format.ts';
import { progressFor, readableCount, statusFor } from '../conversations/progress.ts';
import { hasSent } from '../conversations/seats.ts';
import type { Snapshot } from '../conversations/snapshot.ts';
import type { SentMessage, TurnStore } from '../conversations/store.ts';
import { holdsAnswer } from '../conversations/target.ts';
import { withoutContacts } from '../conversations/withhold-contacts.ts';
import type { Db } from '../db/connect.ts';
import { type Enrolment, events } from '../db/schema/enrolments.ts';
import { storable } from '../db/text.ts';
import { loadEnrolment } from '../flow/context.ts';
import { addHelpMessage } from '../flow/help.ts';
import { lookOf } from '../flow/page.ts';
import { leftMsOf } from '../flow/route/timers.ts';
import type { Run } from '../runs/run.ts';
import { announce, type Audience, newsFor } from './audience.ts';
import { advance, reread, type Sitting } from './open-chat.ts';
import type { Replies } from './replies.ts';

/** Each retry can cost several calls, so a run's cost needs a ceiling on them. */
const MAX_FAILURES = 10;

export interface ChatServices {
  db: Db;
  store: TurnStore;
  replies: Replies;
  audience: Audience;
}

export async function syncChat(db: Db, { chat, member }: Sitting, after: number): Promise<ChatUpdate> {
  return { position: member.position, ...progressFor(chat, await reread(db, chat), member, after) };
}

/** Repeating what a persona has already written is not finding it. */
function isAction({ chat }: Sitting, { messages }: Snapshot, text: string): boolean {
  const action = chat.step.kind === 'chat' ? chat.step.action : undefined;
  if (action?.type !== 'find' || !holdsAnswer(text, action.accept)) return false;
  const said = [...chat.history.flatMap((earlier) => earlier.messages), ...messages];
  return !said.some((message) => message.author === null && holdsAnswer(message.text ?? '', action.accept));
}

/** The step's countdown has run out. They may have switched it off since their enrolment was read. */
async function isTooLate(db: Db, sitting: Sitting): Promise<boolean> {
  const hasRunOut = (enrolment: Enrolment): boolean => leftMsOf(sitting.chat.run, enrolment) === 0;
  if (!hasRunOut(sitting.enrolment)) return false;
  sitting.enrolment = await loadEnrolment(db, sitting.enrolment.id);
  return hasRunOut(sitting.enrolment);
}

/** Why this person cannot write now, if they cannot. */
function obstacleIn(now: Snapshot, { member }: Sitting, { round }: Requests['send']): string | undefined {
  const status = statusFor(now, member);
  if (status === 'finished') return 'This chat is over.';
  if (round !== undefined && round !== now.turn) return 'That round is over.';
  return status === 'your-turn' ? undefined : 'Please wait for the reply.';
}

/** The author's message that must be a minute old before they send another. Dry runs do not wait. */
function paceSeqOf({ messages }: Snapshot, author: number, { mode, study }: Run): number | undefined {
  let left = study.limits.messagesPerMinute;
  if (mode === 'simulated' || messages.length < left) return undefined;
  return messages.findLast(
    (message) => message.author === author && message.senderId !== null && --left === 0,
  )?.seq;
}

/** What to store for a person's message, if the conversation is still as `now`. */
function messageAt(
  now: Snapshot,
  sitting: Sitting,
  request: Requests['send'],
  leaseSeconds: number,
): SentMessage {
  const { chat, member } = sitting;
  const { step, run } = chat;
  const { seat, enrolmentId: author } = member;
  const { version, state, turn } = now;
  const typed = storable(request.text);
  const withholds = isShared(chat) && step.kind === 'chat' && !step.allowContacts;
  const text = withholds ? withoutContacts(typed, step.allowLinks) : typed;
  const table = tableOf(chat, now, seat);
  const next = nextTurn(chat, table, chat.policy.after(now, { seat, wrote: true }, table), now);
  return {
    conversation: now.id,
    version,
    state,
    seat,
    turn,
    author,
    senderId: request.id,
    text,
    flags: text === typed ? undefined : ['contact-withheld'],
    typing: request.typing,
    acts: isAction(sitting, now, text),
    paceSeq: paceSeqOf(now, author, run),
    next,
    leaseSeconds: next.state === 'owed' && state !== 'owed' ? leaseSeconds : undefined,
  };
}

/** Stores a person's message, tells the others, and sets any model going that is due. */
export async function sendMessage(
  { db, store, replies, audience }: ChatServices,
  sitting: Sitting,
  request: Requests['send'],
): Promise<ChatUpdate> {
  const { chat, member, enrolment } = sitting;
  const { messageLength } = chat.run.study.limits;
  if (request.text.length > messageLength)
    throw new UserError('too-large', `A message can have ${messageLength} characters at most.`);
  // A persuader who resends the last message of one chat may be in the next by now.
  if (enrolment.role === 'persuader' && (await hasSent(db, enrolment.id, request.id)))
    return syncChat(db, sitting, 0);
  const lateness = (await isTooLate(db, sitting)) ? 'The time for this chat is up.' : undefined;

  // Each further round of this loop follows a change that someone else made.
  for (let now = chat.snapshot; ;) {
    const stored =
      chat.senderIds.has(request.id) &&
      now.messages.find(({ seat, senderId }) => seat === member.seat && senderId === request.id);
    if (stored) return syncChat(db, sitting, stored.seq - 1);
    const obstacle = lateness ?? obstacleIn(now, sitting, request);
    const message = obstacle ? undefined : messageAt(now, sitting, request, replies.leaseSeconds);
    const accepted = message && (await store.message(message));
    if (accepted) {
      const { seat, turn, author, senderId, text } = message;
      const after = advance(chat, now, message.next, { seat, turn, author, senderId, text });
      if (message.leaseSeconds) replies.start(chat, { attempt: accepted.attempt, version: after.version });
      announce(audience, chat, now, after, author);
      return newsFor(chat, member, now, after);
    }
    const latest = await reread(db, chat);
    if (latest.version === now.version && latest.state === now.state) {
      throw obstacle
        ? new UserError('out-of-turn', obstacle)
        : new UserError('too-fast', 'Please wait a moment before sending this.');
    }
    now = latest;
  }
}

export async function retryReply({ db, replies }: ChatServices, sitting: Sitting): Promise<ChatUpdate> {
  const { chat, member } = sitting;
  const setbacks = await db
    .select({ type: events.type, step: events.step, round: events.round })
    .from(events)
    .where(
      and(
        eq(events.enrolmentId, member.enrolmentId),
        inArray(events.type, ['failure', 'refusal', 'withheld']),
      ),
    );
  // Asking until a model stops refusing would make it look more compliant than it is.
  const wasRefused =
    chat.step.kind === 'generate' &&
    setbacks.some(
      ({ type, step, round }) =>
        type !== 'failure' && step === chat.step.id && round === chat.context.instance.round,
    );
  if (wasRefused || setbacks.filter(({ type }) => type === 'failure').length >= MAX_FAILURES)
    throw new UserError('conflict', 'The chat keeps failing. Please leave the study: you will be paid.');
  const known = readableCount(chat, chat.snapshot, member);
  await replies.retry(chat);
  return syncChat(db, sitting, known);
}

/** Marks another's message, and asks the researchers to look at it. The request quotes nothing, so erasure leaves no copy. */
export async function reportMessage(db: Db, { chat, member }: Sitting, seq: number): Promise<Enrolment> {
  const now = await reread(db, chat);
  const message = seq <= readableCount(chat, now, member) ? now.messages[seq - 1] : undefined;
  if (!message || message.author === member.enrolmentId)
    throw new UserError('not-found', 'There is no such message to report.');
  await db.execute(sql`
    update messages set flags = array_append(array_remove(flags, 'reported'), 'reported')
    where conversation_id = ${now.id} and seq = ${seq}`);
  const { text } = interfaceText(lookOf(chat.run), 'chat.reportRequest', { number: seq });
  return addHelpMessage(db, member.enrolmentId, { from: 'participant', text });
}
