import { mean, variance } from 'd3-array';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createRandom } from '../../shared/random.ts';
import { cohenKappa, cronbachAlpha, spearman } from './agreement.ts';
import { bootstrapInterval } from './bootstrap.ts';
import { hedgesG, oddsRatio } from './effect-sizes.ts';
import { quantile, sharesAt } from './resampling/quantiles.ts';
import { newcombe, wilson } from './rates.ts';
import { resample } from './resampling/resample.ts';
import { addSpreads, sampleOf, spreadOf } from './sample.ts';
import { chiSquareFit, chiSquareTable, fisherExact, holm, tTest } from './significance.ts';

const a = [3, 9, 4, 12, 7, 30, 5, 6];
const b = [2, 4, 1, 5, 3, 6];
const times = (count, value) => Array(count).fill(value);
const near = (value, digits = 9) => expect.closeTo(value, digits);

function bootstrapMean(people, { method, resamples }) {
  const sample = sampleOf(people);
  return bootstrapInterval([{ weight: 1, sample, draws: resample(sample, resamples, '1:1') }], method);
}

describe('answers from R', () => {
  test('Wilson and Newcombe', () => {
    expect(wilson(7, 45)).toMatchObject({ low: near(0.07745423484758), high: near(0.28783908872396) });
    expect(wilson(0, 0)).toMatchObject({ low: 0, high: 1 });
    const reach = wilson(0, 20).high;
    expect(newcombe(0, 20, 0, 20)).toEqual({ estimate: 0, low: near(-reach), high: near(reach) });
  });

  test("Welch's test and Hedges' g", () => {
    const samples = [a, b].map(sampleOf);
    const spread = addSpreads(samples.map((sample) => spreadOf({ weight: 1, sample })));
    expect(tTest(6, spread)).toMatchObject({
      t: near(1.87955055275825),
      df: near(7.83542699596584),
      p: near(0.09774681922152),
    });
    expect(hedgesG(...samples).estimate).toBeCloseTo(0.8253700317518, 9);
  });

  test('tests of counts', () => {
    expect(fisherExact([9, 31], [2, 40])).toBeCloseTo(0.02403008175507, 10);
    expect(
      chiSquareTable([
        [9, 31],
        [2, 40],
        [6, 30],
      ]).p,
    ).toBeCloseTo(0.06580352319379, 10);
    expect(chiSquareFit([50, 31, 19], [2, 1, 1]).p).toBeCloseTo(0.2369277586821, 10);
    expect(chiSquareFit([1e6, 1], [1, 1]).p).toBe(0);
  });

  test('Spearman with ties', () => {
    expect(spearman([1, 2, 2, 4, 5, 5, 7], [2, 1, 3, 3, 6, 5, 4])).toEqual({
      rho: near(0.79819872971661),
      p: near(0.03141392224585),
    });
    expect(spearman([1, 2, 3], [4, 5, 9])).toEqual({ rho: 1, p: 0 });
    expect(spearman([1, 2, 3], [4, 4, 4])).toBeNull();
  });

  // A million resamples in R, and in SciPy for BCa.
  test.each([
    ['percentile', 5.125, 15.875],
    ['bca', 5.75, 19],
    ['studentized', 4.751, 30.717],
  ])('the %s bootstrap', (method, low, high) => {
    const interval = bootstrapMean(a, { method, resamples: 200_000 });
    expect(Math.abs(interval.low - low)).toBeLessThan(0.13);
    expect(Math.abs(interval.high - high)).toBeLessThan(0.4);
  });
});

test('corrections for many tests keep the order given', () => {
  expect(holm([0.04, 0.01, 0.03, 0.6])).toEqual([0.09, 0.04, 0.09, 0.6].map((p) => near(p)));
});

test('kappa, alpha and the odds ratio, worked by hand', () => {
  expect(cohenKappa(['y', 'y', 'n', 'n'], ['y', 'n', 'n', 'n'])).toBe(0.5);
  expect(cohenKappa(['y', 'y'], ['y', 'y'])).toBeNull();
  expect(
    cronbachAlpha([
      [1, 1],
      [2, 3],
      [3, 2],
    ]),
  ).toBeCloseTo(2 / 3, 12);
  expect(oddsRatio(10, 20, 5, 25).estimate).toBe(4);
  expect(oddsRatio(0, 20, 0, 25)).toBeUndefined();
});

const random = createRandom(1);
test.each(
  Object.entries({
    'an odd number of people': Array.from({ length: 5 }, () => random.normal()),
    'many people': Array.from({ length: 700 }, () => Math.exp(random.normal())),
    'few values': [...times(900, 0), ...times(97, 5), ...times(3, 20)],
    'unequal numbers of rows': Array.from({ length: 200 }, () => times(1 + random.int(4), random.normal())),
  }),
)('resamples of %s have the mean and variance that theory gives', (_, people) => {
  const sample = sampleOf(people);
  const { shifts, variances } = resample(sample, 40_000, 1);
  const expected = (sample.variance * (sample.people - 1)) / sample.people;
  expect(Math.abs(mean([...shifts]))).toBeLessThan(0.02 * Math.sqrt(expected));
  expect(variance([...shifts]) / expected).toBeCloseTo(1, 1.3);
  expect(mean([...variances]) / expected).toBeCloseTo(1, 1.3);
});

test("repeating each person's row leaves the interval as wide as it was", () => {
  const options = { method: 'bca', resamples: 1000 };
  const repeated = a.map((value) => times(4, value));
  expect(bootstrapMean(repeated, options)).toEqual(bootstrapMean(a, options));
});

test('a value that is not a number is never counted as 0', () => {
  expect(() => sampleOf([1, Number.NaN, 3])).toThrow('not a number');
  expect(() => sampleOf([[1, Number.NaN], [3]])).toThrow('not a number');
});

test('sharesAt undoes quantile', () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 0, max: 20 }), { minLength: 2 }), fc.nat(100), (list, percent) => {
      const values = new Float64Array(list);
      const [first, last] = sharesAt(values, quantile(values, percent / 100), 1e-9);
      expect(first - 1e-9).toBeLessThanOrEqual(percent / 100);
      expect(last + 1e-9).toBeGreaterThanOrEqual(percent / 100);
    }),
    { seed: 1 },
  );
});
