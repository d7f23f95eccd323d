import { group, sum } from 'd3-array';
import type { ArmInfo, Regression, Tested } from '../../../shared/results.ts';
import { ArmData, type Estimator, type Term } from '../arm-data.ts';
import { sharePeople, termsOf } from '../contrast.ts';
import { type Interval, estimateTerms, MIN_PEOPLE, notEstimable, ONE_GROUP, widest } from '../estimate.ts';
import { type TTest, tTest } from '../significance.ts';
import { clearSkewness, isSkewed } from '../small-arms.ts';
import { Fit, isComplete, type Predictors, type Weights } from './fit.ts';

export const WIDENED = "This interval is wider than the regression's own";

/** An interval that the regression's is widened to hold, and the reason. */
type SecondInterval = { interval: Interval; why: string } | undefined;

/** The regression for one group of arms, and the contrasts that come from it. */
export class Adjustment {
  readonly #all: ReadonlyMap<string, ArmData>;
  /** The arms with only the rows that the regression can use. */
  readonly #arms: ReadonlyMap<string, ArmData>;
  readonly #fit: Fit | undefined;
  readonly #predictors: Predictors;
  readonly #estimator: Estimator;
  readonly #residualArms = new Map<string, ArmData>();
  #skewness: number | undefined;

  constructor(arms: readonly ArmData[], predictors: Predictors, estimator: Estimator) {
    const usable = arms.map((arm) => {
      const rows = arm.rows.filter((row) => isComplete(row, predictors));
      return rows.length === arm.rows.length ? arm : new ArmData(arm.id, rows, estimator);
    });
    const filled = usable.filter(({ rows }) => rows.length > 0);
    this.#all = new Map(arms.map((arm) => [arm.id, arm]));
    this.#arms = new Map(usable.map((arm) => [arm.id, arm]));
    this.#fit = filled.length > 0 ? new Fit(filled, predictors) : undefined;
    this.#predictors = predictors;
    this.#estimator = estimator;
  }

  /** Undefined if no arm has enough people. */
  table(): Omit<Regression, 'group'> | undefined {
    const trusted = [...this.#arms.values()].filter(({ people }) => people.size >= MIN_PEOPLE);
    return trusted.length > 0 ? this.#fit?.table(trusted.map(({ id }) => id)) : undefined;
  }

  /** The adjusted contrast. */
  contrast(weights: Weights): Tested {
    return this.#tested(
      weights,
      (fit) => fit.effect(weights),
      (test, terms) => this.#secondInterval(test, terms),
    );
  }

  /** The contrast among people whose moderator is `at`. */
  contrastAt(weights: Weights, at: number): Tested {
    return this.#tested(weights, (fit) => fit.effect(weights, at));
  }

  /** How much the contrast grows with each unit of the moderator. */
  slope(weights: Weights): Tested {
    return this.#tested(weights, (fit) => fit.slope(weights));
  }

  #tested(
    weights: Weights,
    testOf: (fit: Fit) => TTest | undefined,
    secondOf?: (test: TTest, terms: Term[]) => SecondInterval,
  ): Tested {
    const { baseline, covariates, moderator } = this.#predictors;
    const needed = [baseline && 'the baseline', ...covariates, moderator].filter(Boolean).join(', ');
    const terms = termsOf({ weights }, this.#arms);
    if (!this.#fit || terms.some(({ arm }) => arm.people.size < MIN_PEOPLE))
      return notEstimable(
        null,
        `fewer than ${MIN_PEOPLE} people in an arm have a value${needed && ` for ${needed}`}`,
      );
    if (terms.some(({ arm }) => arm.isOneGroup)) return notEstimable(null, ONE_GROUP);
    const test = testOf(this.#fit);
    if (!test)
      return notEstimable(
        null,
        needed
          ? `what is adjusted for (${needed}) varies too little within these arms, or predicts the outcome exactly`
          : 'the clusters do not vary',
      );
    const dropped = sum(terms, ({ arm }) => this.#all.get(arm.id)!.rows.length - arm.rows.length);
    const second = secondOf?.(test, terms);
    const own = this.#allowingForLooks(test);
    const { low, high, p } = second ? widest(own, second.interval) : own;
    const notes = [
      dropped > 0 && `The adjustment leaves out ${dropped} of the rows, which lack a value for ${needed}.`,
      second && (low < own.low || high > own.high) && `${WIDENED}, as ${second.why}.`,
    ].filter((note) => typeof note === 'string');
    return {
      estimate: test.estimate,
      low,
      high,
      method: this.#fit.method,
      p,
      se: test.se,
      df: test.df,
      notes,
    };
  }

  #allowingForLooks(test: TTest): Interval {
    const { allowance } = this.#estimator;
    if (!allowance) return test;
    const { estimate, se, df, p } = test;
    return { ...tTest(estimate, { variance: se ** 2, df }, allowance.alpha), p: allowance.overall(p) };
  }

  /** Robust errors are too small where a small arm happens to show none of the rarer answers. */
  #secondInterval({ estimate }: TTest, terms: Term[]): SecondInterval {
    const around = (own: Term[], estimator: Estimator, why: string): SecondInterval => {
      const { low, high, p } = estimateTerms(
        own,
        estimator,
        sharePeople(own.map(({ arm }) => arm)),
        estimate,
      );
      return low === null || high === null ? undefined : { interval: { estimate, low, high, p }, why };
    };
    if (terms.some(({ arm }) => arm.isSparse && arm.hasTies))
      return around(
        terms,
        this.#estimator,
        'an arm has very few people, or nearly all of them gave the same answer',
      );
    if (terms.some(({ arm }) => arm.hasClusters) || !this.#isSkewed(terms)) return undefined;
    return around(
      terms.map(({ arm, weight }) => ({ arm: this.#residualsOf(arm), weight })),
      { ...this.#estimator, rate: false, range: undefined, extremes: undefined },
      'the outcome is skewed and the arms differ in size',
    );
  }

  /** The skew is judged from all arms, as a small one cannot show it. */
  #isSkewed(terms: Term[]): boolean {
    this.#skewness ??= clearSkewness(this.#fit!.residuals);
    return isSkewed(
      terms.map(({ arm, weight }) => ({ weight, people: arm.people.size })),
      this.#skewness,
    );
  }

  #residualsOf({ id, rows }: ArmData): ArmData {
    if (!this.#residualArms.has(id)) {
      const start = this.#fit!.rows.indexOf(rows[0]!);
      const residuals = rows.map((row, index) => ({ ...row, value: this.#fit!.residuals[start + index]! }));
      this.#residualArms.set(id, new ArmData(id, residuals, this.#estimator));
    }
    return this.#residualArms.get(id)!;
  }
}

/** Fits each group of arms on its own, with its control as the reference. */
export function adjustGroups(
  arms: readonly ArmInfo[],
  data: ReadonlyMap<string, ArmData>,
  predictors: Predictors,
  estimator: Estimator,
): { regressions: Regression[]; of(weights: Weights): Adjustment } {
  const byArm = new Map<string, Adjustment>();
  const regressions = [...group(arms, (arm) => arm.group)].flatMap(([name, members]) => {
    const ordered = members.toSorted((a, b) => Number(b.control) - Number(a.control));
    const adjustment = new Adjustment(
      ordered.map(({ id }) => data.get(id)!),
      predictors,
      estimator,
    );
    for (const { id } of members) byArm.set(id, adjustment);
    const table = adjustment.table();
    return table && table.terms.length > 0 ? [{ group: name, ...table }] : [];
  });
  return { regressions, of: (weights) => byArm.get(Object.keys(weights)[0]!)! };
}
