import { sum } from 'd3-array';

/** One arm's values, reduced to what intervals need. People are in order of value, so row order never matters. */
export interface Sample {
  people: number;
  rows: number;
  /** Over rows, so someone with more rows weighs more. */
  mean: number;
  /** The squared standard error of the mean, with people as the unit. It is 0 when all people are alike. */
  variance: number;
  /** Each person's rows, less the mean, summed. */
  residuals: Float64Array;
  /** Each person's count of rows. */
  sizes: Float64Array;
  /** Differences smaller than this are floating-point noise. */
  noise: number;
}

/** An arm's part in a weighted sum of means: +1 and -1 in a plain difference. */
export type Weighted<T> = T & { weight: number };

/** One value for each person, or each person's list of values. */
type People = readonly number[] | readonly (readonly number[])[];

/** Every estimate starts here, and d3's sums would pass over a NaN as if it were 0. */
function totalOf(values: Float64Array): number {
  let total = 0;
  for (let at = 0; at < values.length; at++) total += values[at]!;
  if (Number.isFinite(total)) return total;
  throw new RangeError('A sample holds a value that is not a number.');
}

function totalsOf(people: People): { totals: Float64Array; sizes: Float64Array } {
  if (people.every((person) => typeof person === 'number')) {
    return {
      totals: new Float64Array(people).sort(),
      sizes: new Float64Array(people.length).fill(1),
    };
  }
  const units = people
    .map((values) => ({
      total: totalOf(new Float64Array(values).sort()),
      size: values.length,
    }))
    .sort((a, b) => a.total - b.total || a.size - b.size);
  return {
    totals: new Float64Array(units.map(({ total }) => total)),
    sizes: new Float64Array(units.map(({ size }) => size)),
  };
}

export function sampleOf(people: People): Sample {
  const { totals, sizes } = totalsOf(people);
  const rows = totalOf(sizes);
  const mean = totalOf(totals) / rows;
  const noise = 1e-11 * Math.max(Math.abs(totals[0] ?? 0), Math.abs(totals.at(-1) ?? 0));
  const residuals = new Float64Array(totals.length);
  let squares = 0;
  for (let at = 0; at < totals.length; at++)
    squares += (residuals[at] = totals[at]! - sizes[at]! * mean) ** 2;
  if (residuals.every((residual) => Math.abs(residual) <= noise)) residuals.fill((squares = 0));
  const variance = squares && ((squares / rows ** 2) * totals.length) / (totals.length - 1);
  return { people: totals.length, rows, mean, variance, residuals, sizes, noise };
}

/** The share of people who have the commonest value, in a sample with one value each. */
export function commonestShare({ residuals, people, noise }: Sample): number {
  let [longest, run] = [0, 0];
  for (let person = 0; person < people; person++) {
    run = person > 0 && residuals[person]! - residuals[person - 1]! <= noise ? run + 1 : 1;
    longest = Math.max(longest, run);
  }
  return longest / people;
}

export function estimateOf(terms: readonly Weighted<{ sample: Sample }>[]): number {
  const estimate = sum(terms, ({ weight, sample }) => weight * sample.mean);
  return Math.abs(estimate) <= noiseOf(terms) ? 0 : estimate;
}

export function noiseOf(terms: readonly { sample: Sample }[]): number {
  return sum(terms, ({ sample }) => sample.noise);
}

/** A variance with its degrees of freedom. */
export interface Spread {
  variance: number;
  df: number;
}

/** Adds independent variances, with Satterthwaite's degrees of freedom. */
export function addSpreads(parts: readonly Spread[]): Spread {
  const variance = sum(parts, (part) => part.variance);
  return { variance, df: variance ** 2 / sum(parts, (part) => part.variance ** 2 / part.df) };
}

export function spreadOf({ weight, sample }: Weighted<{ sample: Sample }>): Spread {
  return { variance: weight ** 2 * sample.variance, df: sample.people - 1 };
}
