import { NOT_APPLICABLE } from '../../../shared/items/likert.ts';
import type { Check } from '../../../shared/items/type.ts';
import type { Random } from '../../../shared/random.ts';
import type { ItemAnswer } from '../../../shared/steps/survey.ts';
import { passes, type Test } from '../../../shared/study/conditions/conditions.ts';
import type { Value } from '../../../shared/study/primitives.ts';
import type { Simulator } from '../steps/behaviour.ts';

/** What is stored for a value that the browser sent. */
export interface Score {
  value: Value;
  /** The words behind a number or an id. */
  label?: string;
  /** The place on a scale from 1, where codes hide it. */
  point?: number;
}

/** One value that an item asks for: its answer, or a part such as a row. `answer` is the whole item's. */
export interface Field {
  /** The name of its measure, without the step's id. */
  name: string;
  /** Its key among the answer's parts. Without one, it is the answer's value. */
  part?: string;
  required: boolean;
  check?: Check;
  /** For a check that the field's own score does not decide. */
  passesCheck?(answer: ItemAnswer): boolean;
  /** For a field that only some answers bring up. */
  isAsked?(answer: ItemAnswer): boolean;
  /** Why it cannot take a value, in words that follow "please". */
  objectionTo(value: Value): string | undefined;
  score(value: Value, answer: ItemAnswer): Score;
  /** Turns a test of its score into tests of what the browser holds, of which one must pass. */
  testsOfSent?(test: Test): Test[];
}

/** An item as one person meets it. */
export interface Question<View> {
  view: View;
  /** In the order in which they are shown. */
  fields: Field[];
  /** Why values that each field can take do not go together. An item that was left empty does not come here. */
  objectionTo?(answer: ItemAnswer): string | undefined;
  /** What is still lacking. When time runs out, the answer is kept all the same. */
  shortfallOf?(answer: ItemAnswer): string | undefined;
  simulate(simulator: Simulator): ItemAnswer;
}

/** All that the server knows about one type of item. `random` gives one person the same draws each time. */
export type ItemBehaviour<Item, View> = (item: Item, random: Random) => Question<View>;

/** What an item, or a part of one, gives its field. */
export type Asked = Pick<Field, 'part' | 'required' | 'check'> & { id: string };

export function fieldBase({ id, part, required, check }: Asked): Omit<Field, 'objectionTo'> {
  return { name: id, part, required, check, score: (value) => ({ value }) };
}

/** A field that takes one of a few answers. Each has the value that the browser sends for it. */
export function optionField(
  asked: Asked,
  options: { sent: Value; score: Score }[],
  objection: string,
): Field {
  const scoreOf = (value: Value): Score | undefined => options.find(({ sent }) => sent === value)?.score;
  return {
    objectionTo: (value) => (scoreOf(value) ? undefined : objection),
    ...fieldBase(asked),
    score: (value) => scoreOf(value)!,
    testsOfSent: (test) =>
      options
        .filter(({ score }) => score.value !== NOT_APPLICABLE && passes(score.value, test))
        .map(({ sent }) => ({ equals: sent })),
  };
}
