import { describe, expect, test } from 'vitest';
import { createRandom } from '../../../shared/random.ts';
import { analyseArms, analyseRows } from '../../testing/analysis-examples.ts';

const build = (count, rowOf) => Array.from({ length: count }, (_, row) => rowOf(row));
const analyse = (rows, request) => analyseRows(rows, { resamples: 200, ...request });
const sizes = (rows, request) => analyse(rows, request).outcomes[0].arms.map(({ n }) => n);
const ratings = build(40, (row) => ({ arm: 'ab'[row % 2], y: 1 + (row % 7) }));

describe('who gave each row', () => {
  const valueOf = (person, row) => 50 + 20 * Math.sin(person) + Math.cos(row);
  const trials = (column) =>
    build(480, (row) => ({
      row,
      [column]: row % 40,
      arm: 'ab'[row % 2],
      trial: Math.floor(row / 40),
      y: valueOf(row % 40, row),
    }));
  const twice = (column) =>
    build(80, (row) => ({ [column]: row >> 1, arm: 'ab'[row % 2], y: valueOf(row >> 1, row) + (row % 2) }));

  test('ids under a heading that says they are people are used', () => {
    expect(sizes(trials('Subject'))).toEqual([20, 20]);
    expect(analyse(twice('participant')).outcomes[0].contrasts[0]).toMatchObject({
      method: 'cluster-t',
      p: expect.closeTo(0, 4),
    });
  });

  test.each([
    ['trials', trials('vp')],
    ['conditions', twice('vp')],
    ['a second attempt', build(60, (row) => ({ vp: `A${row % 58}X`, arm: 'ab'[row % 2], y: row % 9 }))],
  ])('ids that repeat over %s under any other heading stop the analysis', (_, rows) => {
    expect(() => analyse(rows)).toThrow(
      /column "vp" look like repeated ids.*--person "vp".*--cluster "vp".*--no-person/,
    );
    expect(sizes(rows, { person: false })).toEqual([rows.length / 2, rows.length / 2]);
    expect(analyse(rows, { cluster: 'vp' }).outcomes[0].contrasts[0].method).toBe('ols-cr2');
  });

  test('parties, ages, topics and other answers are not taken for people', () => {
    for (let seed = 0; seed < 60; seed++) {
      const random = createRandom(seed);
      const count = random.pick([20, 60, 600]);
      const rows = build(count, (row) => {
        const [arm, age, topic] = [row % 2, 18 + random.int(60), (row >> 1) % 10];
        return {
          ...(seed % 2 === 0 && { id: row }),
          arm: 'ab'[arm],
          pid: 1 + random.int(7),
          subject: random.pick(['maths', 'art', 'history']),
          age,
          seconds: 200 + random.int(400),
          turns: arm * (3 + random.int(12)),
          day: `2026-03-${10 + 10 * arm + random.int(9)}`,
          ...(count > 60 && { topic: `t${topic}` }),
          y: age / 10 + topic + random.normal(),
        };
      });
      expect(sizes(rows)).toEqual([count / 2, count / 2]);
    }
  });

  test('a table with a column for before and one for after is compared in pairs', () => {
    const long = twice('participant');
    const wide = build(40, (person) => ({ arm: '', pre: long[2 * person].y, y: long[2 * person + 1].y }));
    const { estimate, low, high, p } = analyse(long, { control: 'a' }).outcomes[0].contrasts[0];
    expect(analyse(wide, { arm: undefined, baseline: 'pre' }).outcomes[0].contrasts).toMatchObject([
      { arm: 'y', versus: 'pre', estimate, low, high, p: expect.closeTo(p, 12) },
    ]);
  });
});

describe('codes for a missing value', () => {
  test.each([-99, -9, -1, 99, 999, 98, -1000, 9999])(
    '%d among ratings stops the analysis until it is settled',
    (code) => {
      const rows = [{ arm: 'a', y: code }, { arm: 'a', y: code }, ...ratings];
      expect(() => analyse(rows)).toThrow(
        `row 2, column "y": "${code}" lies far from the other values. If it stands for a missing value, add --missing ${code}.`,
      );
      expect(analyse(rows, { missing: [`${code}.0`] }).outcomes[0].arms[0]).toMatchObject({
        n: 20,
        missing: 2,
      });
      expect(sizes(rows, { missing: false })).toEqual([22, 20]);
    },
  );

  test('a second code is still noticed, also in a baseline or a covariate', () => {
    const rows = [
      { arm: 'a', y: -99, pre: 1 },
      { arm: 'a', y: 2, pre: -98 },
      ...ratings.map((row) => ({ ...row, pre: row.y })),
    ];
    expect(() => analyse(rows, { missing: ['-99'], baseline: 'pre' })).toThrow('--missing -98');
    expect(() => analyse(rows, { missing: ['-99'], covariate: ['pre'] })).toThrow('--missing -98');
    expect(sizes(rows, { missing: ['-99', 'pre=2', 'pre=-98'], covariate: ['pre'] })).toEqual([21, 20]);
  });

  test.each([
    ['a large gift', [0, 0, 0, 1, 2, 0, 1, 5, 0, 2, 700]],
    ['a slider near its top', [3, 20, 35, 50, 41, 62, 77, 12, 88, 99, 99]],
    ['shifts', [-1, 0, 0, 1, 2, 3, 0, 1, -1, 4]],
    ['a scale around zero', [-1, 1, 1, -1, 1, 1, 1, 1, 1, 1, 1]],
    ['a loss', [-99, -40, -10, 0, 5, 30, 80, 2, -60, 1]],
  ])('%s is no code', (_, a) => {
    expect(analyseArms({ a }).arms[0].n).toBe(a.length);
  });

  test('a capital or a full stop makes no new arm', () => {
    expect(sizes([{ arm: 'A.', y: 1 }, ...ratings])).toEqual([21, 20]);
  });

  test('what programs write for no value is no arm, unless it is the control', () => {
    const rows = [...['#N/A', '.', 'NaN', '#REF!', 'null'].map((arm) => ({ arm, y: 1 })), ...ratings];
    expect(analyse(rows).notes).toEqual([
      'Left out: 5 rows with a missing value in "arm" ("#N/A", "#REF!", ".", "NaN", "null").',
    ]);
    expect(sizes(rows, { control: 'null' })).toEqual([1, 20, 20]);
  });

  test.each([
    ['Moyenne', 40],
    ['Grand total', 0],
    ['-99', 7],
  ])('an arm "%s" in row %d stops the analysis until it is settled', (arm, row) => {
    const rows = ratings.toSpliced(row, 0, { arm, y: 4 });
    expect(() => analyse(rows)).toThrow(`add --missing "${arm}"`);
    expect(sizes(rows, { missing: [arm] })).toEqual([20, 20]);
    expect(sizes(rows, { missing: false })).toHaveLength(3);
  });
});

describe("Qualtrics' exports", () => {
  const relabel = (labels) => ratings.map(({ arm, y }) => ({ arm, y: labels[y - 1] }));
  const SEVEN = [
    'Strongly disagree',
    'Disagree',
    'Somewhat disagree',
    'Neither agree nor disagree',
    'Somewhat agree',
    'Agree',
    'Strongly Agree',
  ];

  test.each([
    [1, 0],
    ['Survey Preview', 'IP Address'],
  ])('previews marked %j are counted apart', (preview, real) => {
    const rows = [
      ...build(5, () => ({ arm: 'a', y: 1, Status: preview })),
      ...ratings.map((row) => ({ ...row, Status: real })),
    ];
    const exported = rows.map((row, index) => ({ ...row, ResponseId: `R_${index}` }));
    expect(analyse(exported)).toMatchObject({
      outcomes: analyse(ratings).outcomes,
      notes: [expect.stringContaining('5 rows that Qualtrics marks')],
    });
    expect(sizes(exported, { where: [['Status', String(preview)]] })).toEqual([5]);
    expect(sizes(rows)).toEqual([25, 20]);
  });

  test('labels give the results that their numbers give', () => {
    const { outcomes } = analyse(ratings);
    expect(analyse(relabel(SEVEN)).outcomes).toEqual(outcomes);
    expect(analyse(relabel(['1 - Not at all', 2, 3, 4, 5, 6, 'Very much (7)'])).outcomes).toEqual(outcomes);
    expect(analyse(relabel('gfedcba'.split('')), { labels: 'GFEDCBA'.split('') }).outcomes).toEqual(outcomes);
  });

  test('labels that fit scales of different lengths are not guessed at', () => {
    expect(() => analyse(relabel(SEVEN).filter(({ y }) => /^(Dis)?agree$/i.test(y)))).toThrow('--labels');
  });
});
