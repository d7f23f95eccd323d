import { sum } from 'd3-array';
import type { Method, Span, Tested } from '../../shared/results.ts';
import type { ArmData, Estimator, Term } from './arm-data.ts';
import { clamp, type Range } from './numbers.ts';
import { bootstrapInterval } from './bootstrap.ts';
import { clusteredSpread } from './clustered.ts';
import { ALPHA, bisect, tCritical, zCritical } from './distributions.ts';
import { joinIntervals, midP, wilson } from './rates.ts';
import { estimateOf, type Spread } from './sample.ts';
import { tTest } from './significance.ts';
import { clearSkewness, dfFromSizes, isSkewed, pooledSpread } from './small-arms.ts';

export const MIN_PEOPLE = 3;
export const ONE_GROUP = 'everyone in an arm was in one group, and an interval needs several groups';
/** An arm with fewer people says little about its own spread. */
const SMALL_ARM = 30;
/** With fewer people, Wilson's interval misses a low rate too often. */
const FEWEST_FOR_WILSON = 5;
const SMALLEST_P = 1e-12;

export type Interval = Span & { p: number | null };

export function notEstimable(estimate: number | null, reason: string): Tested {
  return {
    estimate,
    low: null,
    high: null,
    method: 'not-estimable',
    p: null,
    notes: [`Not estimable: ${reason}.`],
  };
}

export function bootstrapOf(
  terms: readonly Term[],
  method: Estimator['method'],
  estimate?: number,
  alpha?: number,
): Interval {
  return bootstrapInterval(
    terms.map(({ arm, weight }) => ({ weight, sample: arm.sample, draws: arm.draws })),
    method,
    estimate,
    alpha,
  );
}

/** How many independent yes-or-no answers an arm's rows are worth (Korn and Graubard). */
export function effectiveTrials(arm: ArmData): number {
  if (!arm.hasRepeats && !arm.hasClusters) return arm.rows.length;
  const { variance, df } = clusteredSpread([{ arm, weight: 1 }], false);
  if (variance === 0) return independentUnits(arm);
  const trials = Math.min(arm.rows.length, (arm.sample.mean * (1 - arm.sample.mean)) / variance);
  return trials * (zCritical() / tCritical(df)) ** 2;
}

function independentUnits(arm: ArmData): number {
  return arm.hasClusters ? Math.min(arm.clusters, arm.people.size) : arm.people.size;
}

type IntervalAt = (alpha: number) => Span;

function rateOf(arm: ArmData, interval: typeof wilson): IntervalAt {
  const trials = effectiveTrials(arm);
  return (alpha) => interval(arm.sample.mean * trials, trials, alpha);
}

const isFinite = ({ low, high }: Span): boolean => Number.isFinite(low) && Number.isFinite(high);

/** A t interval. In a sparse arm, it also allows for an unseen share of people at either end of the scale. */
function boundedOf(arm: ArmData, [least, most]: Range): IntervalAt {
  const { mean } = arm.sample;
  const { variance, df } = clusteredSpread([{ arm, weight: 1 }], false);
  return (alpha) => {
    const margin = variance && tCritical(df, alpha) * Math.sqrt(variance);
    const unseen = arm.isSparse ? wilson(0, independentUnits(arm), alpha).high : 0;
    return {
      estimate: mean,
      low: mean - Math.hypot(margin, unseen * (mean - least)),
      high: mean + Math.hypot(margin, unseen * (most - mean)),
    };
  };
}

/** Joins the arms' own intervals around an estimate. The p-value is the level at which the result would just reach 0. */
function joined(
  terms: readonly Term[],
  estimate: number,
  level: number,
  intervalOf: (arm: ArmData) => IntervalAt,
): Span & { p: number } {
  const parts = terms.map(({ arm, weight }) => ({ weight, at: intervalOf(arm) }));
  const at: IntervalAt = (alpha) => {
    const span = joinIntervals(parts.map((part) => ({ ...part.at(alpha), weight: part.weight })));
    const shift = estimate - span.estimate;
    return { estimate, low: span.low + shift, high: span.high + shift };
  };
  const excludesZero = (logAlpha: number): boolean => {
    const { low, high } = at(Math.exp(logAlpha));
    return low > 0 || high < 0;
  };
  return { ...at(level), p: terms.length > 1 ? Math.exp(bisect(Math.log(SMALLEST_P), 0, excludesZero)) : 1 };
}

/** The interval that holds both, with the p-value that goes with it. */
export function widest(a: Interval, b: Interval): Interval {
  return {
    estimate: a.estimate,
    low: Math.min(a.low, b.low),
    high: Math.max(a.high, b.high),
    p: Math.max(a.p ?? 0, b.p ?? 0),
  };
}

/**
 * Wilson's interval leans on the normal curve, so a few events in a small arm look far less likely than they are, the
 * more so at the small levels that Holm's correction tests. So the binomial distribution must confirm a difference.
 */
function rateInterval(terms: readonly Term[], estimate: number, alpha: number): [Method, Interval] {
  if (terms.length === 1 && terms[0]!.arm.people.size < FEWEST_FOR_WILSON)
    return ['mid-p', joined(terms, estimate, alpha, (arm) => rateOf(arm, midP))];
  const score = joined(terms, estimate, alpha, (arm) => rateOf(arm, wilson));
  if (score.p >= alpha) return [terms.length > 1 ? 'newcombe' : 'wilson', score];
  const exact = joined(terms, estimate, alpha, (arm) => rateOf(arm, midP));
  return exact.p < alpha ? ['newcombe', { ...score, p: Math.max(score.p, exact.p) }] : ['mid-p', exact];
}

/** The studentized interval alone holds the truth too seldom for a difference or a small arm, so it is widened to a t interval. */
function widened(interval: Interval, terms: readonly Term[], spread: Spread, alpha: number): Interval {
  const { estimate } = interval;
  const samples = terms.map(({ arm, weight }) => ({ ...arm.sample, weight }));
  if (samples.every(({ people }) => people >= SMALL_ARM))
    return terms.length > 1 ? widest(interval, tTest(estimate, spread, alpha)) : interval;
  // When a small arm happens to vary little, Welch's rule gives it the large arm's degrees of freedom.
  const withWelch = widest(
    interval,
    tTest(estimate, { ...spread, df: Math.min(spread.df, dfFromSizes(samples)) }, alpha),
  );
  // When it misses the long tail of a skewed outcome, it looks both extreme and precise.
  const residuals = new Float64Array(samples.flatMap((sample) => [...sample.residuals]));
  return isSkewed(samples, clearSkewness(residuals))
    ? widest(withWelch, tTest(estimate, pooledSpread(samples), alpha))
    : withWelch;
}

/** The least and the most that a contrast can be. */
export function reachOf(terms: readonly { weight: number }[], [least, most]: Range): Range {
  return [
    sum(terms, ({ weight }) => weight * (weight > 0 ? least : most)),
    sum(terms, ({ weight }) => weight * (weight > 0 ? most : least)),
  ];
}

/**
 * The interval for one arm's mean, or for a weighted sum of several: the one place where the method is chosen.
 * `sharedPeople` says that some people are in more than one of these arms. Only a contrast's `p` means anything.
 * With `centre`, the interval lies around that estimate in place of the arms' own.
 */
export function estimateTerms(
  terms: readonly Term[],
  estimator: Estimator,
  sharedPeople = false,
  centre?: number,
): Tested {
  const { range, method, rate, allowance } = estimator;
  const alpha = allowance?.alpha ?? ALPHA;
  const smallest = terms.map(({ arm }) => arm).reduce((a, b) => (b.people.size < a.people.size ? b : a));
  const who = terms.length > 1 ? ` in ${smallest.id}` : '';
  if (smallest.people.size === 0) return notEstimable(null, `nobody${who} has a value`);
  const estimate = centre ?? estimateOf(terms.map(({ arm, weight }) => ({ weight, sample: arm.sample })));
  if (smallest.people.size < MIN_PEOPLE)
    return notEstimable(estimate, `fewer than ${MIN_PEOPLE} people${who} have a value`);
  if (terms.some(({ arm }) => arm.isOneGroup)) return notEstimable(estimate, ONE_GROUP);

  const reach = range && reachOf(terms, range);
  const result = (used: Method, { low, high, p }: Interval, ...notes: string[]): Tested => ({
    estimate,
    low: clamp(low, reach),
    high: clamp(high, reach),
    method: used,
    p: allowance && p !== null ? allowance.overall(p) : p,
    notes,
  });
  const isSparse = (): boolean =>
    terms.some(({ arm }) => arm.isSparse && (range !== undefined || arm.hasTies));
  // With few events, the pairing of people across arms cannot be estimated, and Newcombe's interval ignores it.
  if (rate && (!sharedPeople || isSparse())) return result(...rateInterval(terms, estimate, alpha));

  const spread = clusteredSpread(terms, sharedPeople);
  const ends = range ?? (spread.variance > 0 && !estimator.textbook ? estimator.extremes : undefined);
  if (ends && isSparse()) {
    const where = range ? 'the ends of the scale' : 'the most extreme values seen';
    return result(
      'wilson-bound',
      joined(terms, estimate, alpha, (arm) => boundedOf(arm, ends)),
      `An arm has very few people, or nearly all of them gave the same answer, so the usual interval would be too narrow. This one allows for other people who might answer at ${where}.`,
    );
  }
  const tied = sharedPeople || terms.some(({ arm }) => arm.hasClusters);
  if (spread.variance === 0) {
    if (tied || method === 'studentized')
      return notEstimable(estimate, 'everyone has the same value, and the ends of the scale are not known');
    return result(
      method,
      bootstrapOf(terms, method, estimate),
      'Everyone has the same value, so this interval has no width. That does not make it precise. Give the ends of the scale for a real interval.',
    );
  }
  if (tied) return result('cluster-t', tTest(estimate, spread, alpha));
  const interval = bootstrapOf(terms, method, estimate, alpha);
  if (isFinite(interval)) {
    const widen = method === 'studentized' && !estimator.textbook;
    return result(method, widen ? widened(interval, terms, spread, alpha) : interval);
  }
  return result(
    't',
    tTest(estimate, spread, alpha),
    'There are too few different values for a bootstrap, so this is a t interval, which may be too narrow. Give the ends of the scale for a safer one.',
  );
}
