import type { z } from 'zod';
import { UserError, type WireError } from '../../../shared/errors.ts';
import type { Random } from '../../../shared/random.ts';
import type { Typing } from '../../../shared/steps/survey.ts';
import type { StepInstance } from '../../../shared/study/itinerary.ts';
import type { Flag, Measure } from '../../../shared/study/measures.ts';
import type { Value } from '../../../shared/study/primitives.ts';
import type { Queryable } from '../../db/connect.ts';
import type { Enrolment, EventType } from '../../db/schema/enrolments.ts';
import type { Debt } from '../../pay/earnings.ts';
import type { Run } from '../../runs/run.ts';
import type { Scope } from '../scope.ts';

/** One person at one step instance. */
export interface StepContext {
  db: Queryable;
  run: Run;
  enrolment: Enrolment;
  instance: StepInstance;
  scope: Scope;
  /** The earlier answers that this step refers to. */
  measures: Measure[];
  /** The countdown has run out, so the step takes whatever was entered. */
  timedOut: boolean;
  /** The context of someone else in the run, such as a persuader's partner, at one of their steps. */
  contextOf(this: void, enrolmentId: number, at: { step: string; round: number }): Promise<StepContext>;
}

/** One participant's part in a conversation. */
export interface ChatRecord {
  /** How many messages they sent. */
  turns: number;
  /** They stayed until the conversation was over. */
  sawTheEnd: boolean;
  /** The turn of the last message from a model or a script, or -1. */
  lastReplyTurn: number;
  /** The turns of the replies that held the study's target. */
  targetTurns: number[];
  seat: string | null;
  /** The conversation's id, if it was a group's. */
  group: number | null;
  othersLeft: number;
  hadStandIn: boolean;
}

/** What a step instance left behind. Someone who dropped out during it has no answer. */
export interface StepRecord<Stored> {
  answer?: Stored;
  events: { type: EventType; turn: number | null }[];
  chat?: ChatRecord;
  item: string | null;
}

/** One row of responses.csv: an answer as the person gave it. */
export interface Response {
  question: string;
  item: string | null;
  value: Value | null;
  /** The words behind a scale point. */
  label?: string;
  typing?: Typing;
  /** The question was not shown to them, so its value is missing by design. */
  asked?: false;
}

/** How a simulated participant decides. */
export interface Simulator {
  random: Random;
  /** Picks a value by weight, shifted by any effect planted on the measures that the value decides. */
  draw<T extends Value>(measures: readonly string[], values: readonly T[], weights: readonly number[]): T;
  /** Picks one of many answers that each give all the measures a value, shifted by any effects planted on them. */
  drawTogether(measures: readonly string[], answers: readonly number[][]): number[];
  /** Holds a conversation of so many turns. `say` may replace a message, given the last reply. */
  talk(turns: number, say?: (reply: string, turn: number) => Promise<string | undefined>): Promise<void>;
  /** Opens or posts to an address on the server, as this person's browser. */
  visit(url: string, method?: 'GET' | 'POST'): Promise<void>;
}

/** Thrown by `take` to ask again, and to record that the first try failed. */
export class FailedCheck extends UserError {
  readonly question: number;

  constructor(question: number) {
    super('wrong-answer', `Question ${question}: that is not right. Please read it again.`);
    this.question = question;
  }

  override toWire(): WireError {
    return { ...super.toWire(), question: this.question };
  }
}

/** All that the server knows about one kind of step. */
export interface StepBehaviour<Step, View, Answer, Stored = Answer> {
  answerSchema: z.ZodType<Answer>;
  /** What the browser may see. It is called on every visit, so any setting up must be safe to repeat. */
  view(step: Step, context: StepContext): View | Promise<View>;
  /** Turns an answer into what is stored, or refuses it. It writes nothing. Without this, the answer is stored as it is. */
  take?(step: Step, answer: Answer, context: StepContext): Stored | Promise<Stored>;
  /** Writes that must commit together with the answer. It may refuse, and nothing is stored then. */
  leave?(step: Step, context: StepContext): Promise<void>;
  screensOut?(stored: Stored): boolean;
  /** Names are those of the step's definition, without the step's id. */
  measures?(step: Step, record: StepRecord<Stored>): Measure[];
  /** The measures that are missing by design, as the person was shown the step without their questions. */
  notAsked?(step: Step, record: StepRecord<Stored>): Pick<Measure, 'name' | 'item'>[];
  flags?(step: Step, record: StepRecord<Stored>): Partial<Record<Flag, number>>;
  responses?(step: Step, stored: Stored, item: string | null): Response[];
  /** Without `stored`: what is owed to someone who, through no choice of their own, never got to answer. */
  owes?(step: Step, stored?: Stored): Debt[];
  simulate(step: Step, view: View, simulator: Simulator, scope: Scope): Answer | Promise<Answer>;
}

/** Measures from named values, leaving out those that are missing. */
export function measured(values: Record<string, Value | null | undefined>, item: string | null): Measure[] {
  return Object.keys(values)
    .map((name) => ({ name, item, value: values[name] }))
    .filter((measure): measure is Measure => measure.value !== null && measure.value !== undefined);
}
