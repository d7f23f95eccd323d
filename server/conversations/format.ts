import type { Step } from '../../shared/steps/index.ts';
import { turnsIn } from '../../shared/steps/chat.ts';
import {
  castOf,
  type ConversationStep,
  isGroupCast,
  isParticipant,
  type Seat,
} from '../../shared/study/cast.ts';
import { chatFor } from '../../shared/study/meetings.ts';
import type { HumanPersona } from '../../shared/study/personas.ts';
import type { Run } from '../runs/run.ts';
import type { Holder, Snapshot } from './snapshot.ts';
import { type Table, type Turn, TURN_POLICIES, type TurnPolicy } from './turn-policies.ts';

/** How one arm's conversation at a step is held. It follows from the study, so it is never stored. */
export interface Format {
  step: ConversationStep;
  cast: Seat[];
  policy: TurnPolicy;
  maxTurns: number;
  isGroup: boolean;
  /** Set where a human persuader plays the persona. */
  persuader?: HumanPersona;
}

export function formatOf(run: Run, arm: string | null, step: ConversationStep): Format {
  const cast = castOf(run.study, run.arms.get(arm ?? ''), step);
  if (step.kind === 'generate')
    return { step, cast, policy: TURN_POLICIES.once, maxTurns: 0, isGroup: false };
  return {
    step,
    cast,
    policy: TURN_POLICIES[step.turnPolicy ?? 'alternating'],
    maxTurns: turnsIn(step),
    isGroup: isGroupCast(cast),
    persuader: cast.map(({ persona }) => persona).find((persona) => persona?.kind === 'human'),
  };
}

/** The format of the group that people of this arm wait for at a step, if they wait for one. */
export function groupFormatAt(run: Run, arm: string | null, step: Step): Format | undefined {
  const chat = step.kind === 'lobby' ? chatFor(run.steps.values(), step) : step;
  if (chat?.kind !== 'chat' || !run.steps.get(chat.id)!.arms.some(({ id }) => id === arm)) return undefined;
  const format = formatOf(run, arm, chat);
  return format.isGroup ? format : undefined;
}

/** People meet people here. */
export function isShared({ isGroup, persuader }: Format): boolean {
  return isGroup || persuader !== undefined;
}

/** The seat of a conversation's only participant. That of a `generate` step has none. */
export function soleSeatOf({ cast }: Format): string {
  return cast.find(isParticipant)?.id ?? '';
}

export function lastHolderOf(holders: Holder[], seat: string): Holder | undefined {
  return holders.findLast((holder) => holder.seat === seat);
}

const EMPTY: Pick<Snapshot, 'holders' | 'messages'> = { holders: [], messages: [] };

/** `writer` is a seat whose next message is to count already. */
export function tableOf(
  { cast, maxTurns, isGroup }: Format,
  { holders, messages } = EMPTY,
  writer?: string,
): Table {
  const hasStandIn = (seat: Seat): boolean => lastHolderOf(holders, seat.id)?.standIn === true;
  return {
    cast,
    maxTurns,
    isTaken: (seat) => !isGroup || hasStandIn(seat) || !lastHolderOf(holders, seat.id)?.outcome,
    isAutomated: (seat) => (isParticipant(seat) ? hasStandIn(seat) : seat.persona?.kind !== 'human'),
    messagesFrom: ({ id }) =>
      messages.filter(({ seat, turn }) => seat === id && turn > 0).length + Number(id === writer),
  };
}

/** The model or script that is to write next. They write one at a time, so one lease serves a conversation. */
export function automatedSeatDue({ cast, isAutomated }: Table, { due }: Turn): Seat | undefined {
  return due.map((id) => cast.find((seat) => seat.id === id)!).find(isAutomated);
}

/** A turn as it is stored. */
export interface NextTurn extends Turn {
  state: 'owed' | 'idle';
  /** The time that people have from now on, or null for no limit. Absent where the clock runs on. */
  seconds?: number | null;
}

/** Without `before`, the clock starts afresh. */
export function nextTurn(format: Format, table: Table, { turn, due }: Turn, before?: Turn): NextTurn {
  const now = { turn, due };
  const state = automatedSeatDue(table, now) ? 'owed' : 'idle';
  return { turn, due, state, seconds: secondsFor(format, now, state, before) };
}

function secondsFor(format: Format, now: Turn, state: NextTurn['state'], before?: Turn): NextTurn['seconds'] {
  const { step, policy, persuader, isGroup } = format;
  const isUntimed = policy.clock === 'message' && state === 'owed';
  if (now.due.length === 0 || isUntimed || step.kind !== 'chat') return null;
  const restarts =
    !before ||
    (policy.clock === 'turn' && now.turn !== before.turn) ||
    (policy.clock === 'message' && (now.turn !== before.turn || now.due[0] !== before.due[0]));
  if (!restarts) return undefined;
  return persuader ? 60 * persuader.replyMinutes : (policy.seconds(step, now, isGroup) ?? null);
}
