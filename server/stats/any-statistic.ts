// Intervals for statistics that are no means, such as a ratio or a correlation.
import { variance } from 'd3-array';
import { createRandom } from '../../shared/random.ts';
import type { Span } from '../../shared/results.ts';
import { DEFAULT_SEED } from './bootstrap.ts';
import { ALPHA, tCritical } from './distributions.ts';
import { clamp, type Range, rangeOf, tidy } from './numbers.ts';
import { quantile } from './resampling/quantiles.ts';

const RESAMPLES = 2000;
const BOUNDS = [ALPHA / 2, 1 - ALPHA / 2];
/** With more units, resampling is enough, and leaving each one out is slow. */
const MOST_FOR_JACKKNIFE = 200;

type Statistic<Unit> = (units: readonly Unit[]) => number | null;

const isDefined = (value: number | null): value is number => Number.isFinite(value);

/** Resamples on which the statistic is undefined are left out. If most are, it gives nothing. */
function percentiles<Unit>(units: readonly Unit[], statistic: Statistic<Unit>, shares = BOUNDS): number[] {
  const random = createRandom(DEFAULT_SEED);
  const drawn = Array.from({ length: RESAMPLES }, () => statistic(units.map(() => random.pick(units))));
  const values = new Float64Array(drawn.filter(isDefined));
  return values.length < RESAMPLES / 2 ? [] : shares.map((at) => quantile(values, at));
}

function jackknifeMargin<Unit>(units: readonly Unit[], statistic: Statistic<Unit>): number {
  if (units.length > MOST_FOR_JACKKNIFE) return 0;
  const without = units.map((_, index) => statistic(units.toSpliced(index, 1))).filter(isDefined);
  const df = without.length - 1;
  return df < 1 ? 0 : tCritical(df) * df * Math.sqrt(variance(without)! / without.length);
}

/**
 * The percentile bootstrap interval is too narrow with few units, so it is widened to a jackknife t interval.
 * If the units vary so little that a bound is the furthest resample, it also allows for an unseen one of `extremes`.
 */
export function intervalOfStatistic<Unit>(
  units: readonly Unit[],
  statistic: Statistic<Unit>,
  { range, extremes }: { range: Range; extremes: readonly Unit[] },
): Span | null {
  const estimate = units.length > 0 ? statistic(units) : null;
  if (!isDefined(estimate)) return null;
  const [least, most, ...resampled] = percentiles(units, statistic, [0, 1, ...BOUNDS]);
  if (resampled.length === 0) return null;
  const margin = jackknifeMargin(units, statistic);
  const hardlyVaries = resampled.some((bound) => [least!, most!].map(tidy).includes(tidy(bound)));
  const unseen = hardlyVaries ? extremes.flatMap((unit) => percentiles([...units, unit], statistic)) : [];
  const [low, high] = rangeOf([...resampled, estimate - margin, estimate + margin, ...unseen]);
  return { estimate, low: clamp(low, range), high: clamp(high, range) };
}
