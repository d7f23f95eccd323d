import { cross, mean, range, sum } from 'd3-array';
import { expect, test } from 'vitest';
import { createRandom } from '../../shared/random.ts';
import { cohenKappa } from './agreement.ts';
import { intervalOfStatistic } from './any-statistic.ts';

const ANY = { range: [-Infinity, Infinity], extremes: [] };

test("a mean's interval holds both the t interval and the percentile one", () => {
  expect(intervalOfStatistic([3, 9, 4, 12, 7, 30, 5, 6], mean, ANY)).toEqual({
    estimate: 9.5,
    low: expect.closeTo(2.19, 1),
    high: expect.closeTo(16.81, 1),
  });
  expect(intervalOfStatistic([1, 2], () => null, ANY)).toBeNull();
});

test('the interval of a ratio over six scenarios holds the truth', () => {
  const random = createRandom(1);
  const ratio = (units) => sum(units, ([top]) => top) / sum(units, ([, bottom]) => bottom);
  const held = range(400).map(() => {
    const units = range(6).map(() => [10 + random.int(16), 10 + random.int(16)]);
    const { low, high } = intervalOfStatistic(units, ratio, ANY);
    return Number(low <= 1 && high >= 1);
  });
  expect(mean(held)).toBeGreaterThan(0.92);
});

test('agreement on three rare cases is not certain', () => {
  const pairs = range(100).map((index) => (index < 3 ? [1, 1] : [0, 0]));
  const kappa = (units) =>
    cohenKappa(
      units.map(([label]) => label),
      units.map(([, score]) => score),
    );
  const span = intervalOfStatistic(pairs, kappa, { range: [-1, 1], extremes: cross([0, 1], [0, 1]) });
  expect(span).toMatchObject({ estimate: 1, high: 1 });
  expect(span.low).toBeLessThan(0.6);
});
