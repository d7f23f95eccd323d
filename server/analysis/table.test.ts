import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createRandom } from '../../shared/random.ts';
import { resultsSchema } from '../../shared/results.ts';
import { resultsJson } from '../report/results-files.ts';
import { newcombe, wilson } from '../stats/rates.ts';
import { resultsText } from '../report/terminal.ts';
import { analyseArms, analyseRows, times } from '../testing/analysis-examples.ts';

const near = (value) => expect.closeTo(value, 9);
const width = ({ low, high }) => high - low;

test('a column of 0 and 1 gets Wilson and Newcombe, with the bootstrap beside them', () => {
  const { type, arms, contrasts } = analyseArms({
    a: [...times(12, 1), ...times(28, 0)],
    b: [1, ...times(39, 0)],
  });
  expect(type).toBe('proportion');
  expect(arms[1]).toMatchObject({
    method: 'wilson',
    successes: 12,
    low: near(wilson(12, 40).low),
    bootstrap: { estimate: 0.3 },
  });
  expect(contrasts[0]).toMatchObject({ method: 'newcombe', high: near(newcombe(12, 40, 1, 40).high) });
});

test('an arm that does not vary gets the Wilson bound times the distance to each end', () => {
  const share = wilson(0, 20).high;
  const { arms, contrasts } = analyseArms({ a: times(20, 5), b: times(20, 0) }, { range: [0, 20] });
  expect(arms).toMatchObject([
    { method: 'wilson-bound', low: 0, high: near(20 * share) },
    { method: 'wilson-bound', low: near(5 - 5 * share), high: near(5 + 15 * share) },
  ]);
  expect(width(contrasts[0])).toBeGreaterThan(5);
});

test('with no known ends it is not estimable, unless a percentile interval is asked for by name', () => {
  const arms = { a: times(20, 0.1), b: times(20, 0.3) };
  expect(analyseArms(arms).contrasts[0]).toMatchObject({
    estimate: -0.2,
    low: null,
    p: null,
    method: 'not-estimable',
  });
  expect(analyseArms(arms, { method: 'bca' }).contrasts[0]).toMatchObject({
    low: -0.2,
    high: -0.2,
    p: null,
    notes: [expect.stringContaining('does not make it precise')],
  });
});

test('an empty or tiny arm says why it is not estimable', () => {
  const { arms, contrasts } = analyseArms({ c: [null], a: [4, 6], b: [1, 2, 3, 5, 8] });
  expect(arms[1]).toMatchObject({
    n: 2,
    estimate: 5,
    low: null,
    notes: ['Not estimable: fewer than 3 people have a value.'],
  });
  expect(contrasts[1]).toMatchObject({
    estimate: null,
    pAdjusted: null,
    notes: ['Not estimable: nobody in c has a value.'],
  });
});

test('missing values are counted, and bound the effect', () => {
  const rows = [
    ...[2, 4, 6, 'NA'].map((y) => ({ arm: 'a', y })),
    ...[1, 2, 3].map((y) => ({ arm: 'b', y })),
    { arm: '', y: 1 },
  ];
  const { notes, outcomes } = analyseRows(rows, { control: 'B', range: [0, 10] });
  expect(notes).toEqual([
    'Left out: 1 row with a missing value in "y".',
    'Left out: 1 row with a missing value in "arm".',
  ]);
  expect(outcomes[0].arms[1]).toMatchObject({ n: 3, missing: 1 });
  expect(outcomes[0].contrasts[0].bounds).toMatchObject({
    low: 12 / 4 - 2,
    high: 22 / 4 - 2,
    extremes: 'scale',
  });
});

test('people who are in both arms get the paired t interval', () => {
  const rows = [10, 50, 90, 30].flatMap((y, id) => [
    { arm: 'b', y, id },
    { arm: 'a', y: y + [1, 2, 3, 2][id], id },
  ]);
  const margin = 3.182446305284 * Math.sqrt(2 / 3 / 4);
  expect(analyseRows(rows, { control: 'b', person: 'id' }).outcomes[0].contrasts[0]).toMatchObject({
    method: 'cluster-t',
    low: near(2 - margin),
    high: near(2 + margin),
  });
});

test("an arm of persuaders is as uncertain as the persuaders' own means", () => {
  const rows = Array.from({ length: 60 }, (_, id) => ({
    arm: 'a',
    y: 10 * (id % 3) + (id % 2),
    by: `h${id % 3}`,
  }));
  const [arm] = analyseRows(rows, { partner: 'by' }).outcomes[0].arms;
  expect(arm).toMatchObject({
    method: 'cluster-t',
    partners: 3,
    high: near(10.5 + (4.302652729749 * 10) / Math.sqrt(3)),
  });
});

test('a rate with repeated rows is worth no more than its people', () => {
  const rows = Array.from({ length: 400 }, (_, row) => ({
    arm: 'a',
    y: Number(row < 100),
    participant: Math.floor(row / 10),
  }));
  expect(width(analyseRows(rows, { person: 'participant' }).outcomes[0].arms[0])).toBeGreaterThan(
    width(wilson(10, 40)),
  );
  expect(analyseRows(rows).outcomes).toEqual(analyseRows(rows, { person: 'participant' }).outcomes);
  expect(analyseRows(rows).notes).toEqual([expect.stringContaining('"participant" count as one person')]);
  expect(analyseRows(rows, { person: false }).outcomes[0].arms[0].n).toBe(400);
});

test('an interval that excludes 0 beside an adjusted p above 0.05 is explained', () => {
  const ones = (count) => [...times(count, 1), ...times(100 - count, 0)];
  const { contrasts } = analyseArms({ a: ones(33), b: ones(20), c: ones(21), d: ones(19) });
  expect(contrasts[0].low).toBeGreaterThan(0);
  expect(contrasts[0].pAdjusted).toBeCloseTo(3 * contrasts[0].p, 9);
  expect(contrasts[0].notes[0]).toContain('not significant after correction for 3 comparisons');
});

test('filters, subgroups and added contrasts', () => {
  const rows = Array.from({ length: 90 }, (_, row) => ({
    arm: 'abc'[row % 3],
    y: (row % 3) * (row < 30 ? 10 : 1) + (Math.floor(row / 3) % 5),
    site: ['x', 'y', 'z'][Math.floor(row / 30)],
  }));
  const [kept] = analyseRows(rows, { control: 'a', where: [['Site', 'X']], contrast: ['b+c vs a'] }).outcomes;
  expect(kept.contrasts.map(({ estimate, kind }) => [estimate, kind])).toEqual([
    [10, 'arms'],
    [20, 'arms'],
    [15, 'exploratory'],
  ]);
  const [bySite] = analyseRows(rows, { control: 'a', subgroup: 'site' }).outcomes[0].subgroups;
  expect(bySite.differences.map(({ estimate }) => estimate)).toEqual([9, 18, 0, 0]);
});

test.each([
  [{ a: [1, 'two'] }, {}, 'row 3, column "y": "two" is not a number'],
  [{ a: [1, 30] }, { range: [0, 20] }, 'row 3, column "y": "30" is outside 0 to 20'],
  [{ a: [1], b: [2] }, { control: 'none' }, 'There is no "none" in column "arm", which has: a, b.'],
  [{ a: [1], b: [2] }, { contrast: ['a vs a'] }, 'names an arm twice'],
  [{ a: [null] }, {}, 'has no row with both'],
])('%j with %j is refused', (arms, request, message) => {
  expect(() => analyseArms(arms, request)).toThrow(message);
});

const anyTable = fc.record({
  rows: fc
    .oneof(
      ...[
        [0, 1],
        [0, 0, 0, 0, 1],
        [0, 0, 0, 5, 20],
        [0.1, 0.2, 0.7, 3.3, 11, null],
      ].map((values) =>
        fc.array(
          fc.record({
            arm: fc.constantFrom('1', '2', 'constructor'),
            y: fc.constantFrom(...values),
            id: fc.nat(25),
            by: fc.nat(2),
            pre: fc.option(fc.nat(3)),
          }),
          { minLength: 1, maxLength: 70, size: 'max' },
        ),
      ),
    )
    .filter((rows) => rows.some(({ y }) => y !== null)),
  request: fc.record(
    {
      person: fc.constantFrom('id', false),
      partner: fc.constant('by'),
      baseline: fc.constant('pre'),
      subgroup: fc.constant('by'),
      range: fc.constant([0, 20]),
      method: fc.constantFrom('percentile', 'bca', 'studentized'),
      covariate: fc.constant(['pre', 'id']),
      moderator: fc.constant('pre'),
      cluster: fc.constant('by'),
      resamples: fc.constant(200),
      missing: fc.constant(false),
    },
    { requiredKeys: ['resamples', 'missing', 'person'] },
  ),
});

test('any table gives sound results, whose bytes ignore the order of its rows', () => {
  fc.assert(
    fc.property(anyTable, ({ rows, request }) => {
      const results = analyseRows(rows, request);
      expect(resultsSchema.parse(results)).toEqual(results);
      expect(resultsText(results)).not.toMatch(/NaN|undefined|Infinity/);
      expect(resultsJson(analyseRows(createRandom(1).shuffle(rows), request))).toBe(resultsJson(results));
      const { arms, contrasts } = results.outcomes[0];
      const given = [...arms, ...contrasts].filter(({ low }) => low !== null);
      expect(given.filter((interval) => !request.method && width(interval) <= 1e-9)).toEqual([]);
      expect(
        contrasts.filter(({ p, low, high }) => p !== null && p < 0.05 !== (low > 0 || high < 0)),
      ).toEqual([]);
    }),
    { seed: 1, numRuns: 150 },
  );
});
