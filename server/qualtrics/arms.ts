import { least, sort } from 'd3-array';
import { UserError } from '../../shared/errors.ts';
import { countCells } from '../../shared/study/arms.ts';
import { counterexample } from '../../shared/study/checks/routes.ts';
import type { Condition } from '../../shared/study/conditions/schema.ts';
import type { StudyFile } from '../../shared/study/study.ts';
import { Ids } from './ids.ts';
import { all, given, type Logic, measuresTested, not, sizeOf } from './logic.ts';

const MAX_ARMS = 200;
const MAX_FACTORS = 5;
const MAX_LEVELS = 30;
const MAX_WEIGHT = 20;
const MAX_COMPARED_PARTS = 8;
const MAX_SEARCHED_MEASURES = 6;
/** Bounds the time that any one survey can take. */
const MAX_TESTS_MADE = 10_000_000;
const NO_KNOWLEDGE = { valuesOf: () => undefined, conditionsOf: () => [] };
/** What a randomiser is called if no field names it. */
export const UNNAMED = 'condition';
/** The value of a text in an arm that never shows it. */
const UNUSED = 'none';

/** One crossing of the randomisers: the level of each, by its measure, and the share of people who get it. */
interface Cell {
  levels: Map<string, string>;
  share: number;
}

interface Randomiser {
  name: string;
  measure: string;
  levels: string[];
  reached: Logic;
}

/** The commonest way in which a condition is impossible, and the quickest to see. */
function needsTwoLevels(condition: Condition): boolean {
  const parts = 'all' in condition ? condition.all : [];
  const levels = parts.flatMap((part) => ('from' in part && part.from.startsWith('arm.') ? [part.from] : []));
  // Equal parts have been merged, so these differ.
  return new Set(levels).size < levels.length;
}

/** The randomisers that set a condition, crossed into arms. It also knows which conditions can hold together. */
export class Arms {
  #cells: Cell[] = [{ levels: new Map(), share: 1 }];
  readonly #randomisers: Randomiser[] = [];
  readonly #texts = new Map<string, { when: Logic; text: string }[]>();
  readonly #textNames = new Map<string, string>();
  readonly #names = new Ids();
  #testsMade = 0;
  readonly #facts = new Map<string, Logic>();

  get count(): number {
    return this.#cells.length;
  }

  has(name: string, levels: string[]): boolean {
    return this.#randomisers.some((other) => other.name === name && other.levels.join() === levels.join());
  }

  decides(logic: Logic): boolean {
    return measuresTested(logic).every((measure) => measure.startsWith('arm.'));
  }

  /** Records what is true of a measure for everyone, such as that it has a value. */
  assume(measure: string, fact: Logic): void {
    this.#facts.set(measure, fact);
  }

  /** Whether anyone could meet a condition. One that is too long to settle counts as possible, which is safe. */
  isPossible(logic: Logic): boolean {
    if (typeof logic === 'boolean') return logic;
    if (needsTwoLevels(logic)) return false;
    const known = all(logic, ...measuresTested(logic).map((measure) => this.#facts.get(measure) ?? true));
    const ofArm = measuresTested(known).filter((measure) => measure.startsWith('arm.'));
    const distinct = new Map(
      this.#cells.map(({ levels }) => [ofArm.map((name) => levels.get(name)).join(), levels]),
    );
    this.#spend(this.count + distinct.size * sizeOf(known));
    return [...distinct.values()].some((levels) => {
      const rest = given(known, levels);
      if (typeof rest === 'boolean') return rest;
      const measures = measuresTested(rest).length;
      if (measures > MAX_SEARCHED_MEASURES) return true;
      this.#spend(sizeOf(rest) * 2 ** measures);
      return counterexample([], [{ not: rest }], NO_KNOWLEDGE) !== undefined;
    });
  }

  #spend(tests: number): void {
    this.#testsMade += tests;
    if (this.#testsMade > MAX_TESTS_MADE)
      throw new UserError(
        'too-large',
        "The survey's logic is too intricate to follow. Simplify it, or split the survey.",
      );
  }

  /** A condition, without the parts that are settled among those who meet `reached`. */
  among(reached: Logic, logic: Logic): Logic {
    if (typeof logic === 'boolean') return logic;
    if (!this.isPossible(all(reached, logic))) return false;
    const parts = 'all' in logic ? logic.all : [logic];
    const needed = new Set(parts);
    if (parts.length > MAX_COMPARED_PARTS) return logic;
    // The longest go first, where parts follow from one another.
    for (const part of sort(parts, (one) => -JSON.stringify(one).length)) {
      needed.delete(part);
      if (this.isPossible(all(reached, ...needed, not(part)))) needed.add(part);
    }
    return all(...parts.filter((part) => needed.has(part)));
  }

  /** Adds a randomiser, and gives the condition for each of its levels. Gives nothing if the arms would be too many. */
  cross(name: string, levels: string[], reached: Logic): Logic[] | undefined {
    const isReached = (cell: Cell): boolean => given(reached, cell.levels) !== false;
    // The same randomiser in each of several branches is one condition, as in a stratified design.
    let randomiser = this.#randomisers.find(
      (other) =>
        other.name === name &&
        other.levels.join() === levels.join() &&
        !this.isPossible(all(other.reached, reached)) &&
        this.#cells.filter(isReached).every((cell) => cell.levels.get(other.measure) !== ''),
    );
    if (!randomiser) {
      if (this.count + this.#cells.filter(isReached).length * (levels.length - 1) > MAX_ARMS)
        return undefined;
      const measure = `arm.${this.#names.take(name, UNNAMED)}`;
      this.#cells = this.#cells.flatMap((cell) =>
        (isReached(cell) ? levels : ['']).map((level, _, drawn) => ({
          levels: new Map(cell.levels).set(measure, level),
          share: cell.share / drawn.length,
        })),
      );
      randomiser = { name, measure, levels, reached };
      this.#randomisers.push(randomiser);
    }
    const from = randomiser.measure;
    return levels.map((equals) => ({ from, equals }));
  }

  /** Stores a text that differs by arm, and gives the name of its placeholder. */
  addText(name: string, cases: { when: Logic; text: string }[]): string {
    const same = this.#randomisers.find(({ measure }) =>
      cases.every(({ when, text }) => !this.isPossible(all(when, not({ from: measure, equals: text })))),
    );
    if (same) return same.measure;
    const key = JSON.stringify([name, cases]);
    if (!this.#textNames.has(key)) {
      this.#textNames.set(key, `arm.${this.#names.take(name, 'text')}`);
      this.#texts.set(this.#textNames.get(key)!, cases);
    }
    return this.#textNames.get(key)!;
  }

  /** Whole numbers in proportion to the arms' shares, as nearly as a study allows. */
  weights(): { weights: number[]; isExact: boolean } {
    const smallest = Math.min(...this.#cells.map(({ share }) => share));
    const tries = Array.from({ length: MAX_WEIGHT }, (_, index) => {
      const exact = this.#cells.map(({ share }) => ((index + 1) * share) / smallest);
      const weights = exact.map((weight) => Math.min(MAX_WEIGHT, Math.round(weight)));
      return { weights, isExact: weights.every((weight, at) => Math.abs(weight - exact[at]!) < 1e-6) };
    });
    return least(tries, ({ isExact }) => Number(!isExact))!;
  }

  #varsOf(levels: Map<string, string>, names: string[]): Record<string, string> {
    const valueOf = (name: string): string | undefined =>
      levels.get(name) ?? this.#texts.get(name)?.find(({ when }) => given(when, levels) === true)?.text;
    return Object.fromEntries(names.map((name) => [name.slice('arm.'.length), valueOf(name) || UNUSED]));
  }

  /** The study's `factors` where the randomisers are fully crossed, and else its `arms`. */
  written(used: Set<string>): Pick<StudyFile, 'arms' | 'factors'> {
    const randomisers = this.#randomisers;
    const ids = new Ids();
    const texts = [...this.#texts.keys()].filter((name) => used.has(name));
    const restsOn = (name: string): string[] =>
      measuresTested(all(...this.#texts.get(name)!.map(({ when }) => when)));
    const isFactorial =
      randomisers.length > 1 &&
      randomisers.length <= MAX_FACTORS &&
      randomisers.every(({ levels }) => levels.length <= MAX_LEVELS) &&
      countCells(randomisers) === this.count &&
      texts.every((name) => restsOn(name).length === 1);
    if (isFactorial) {
      const factors = randomisers.map(({ measure, levels }) => {
        const id = measure.slice('arm.'.length);
        const names = [measure, ...texts.filter((name) => restsOn(name)[0] === measure)];
        return {
          id,
          levels: levels.map((level) => ({
            id: ids.take(level, id.slice(0, 10)),
            vars: this.#varsOf(new Map([[measure, level]]), names),
          })),
        };
      });
      return { factors };
    }
    const { weights } = this.weights();
    const names = [...randomisers.map(({ measure }) => measure).filter((name) => used.has(name)), ...texts];
    const arms = this.#cells.map(({ levels }, index) => {
      const drawn = randomisers.filter(({ measure }) => levels.get(measure));
      return {
        id: ids.take(drawn.map(({ measure }) => levels.get(measure)).join('-') || 'everyone', 'arm'),
        label:
          drawn
            .filter(({ name }) => name !== UNNAMED)
            .map(({ name, measure }) => `${name} ${levels.get(measure)}`)
            .join(', ') || undefined,
        weight: weights[index] === 1 ? undefined : weights[index],
        vars: names.length > 0 ? this.#varsOf(levels, names) : undefined,
      };
    });
    return { arms };
  }
}
