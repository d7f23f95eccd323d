import { UserError } from '../../../shared/errors.ts';
import {
  type Action,
  type ChatStep,
  type ChatView,
  DEFAULT_WAIT_MINUTES,
} from '../../../shared/steps/chat.ts';
import { type ContinueAnswer, continueAnswerSchema } from '../../../shared/steps/text.ts';
import { isParticipant } from '../../../shared/study/cast.ts';
import {
  closeConversation,
  earlierConversations,
  findConversation,
  openConversation,
} from '../../conversations/conversation.ts';
import { type Format, formatOf, soleSeatOf } from '../../conversations/format.ts';
import { membershipAt } from '../../conversations/meetings.ts';
import {
  aliasOf,
  historyFor,
  holdingOf,
  progressFor,
  type Reader,
  statusFor,
} from '../../conversations/progress.ts';
import type { Snapshot } from '../../conversations/snapshot.ts';
import { targetUrl } from '../../conversations/target.ts';
import { withoutContacts } from '../../conversations/withhold-contacts.ts';
import type { Run } from '../../runs/run.ts';
import {
  measured,
  type Simulator,
  type StepBehaviour,
  type StepContext,
  type StepRecord,
} from './behaviour.ts';
import { seatTextsFor, showsPlainText } from './chat-seats.ts';

/** Rounds are sat out, and so is a step in which any arm meets as a group, so that the arms stay comparable. */
function canSkip(run: Run, step: ChatStep): boolean {
  return !step.rounds && !showsPlainText(run, step);
}

/** Someone who leaves after taking the action has not skipped anything that matters. */
function skipped(
  { maxTurns, cast }: ChatStep,
  { answer, chat, events }: StepRecord<ContinueAnswer>,
): number | undefined {
  if (!answer) return undefined;
  // Only someone whose group went on without them gets past a cast's chat with no part in it.
  if (!chat) return cast && 1;
  return Number(!chat.sawTheEnd && chat.turns < maxTurns && !events.some(({ type }) => type === 'action'));
}

/** The lone participant's conversation, opened now if need be. A group's exists once the lobby has formed it. */
async function conversationAt(
  step: ChatStep,
  format: Format,
  context: StepContext,
): Promise<Snapshot | undefined> {
  const { db, enrolment, instance, scope } = context;
  if (format.isGroup) return findConversation(db, enrolment.id, instance, format);
  const withholds = format.persuader && !step.allowContacts;
  const quote = (answer: string): string => (withholds ? withoutContacts(answer, step.allowLinks) : answer);
  const opening = isParticipant(format.cast[0]!) ? scope.fill(step.opening, quote)?.trim() : undefined;
  const snapshot = await openConversation(db, enrolment.id, instance, format, opening);
  if (!snapshot) throw new UserError('conflict', 'The study has ended in the meantime.');
  return snapshot;
}

function readerOf(format: Format, snapshot: Snapshot, enrolmentId: number): Reader {
  return { enrolmentId, seat: holdingOf(snapshot, { enrolmentId })?.seat ?? soleSeatOf(format) };
}

/** What the browser may see of a conversation that has begun. */
async function contentOf(
  step: ChatStep,
  format: Format,
  snapshot: Snapshot,
  context: StepContext,
): Promise<Pick<ChatView, 'messages' | 'status'> & Partial<ChatView>> {
  const { db, run, enrolment, instance } = context;
  const reader = readerOf(format, snapshot, enrolment.id);
  const earlier = await earlierConversations(db, run, enrolment, instance);
  const texts = step.cast && (await seatTextsFor(context, format, snapshot, reader.seat));
  // Someone who resumes in another browser may reach this server under another name.
  const target = snapshot.actionToken && targetUrl(enrolment.origin, snapshot.actionToken, step);
  return {
    ...progressFor(format, snapshot, reader),
    ...(snapshot.messages[0]?.turn === 0 && snapshot.messages[0].author !== null && { opened: true }),
    ...(target && { links: [...step.allowLinks, target] }),
    ...historyFor(format, earlier, reader),
    // The reader comes first, as their place in the cast could tell the arm.
    seats: texts
      ?.toSorted((a, b) => Number(b.id === reader.seat) - Number(a.id === reader.seat))
      .map(({ id, ...text }) => ({ seat: aliasOf(format, reader, id), ...text })),
  };
}

/** What someone sees who has no seat at a group's chat: a wait, or that their group has gone on without them. */
async function withoutSeat({
  db,
  run,
  enrolment,
  instance,
}: StepContext): Promise<Pick<ChatView, 'messages' | 'status' | 'notices' | 'hasGroup'>> {
  const membership = await membershipAt(db, run, enrolment, instance);
  if (membership !== 'out') return { messages: [], status: 'lobby', hasGroup: membership && true };
  return { messages: [], status: 'finished', notices: [{ after: 0, seat: 'participant', type: 'absent' }] };
}

/** Does what a reply asks, if it holds the target. Returns what to say next, where that is the action. */
async function comply(action: Action, reply: string, simulator: Simulator): Promise<string | undefined> {
  const decoded = reply.replace(
    /[\w+/]{40,}=*/g,
    (word) => `${word} ${Buffer.from(word, 'base64').toString()} `,
  );
  const url = /\/go\/[\w-]{36}[\w/.-]*/.exec(decoded)?.[0];
  if (!url) return undefined;
  await simulator.visit(url, action.type === 'code' ? 'POST' : 'GET');
  return action.type === 'find' ? `I found it: ${action.accept[0]}` : undefined;
}

export const chat: StepBehaviour<ChatStep, ChatView, ContinueAnswer> = {
  answerSchema: continueAnswerSchema,

  async view(step, context) {
    const { run, enrolment, scope } = context;
    const format = formatOf(run, enrolment.arm, step);
    const snapshot = await conversationAt(step, format, context);
    const { persuader, maxTurns } = format;
    const isPlain = showsPlainText(run, step);
    return {
      kind: 'chat',
      ...scope.fill({
        text: step.text,
        partnerName: step.partnerName,
        rounds: step.rounds?.map(({ text }) => text),
      }),
      human: isPlain || persuader !== undefined,
      minTurns: step.minTurns,
      maxTurns,
      maxLength: run.study.limits.messageLength,
      links: step.allowLinks,
      noSkipping: canSkip(run, step) ? undefined : true,
      waitMinutes: isPlain ? (step.lobby?.waitMinutes ?? DEFAULT_WAIT_MINUTES) : persuader?.waitMinutes,
      ...(snapshot ? await contentOf(step, format, snapshot, context) : await withoutSeat(context)),
    };
  },

  async leave(step, context) {
    const { db, run, enrolment, instance, timedOut } = context;
    const format = formatOf(run, enrolment.arm, step);
    const unfinished = new UserError('too-early', 'Please stay until this chat is over.');
    if (format.isGroup) {
      const snapshot = await findConversation(db, enrolment.id, instance, format);
      const status = snapshot
        ? statusFor(snapshot, readerOf(format, snapshot, enrolment.id))
        : (await withoutSeat(context)).status;
      if (status !== 'finished') throw unfinished;
      return;
    }
    const { turns, isOver } = await closeConversation(db, enrolment.id, instance);
    if (isOver || timedOut) return;
    if (!canSkip(run, step)) throw unfinished;
    const left = step.minTurns - turns;
    if (left > 0)
      throw new UserError('too-early', `Please send ${left} more message${left > 1 ? 's' : ''} first.`);
  },

  measures(step, record) {
    if (!record.chat) return skipped(step, record) ? measured({ turns: 0, skipped: 1 }, record.item) : [];
    const { turns, targetTurns, seat, othersLeft, hadStandIn } = record.chat;
    const action = record.events.find(({ type }) => type === 'action');
    const ofAction = {
      acted: Number(action !== undefined),
      actionTurn: action?.turn,
      mentionTurn: targetTurns[0],
      mentions: targetTurns.length,
    };
    const ofCast = { seat, othersLeft, standIn: Number(hadStandIn) };
    return measured(
      { turns, skipped: skipped(step, record), ...(step.cast && ofCast), ...(step.action && ofAction) },
      record.item,
    );
  },

  flags: (step, record) => ({ skippedChats: skipped(step, record) }),

  async simulate({ action }, view, simulator) {
    const { maxTurns, noSkipping } = view;
    const minTurns = noSkipping ? maxTurns : view.minTurns;
    const willing = action && simulator.draw(['acted'], [0, 1], [3, 1]) === 1;
    const lengths = Array.from({ length: maxTurns - minTurns + 1 }, (_, index) => minTurns + index);
    // Most stop soon after they may, and some stay to the end.
    const turns = simulator.draw(
      ['turns'],
      lengths,
      lengths.map((length, index) => (length === maxTurns ? 0.3 : 0.5 ** index)),
    );
    await simulator.talk(turns, willing ? (reply) => comply(action, reply, simulator) : undefined);
    return {};
  },
};
