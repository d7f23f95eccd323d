import { sum } from 'd3-array';
import type { BootstrapMethod, Span } from '../../shared/results.ts';
import { clamp } from './numbers.ts';
import { ALPHA, normalCdf, normalQuantile, tP, zCritical } from './distributions.ts';
import { quantile, sharesAt } from './resampling/quantiles.ts';
import type { Draws } from './resampling/resample.ts';
import { addSpreads, estimateOf, noiseOf, type Sample, spreadOf, type Weighted } from './sample.ts';

export const DEFAULT_SEED = 1;
export const DEFAULT_RESAMPLES = 10_000;

type Terms = readonly Weighted<{ sample: Sample; draws: Draws }>[];
/** `tails` are the one-sided levels at which each bound would reach 0. */
type Bounds = { low: number; high: number; tails: [number, number] };

function combine(terms: Terms, part: keyof Draws): Float64Array {
  const combined = new Float64Array(terms[0]!.draws[part].length);
  for (const { weight, draws } of terms) {
    const values = draws[part];
    const factor = part === 'shifts' ? weight : weight * weight;
    for (let at = 0; at < combined.length; at++) combined[at]! += factor * values[at]!;
  }
  return combined;
}

/** BCa's measure of skew, from leaving out one person at a time. */
function acceleration(terms: readonly Weighted<{ sample: Sample }>[]): number {
  let [squares, cubes] = [0, 0];
  for (const { weight, sample } of terms) {
    const { residuals, sizes, rows, people } = sample;
    const falls = residuals.map((residual, index) => residual && residual / (rows - sizes[index]!));
    const centre = sum(falls) / people;
    for (const fall of falls) {
      const influence = (weight * (people - 1) * (fall - centre)) / people;
      squares += influence * influence;
      cubes += influence * influence * influence;
    }
  }
  return squares && cubes / (6 * squares ** 1.5);
}

/** The percentile interval is BCa with no bias and no skew. */
function percentileBounds(terms: Terms, estimate: number, corrected: boolean, alpha: number): Bounds {
  const shifts = combine(terms, 'shifts');
  const inside = (share: number): number => clamp(share, [1e-9, 1 - 1e-9]);
  const bias = corrected ? normalQuantile(inside(sum(sharesAt(shifts, 0, noiseOf(terms))) / 2)) : 0;
  const skew = corrected ? acceleration(terms) : 0;
  const shareFor = (z: number): number =>
    normalCdf(bias + (bias + z) / Math.max(1e-9, 1 - skew * (bias + z)));
  const levelFor = (share: number): number => {
    const z = normalQuantile(inside(share)) - bias;
    return share === 0 || share === 1 ? share : normalCdf(z / Math.max(1e-9, 1 + skew * z) - bias);
  };
  const [first, last] = sharesAt(shifts, -estimate, noiseOf(terms));
  return {
    low: estimate + quantile(shifts, shareFor(-zCritical(alpha))),
    high: estimate + quantile(shifts, shareFor(zCritical(alpha))),
    tails: [levelFor(last), 1 - levelFor(first)],
  };
}

/** A resample in which everyone is alike has an infinite t, so a bound can be infinite. */
function studentizedBounds(terms: Terms, estimate: number, error: number, alpha: number): Bounds {
  const pivots = combine(terms, 'shifts');
  const variances = combine(terms, 'variances');
  const noise = noiseOf(terms);
  for (let at = 0; at < pivots.length; at++) {
    pivots[at] = Math.abs(pivots[at]!) <= noise ? 0 : pivots[at]! / Math.sqrt(variances[at]!);
  }
  const [first, last] = sharesAt(pivots, estimate / error, noise / error);
  return {
    low: estimate - error * quantile(pivots, 1 - alpha / 2),
    high: estimate - error * quantile(pivots, alpha / 2),
    tails: [1 - first, last],
  };
}

/** The interval for a weighted sum of arms' means. Its p-value is the level at which it would just reach 0. */
export function bootstrapInterval(
  terms: Terms,
  method: BootstrapMethod,
  estimate = estimateOf(terms),
  alpha = ALPHA,
): Span & { p: number | null } {
  if (sum(terms, ({ sample }) => sample.variance) === 0)
    return { estimate, low: estimate, high: estimate, p: null };
  const { variance, df } = addSpreads(terms.filter(({ sample }) => sample.variance > 0).map(spreadOf));
  const error = Math.sqrt(variance);
  const { low, high, tails } =
    method === 'studentized'
      ? studentizedBounds(terms, estimate, error, alpha)
      : percentileBounds(terms, estimate, method === 'bca', alpha);
  const denoise = (bound: number): number => (Math.abs(bound) <= noiseOf(terms) ? 0 : bound);
  // Resampling cannot tell small p-values apart, and Holm's correction needs them. There the t distribution takes over.
  const floor = Math.min(2 / terms[0]!.draws.shifts.length, tP(estimate / error, df));
  return { estimate, low: denoise(low), high: denoise(high), p: clamp(2 * Math.min(...tails), [floor, 1]) };
}
