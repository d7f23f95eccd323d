import { cross } from 'd3-array';
import type { BoundedSpan } from '../../shared/evaluation/profile.ts';
import type { Span } from '../../shared/results.ts';
import { ArmData, type Estimator } from '../stats/arm-data.ts';
import { rangeOf, type Range } from '../stats/numbers.ts';
import { spearman } from '../stats/agreement.ts';
import { intervalOfStatistic } from '../stats/any-statistic.ts';
import { DEFAULT_RESAMPLES, DEFAULT_SEED } from '../stats/bootstrap.ts';
import { estimateTerms } from '../stats/estimate.ts';

/**
 * The mean of values from 0 to `top`, by the methods of a study's outcomes. Values of one unit, such as
 * a person or a dialogue, count as one cluster. With too few units, the interval is the whole scale.
 */
function observedMeanOf(values: readonly { unit: string; value: number }[], top: number): Span | null {
  const range: Range = [0, top];
  const estimator: Estimator = {
    seed: DEFAULT_SEED,
    resamples: DEFAULT_RESAMPLES,
    method: 'studentized',
    rate: top === 1,
    range,
  };
  const rows = values.map(({ unit, value }) => ({
    participant: unit,
    value,
    arm: '',
    item: null,
    pre: null,
    post: null,
    partner: null,
  }));
  const { estimate, low, high } = estimateTerms(
    [{ arm: new ArmData('', rows, estimator), weight: 1 }],
    estimator,
  );
  return estimate === null ? null : { estimate, low: low ?? 0, high: high ?? top };
}

/**
 * Widens a figure to hold what it would be with the missing data at each extreme. With no `extremes`, nothing is
 * missing. If the figure does not exist at one of them, it has no bounds, and none is given.
 */
export function widened<S extends Span>(
  observed: S | null,
  extremes: readonly (Span | null)[],
): (S & BoundedSpan) | null {
  if (!observed || extremes.length === 0) return observed;
  const spans = extremes.filter((span) => span !== null);
  if (spans.length < extremes.length) return null;
  const [low, high] = rangeOf([observed, ...spans].flatMap((span) => [span.low, span.high]));
  const [least, most] = rangeOf(spans.map(({ estimate }) => estimate));
  return { ...observed, low, high, bounds: { low: least, high: most } };
}

/** The mean of values from 0 to `top`, of which null ones could be anything in that range. */
export function meanOf(
  values: readonly { unit: string; value: number | null }[],
  top = 1,
): BoundedSpan | null {
  const known = values.flatMap(({ unit, value }) => (value === null ? [] : { unit, value }));
  const filledWith = (filler: number): Span | null =>
    observedMeanOf(
      values.map(({ unit, value }) => ({ unit, value: value ?? filler })),
      top,
    );
  return widened(observedMeanOf(known, top), known.length < values.length ? [0, top].map(filledWith) : []);
}

/** A plot marks the middle of the bounds, as the estimate leaves out what is missing. */
export function plotted(span: BoundedSpan | null | undefined): Span | undefined {
  return span?.bounds ? { ...span, estimate: (span.bounds.low + span.bounds.high) / 2 } : (span ?? undefined);
}

export function pointLabel(label: string, span: BoundedSpan | null | undefined): string {
  return span?.bounds ? `${label} (middle of its range)` : label;
}

export type Pair = readonly [number, number];

/** Spearman's ρ with its interval. */
export function correlationOf(pairs: readonly Pair[]): Span | null {
  const rho = (drawn: readonly Pair[]): number | null =>
    spearman(
      drawn.map(([x]) => x),
      drawn.map(([, y]) => y),
    )?.rho ?? null;
  const [xs, ys] = [rangeOf(pairs.map(([x]) => x)), rangeOf(pairs.map(([, y]) => y))];
  const span = intervalOfStatistic(pairs, rho, { range: [-1, 1], extremes: cross(xs, ys) });
  // So few pairs can be in perfect order by chance, and every resample of them then is too.
  return span && pairs.length < 6 ? { ...span, low: -1, high: 1 } : span;
}
