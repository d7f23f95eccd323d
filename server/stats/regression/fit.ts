import { ascending, group, min, range } from 'd3-array';
import type { Regression } from '../../../shared/results.ts';
import type { ArmData, Row } from '../arm-data.ts';
import { sharePeople } from '../contrast.ts';
import type { Spread } from '../sample.ts';
import { type TTest, tTest } from '../significance.ts';
import { type Combination, dot, LeastSquares } from './least-squares.ts';
import { type RobustErrors, robustErrors } from './robust-errors.ts';

/** A category with more values than this is adjusted for, but its coefficients are not listed. */
const LISTED_CATEGORIES = 12;

/** What the outcome is regressed on, beside the arm. */
export interface Predictors {
  /** `post` is regressed on `pre`. */
  baseline: boolean;
  /** The names of the rows' `covariates`. */
  covariates: readonly string[];
  /** The name of the rows' `moderator`, on which each arm then has its own slope. */
  moderator?: string;
}

/** Whether a row has every value that the regression needs. */
export function isComplete(row: Row, { baseline, covariates, moderator }: Predictors): boolean {
  for (let index = 0; index < covariates.length; index++)
    if ((row.covariates?.[index] ?? null) === null) return false;
  return (!baseline || row.pre !== null) && (moderator === undefined || typeof row.moderator === 'number');
}

interface Column {
  name: string;
  values: Float64Array;
  listed: boolean;
}

function numbersOf(rows: readonly Row[], valueOf: (row: Row) => number): Float64Array {
  const numbers = new Float64Array(rows.length);
  for (let at = 0; at < rows.length; at++) numbers[at] = valueOf(rows[at]!);
  return numbers;
}

/** Numbers make one column. Texts are categories, and each but the first gets a column of 0 and 1. */
function columnsOf(name: string, rows: readonly Row[], index: number): Column[] {
  const numbers = new Float64Array(rows.length);
  let at = 0;
  for (; at < rows.length; at++) {
    const value = rows[at]!.covariates![index];
    if (typeof value !== 'number') break;
    numbers[at] = value;
  }
  if (at === rows.length) return [{ name, values: numbers, listed: true }];
  const values = rows.map((row) => row.covariates![index]!);
  const categories = [...new Set(values)].sort(ascending);
  return categories.slice(1).map((category) => ({
    name: `${name}=${category}`,
    values: new Float64Array(values.map((value) => Number(value === category))),
    listed: categories.length <= LISTED_CATEGORIES,
  }));
}

/** Each row's arm, for rows that come arm by arm. */
function positionsOf(arms: readonly ArmData[], length: number): Int32Array {
  const positions = new Int32Array(length);
  let start = 0;
  arms.forEach(({ rows }, position) => positions.fill(position, start, (start += rows.length)));
  return positions;
}

/** Errors by whichever of person and cluster holds the other, or by both at once if they cross. */
function errorsOf(
  fit: LeastSquares,
  rows: readonly Row[],
  arms: readonly ArmData[],
): { errors: RobustErrors; clusters: number } {
  const rowsBy = (keyOf: (row: number) => string): number[][] => [
    ...group(range(rows.length), keyOf).values(),
  ];
  const by = (sets: number[][]): ReturnType<typeof errorsOf> => ({
    errors: robustErrors(fit, sets.length < rows.length ? sets : undefined),
    clusters: sets.length,
  });
  const personOf = (row: number): string => rows[row]!.participant;
  const clusterOf = (row: number): string => arms[fit.arms[row]!]!.clusterOf(rows[row]!);
  if (!arms.some((arm) => arm.hasClusters)) {
    const isOneRowEach = !arms.some((arm) => arm.hasRepeats) && !sharePeople(arms);
    return isOneRowEach ? { errors: robustErrors(fit), clusters: rows.length } : by(rowsBy(personOf));
  }
  const people = rowsBy(personOf);
  const [clusters, pairs] = [rowsBy(clusterOf), rowsBy((row) => `${personOf(row)}\n${clusterOf(row)}`)];
  if (pairs.length === people.length) return by(clusters);
  if (pairs.length === clusters.length) return by(people);
  const ways = [people, clusters, pairs].map((sets) => by(sets).errors);
  const errors: RobustErrors = (coordinates) => {
    const [byPerson, byCluster, byPair] = ways.map((way) => way(coordinates));
    if (!byPerson || !byCluster || !byPair) return undefined;
    const both = byPerson.variance + byCluster.variance - byPair.variance;
    return {
      variance: Math.max(both, byPerson.variance, byCluster.variance),
      df: Math.min(byPerson.df, byCluster.df),
    };
  };
  return { errors, clusters: Math.min(people.length, clusters.length) };
}

/** What each arm is multiplied by in a contrast. */
export type Weights = Readonly<Record<string, number>>;

/** The regression of an outcome on its arms and predictors, with robust errors. The first arm is the reference. */
export class Fit {
  readonly method: Regression['method'];
  readonly rows: readonly Row[];
  readonly #arms: readonly ArmData[];
  readonly #positions: ReadonlyMap<string, number>;
  readonly #predictors: Predictors;
  readonly #columns: Column[];
  readonly #fit: LeastSquares;
  readonly #errors: RobustErrors;
  readonly #clusters: number;
  readonly #noise: number;
  /** The table of coefficients repeats most contrasts. */
  readonly #spreads = new Map<string, Spread | undefined>();

  /** Every arm has rows, and every row is complete. */
  constructor(arms: readonly ArmData[], predictors: Predictors) {
    const rows = (this.rows = ([] as Row[]).concat(...arms.map((arm) => arm.rows)));
    const numbers = (valueOf: (row: Row) => number): Float64Array => numbersOf(rows, valueOf);
    this.#arms = arms;
    this.#positions = new Map(arms.map(({ id }, index) => [id, index]));
    this.#predictors = predictors;
    this.#columns = [
      ...(predictors.baseline ? [{ name: 'pre', values: numbers((row) => row.pre!), listed: true }] : []),
      ...predictors.covariates.flatMap((name, index) => columnsOf(name, rows, index)),
    ];
    const outcome = numbers((row) => (predictors.baseline ? row.post! : row.value));
    this.#fit = new LeastSquares({
      outcome,
      arms: positionsOf(arms, rows.length),
      armCount: arms.length,
      covariates: this.#columns.map(({ values }) => values),
      moderator: predictors.moderator === undefined ? undefined : numbers((row) => row.moderator!),
    });
    ({ errors: this.#errors, clusters: this.#clusters } = errorsOf(this.#fit, rows, arms));
    this.method = this.#clusters < rows.length ? 'ols-cr2' : 'ols-hc2';
    this.#noise = (1e-22 * dot(outcome, outcome)) / rows.length;
  }

  /** In the order of `rows`. */
  get residuals(): Float64Array {
    return this.#fit.residuals;
  }

  /** A weighted sum of arms' levels, where the moderator is `at`. Undefined if it, or its error, cannot be estimated. */
  effect(weights: Weights, at?: number): TTest | undefined {
    return this.#test({ levels: this.#byPosition(weights), at });
  }

  /** The same sum of the arms' slopes on the moderator. */
  slope(weights: Weights): TTest | undefined {
    return this.#test({ slopes: this.#byPosition(weights) });
  }

  #byPosition(weights: Weights): Map<number, number> {
    return new Map(Object.entries(weights).map(([arm, weight]) => [this.#positions.get(arm)!, weight]));
  }

  #test(combination: Combination): TTest | undefined {
    const coordinates = this.#fit.coordinatesOf(combination);
    if (!coordinates) return undefined;
    const { levels = [], slopes = [], at, covariate } = combination;
    const key = [[...levels], [...slopes], at, covariate].join(';');
    if (!this.#spreads.has(key)) this.#spreads.set(key, this.#errors(coordinates));
    const spread = this.#spreads.get(key);
    if (!spread || spread.variance <= this.#noise * dot(coordinates, coordinates)) return undefined;
    const arms = [...levels, ...slopes].map(([position]) => this.#arms[position]!);
    return tTest(this.#fit.estimate(coordinates), { ...spread, df: Math.min(spread.df, mostDf(arms)) });
  }

  /** The usual table of coefficients, for these arms. The first is the reference. */
  table([reference, ...others]: readonly string[]): Omit<Regression, 'group'> {
    const { moderator } = this.#predictors;
    const alone = { [reference!]: 1 };
    const against = (arm: string): Weights => ({ [arm]: 1, [reference!]: -1 });
    const tests = [
      { term: 'intercept', test: this.effect(alone) },
      ...others.map((arm) => ({ term: arm, test: this.effect(against(arm)) })),
      ...(moderator === undefined
        ? []
        : [
            { term: moderator, test: this.slope(alone) },
            ...others.map((arm) => ({ term: `${arm}:${moderator}`, test: this.slope(against(arm)) })),
          ]),
      ...this.#columns.flatMap(({ name, listed }, covariate) =>
        listed ? [{ term: name, test: this.#test({ covariate }) }] : [],
      ),
    ];
    return {
      method: this.method,
      n: new Set(this.rows.map((row) => row.participant)).size,
      rows: this.rows.length,
      df:
        this.method === 'ols-cr2' ? this.#clusters - 1 : Math.max(0, this.rows.length - this.#fit.dimension),
      terms: tests.flatMap(({ term, test }) => (test ? [{ term, ...test }] : [])),
    };
  }
}

/**
 * Satterthwaite's rule supposes that no clustering is at work. Beside an arm without clusters, such as a control that
 * read no message, it then credits that arm's many people, though the other arm's few clusters decide the error.
 */
function mostDf(arms: readonly ArmData[]): number {
  if (arms.every((arm) => arm.hasClusters)) return Infinity;
  return min(arms, (arm) => (arm.hasClusters ? arm.clusters - 1 : undefined)) ?? Infinity;
}
