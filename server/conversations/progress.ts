// What one person may see of a conversation. Everything that reaches a chat's page passes through here.
import type {
  ChatMessage,
  ChatNotice,
  ChatProgress,
  ChatStatus,
  ChatView,
  SeatAlias,
} from '../../shared/steps/chat.ts';
import { PERSONA } from '../../shared/study/cast.ts';
import { type Format, lastHolderOf } from './format.ts';
import type { Holder, Message, Snapshot } from './snapshot.ts';

export interface Reader {
  enrolmentId: number;
  seat: string;
}

export function aliasOf({ step, cast, persuader }: Format, reader: Reader, seat: string): SeatAlias {
  const own = persuader && reader.seat === PERSONA ? 'persona' : 'participant';
  if (seat === reader.seat) return own;
  if (step.kind !== 'chat' || !step.cast) return own === 'persona' ? 'participant' : 'persona';
  const others = cast.filter(({ id }) => id !== reader.seat);
  return `other-${others.findIndex(({ id }) => id === seat) + 1}`;
}

/** The reader's time in their seat. A conversation's only participant has no row for it. */
export function holdingOf(
  { holders }: Snapshot,
  { enrolmentId }: Pick<Reader, 'enrolmentId'>,
): Holder | undefined {
  return holders.findLast((holder) => holder.enrolmentId === enrolmentId);
}

/** How many messages, from the first, the reader may read. Someone who has lost their seat reads no later one. */
export function readableCount({ policy }: Format, snapshot: Snapshot, reader: Reader): number {
  const lastSeq = holdingOf(snapshot, reader)?.toSeq ?? Infinity;
  return (
    snapshot.messages.findLast(({ seq, turn }) => seq <= lastSeq && policy.isReleased(turn, snapshot))?.seq ??
    0
  );
}

export function statusFor(snapshot: Snapshot, reader: Reader): ChatStatus {
  const { state, due } = snapshot;
  if (state === 'closed' || due.length === 0 || holdingOf(snapshot, reader)?.outcome) return 'finished';
  if (state === 'lobby') return state;
  if (due.includes(reader.seat)) return 'your-turn';
  return state === 'failed' ? state : 'waiting';
}

function noticesFor(format: Format, { holders }: Snapshot, reader: Reader): ChatNotice[] {
  return holders.flatMap((holder, index) => {
    const seat = aliasOf(format, reader, holder.seat);
    const notices: ChatNotice[] = [];
    const isNewcomer = holders.slice(0, index).some((earlier) => earlier.seat === holder.seat);
    if (isNewcomer) notices.push({ after: holder.fromSeq - 1, seat, type: 'joined' });
    if (holder.outcome && holder.outcome !== 'finished') {
      const isPredecessor = holder.seat === reader.seat && holder.enrolmentId !== reader.enrolmentId;
      const type = holder.standIn ? 'stand-in' : holder.outcome === 'absent' ? 'absent' : 'left';
      notices.push({ after: holder.toSeq ?? 0, seat: isPredecessor ? 'predecessor' : seat, type });
    }
    return notices;
  });
}

function messageFor(format: Format, reader: Reader, { seq, seat, author, text }: Message): ChatMessage {
  const isPredecessor = seat === reader.seat && author !== reader.enrolmentId;
  return { seq, seat: isPredecessor ? 'predecessor' : aliasOf(format, reader, seat), text };
}

/** The chats that this one continues, as one transcript. */
export function historyFor(
  format: Format,
  earlier: Snapshot[],
  { seat }: Reader,
): Pick<ChatView, 'history' | 'historyNotices'> {
  const [messages, notices]: [ChatMessage[], ChatNotice[]] = [[], []];
  for (const snapshot of earlier) {
    // In an earlier wave, the reader had another enrolment.
    const reader = { seat, enrolmentId: (lastHolderOf(snapshot.holders, seat) ?? snapshot).enrolmentId };
    const start = messages.length;
    for (const message of snapshot.messages)
      messages.push({ ...messageFor(format, reader, message), seq: messages.length + 1 });
    for (const notice of noticesFor(format, snapshot, reader))
      notices.push({ ...notice, after: Math.min(start + notice.after, messages.length) });
  }
  return messages.length > 0 ? { history: messages, historyNotices: notices } : {};
}

/** The conversation as the reader sees it, without the first `after` messages. */
export function progressFor(format: Format, snapshot: Snapshot, reader: Reader, after = 0): ChatProgress {
  const status = statusFor(snapshot, reader);
  const messages = snapshot.messages
    .slice(after, readableCount(format, snapshot, reader))
    .map((message) => messageFor(format, reader, message));
  const progress: ChatProgress = { messages, status };
  if (format.isGroup || format.policy.clock !== 'message') progress.version = snapshot.version;
  if (snapshot.holders.length > 0) progress.notices = noticesFor(format, snapshot, reader);
  if (status === 'finished' || status === 'lobby') return progress;

  if (snapshot.delayed) progress.delayed = true;
  if (snapshot.dueAt !== null) progress.leftMs = Math.max(0, Math.round(snapshot.dueAt - Date.now()));
  if (format.policy.clock === 'turn') {
    progress.round = snapshot.turn;
    const own = snapshot.messages.findLast(({ author }) => author === reader.enrolmentId);
    if (own?.turn === snapshot.turn && own.text) progress.submitted = own.text;
  }
  return progress;
}
