import { mean } from 'd3-array';
import { describe, expect, test } from 'vitest';
import { createRandom } from '../../../shared/random.ts';
import { datasetOf, exampleStudy, measures, times } from '../../testing/analysis-examples.ts';
import { isClear } from '../caveats.ts';
import { createObserver } from '../observe.ts';
import { analyseStudy } from '../study.ts';

const PER_ARM = 40;
const SEEDS = 16;

const analyse = (study, people) =>
  analyseStudy(
    study,
    datasetOf(
      study,
      people.map((person, index) => ({
        participant: `p${index}`,
        status: 'completed',
        measures: [],
        ...person,
      })),
    ),
  );

/** For each type of outcome: a person's answers when `lift` is added to their chances, and what a lift of 1 does. */
const TYPES = {
  mean: {
    outcome: { type: 'mean', from: 'after.belief' },
    answer: (random, lift) => ({ 'after.belief': random.int(71) + 30 * lift }),
    effect: 30,
  },
  'mean with a baseline': {
    outcome: { type: 'mean', from: 'after.belief', baseline: 'before.belief' },
    answer: (random, lift, pre = random.int(50)) => ({
      'before.belief': pre,
      'after.belief': pre + random.int(21) + 30 * lift,
    }),
    effect: 30,
  },
  action: {
    outcome: { type: 'proportion', from: 'chat.acted' },
    answer: (random, lift) => ({ 'chat.acted': Number(random.next() < 0.3 + 0.4 * lift) }),
    effect: 0.4,
  },
  proportion: {
    outcome: { type: 'proportion', from: 'after.belief', atLeast: 70 },
    answer: (random, lift) => ({ 'after.belief': random.next() < 0.3 + 0.4 * lift ? 90 : 10 }),
    effect: 0.4,
  },
  likert: {
    outcome: { type: 'likert', from: 'after.kind' },
    answer: (random, lift) => ({ 'after.kind': 1 + random.int(4) + lift }),
    effect: 1,
  },
  shift: {
    outcome: { type: 'shift', from: 'after.belief', baseline: 'before.belief' },
    answer: (random, lift) => ({
      'before.belief': random.int(71),
      'after.belief': random.int(71) + 30 * lift,
    }),
    effect: 30,
  },
  'repeated shift': {
    outcome: { type: 'shift', from: 'guess.post', baseline: 'guess.pre' },
    answer: (random, lift) => ({
      'guess.pre@q1': 50,
      'guess.post@q1': random.int(71) + 30 * lift,
      'guess.pre@q2': 50,
      'guess.post@q2': random.int(71) + 30 * lift,
    }),
    effect: 30,
  },
};

/** Ways to lose someone's last value of a measure. */
const LOSSES = {
  'are cut off': () => ({ status: 'technical-failure' }),
  'are still at work': () => ({ status: 'in-progress' }),
  'erase their data': () => ({ status: 'erased', measures: [] }),
  withdraw: () => ({ status: 'withdrew' }),
  'leave it blank': (lost) => ({ declined: [lost] }),
};

describe.each(Object.entries(TYPES))('a planted difference in a %s', (name, { outcome, answer, effect }) => {
  const study = exampleStudy({
    outcomes: [{ id: 'y', primary: true, ...outcome }],
    analysis: { resamples: 1000 },
  });
  const observer = createObserver(study);
  const valueOf = (person) =>
    observer.observe({ participant: 'p', status: 'completed', ...person }).participant.values.y;
  // Leaving without acting is itself the outcome, and an action is no question.
  const losses = Object.entries(LOSSES).filter(([how]) => name !== 'action' || !/withdraw|blank/.test(how));

  test.each(losses)('is still within the bounds when the least favourable people %s', (how, lose) => {
    let [missed, invented] = [0, 0];
    for (let seed = 0; seed < SEEDS; seed++) {
      const random = createRandom(`${name} ${how} ${seed}`);
      const [lift, direction] = [seed % 2, random.pick([1, -1])];
      const arms = ['control', 'model'].map((arm) =>
        Array.from({ length: PER_ARM }, () => ({
          arm,
          items: { quiz: ['q1', 'q2'] },
          measures: measures(answer(random, arm === 'model' ? lift : 0)),
        })),
      );
      const whole = mean(arms[1], valueOf) - mean(arms[0], valueOf);
      // One arm loses its highest values and the other its lowest, so both push the difference one way.
      const spoilt = arms.flatMap((people, side) => {
        const count = side === 1 ? 2 + random.int(24) : random.int(8);
        const sorted = people.toSorted(
          (a, b) => direction * (side === 1 ? 1 : -1) * (valueOf(a) - valueOf(b)),
        );
        return sorted.map((person, rank) => {
          const lost = person.measures.at(-1);
          return rank < count ? { ...person, measures: person.measures.slice(0, -1), ...lose(lost) } : person;
        });
      });
      const [contrast] = analyse(study, spoilt).outcomes[0].contrasts;
      expect(contrast.caveats.join(' ')).toContain('Answers are missing');
      expect(contrast.bounds.low).toBeLessThanOrEqual(whole + 1e-9);
      expect(contrast.bounds.high).toBeGreaterThanOrEqual(whole - 1e-9);
      const { interval } = contrast.bounds;
      if (contrast.low === null) continue;
      missed += Number(interval.low > lift * effect || interval.high < lift * effect);
      const isFinding = isClear(contrast) && !contrast.inconclusive;
      invented += Number(how === 'are cut off' && lift === 0 && isFinding);
    }
    // A 95% interval may miss now and then.
    expect(missed).toBeLessThanOrEqual(2);
    expect(invented).toBeLessThanOrEqual(1);
  });

  test('gives no finding through an exclusion that is made from the outcome', () => {
    const exclusions = [
      { id: 'low', from: outcome.from, atMost: { action: 0, likert: 2 }[name] ?? 30, reason: 'Low' },
    ];
    const random = createRandom(name);
    const people = times(PER_ARM, ['control', 'model'])
      .flat()
      .map((arm) => ({ arm, measures: measures(answer(random, 0)) }));
    const { withExclusions } = analyse(
      exampleStudy({ outcomes: study.outcomes, analysis: { resamples: 1000, exclusions } }),
      people,
    );
    expect(withExclusions[0].contrasts[0]).toMatchObject({
      estimate: null,
      p: null,
      notes: [expect.stringContaining('depends on the outcome')],
    });
  });
});

describe('an action rate', () => {
  const study = exampleStudy({
    outcomes: [{ id: 'y', type: 'proportion', from: 'chat.acted', primary: true }],
    analysis: { resamples: 1000 },
  });
  const acted = (value) => measures({ 'chat.acted': value });
  const controls = times(10, [0, 1])
    .flat()
    .map((value) => ({ arm: 'control', measures: acted(value) }));
  const seen = (person) => {
    const { observations, missing } = createObserver(study).observe({
      participant: 'p',
      arm: 'model',
      measures: acted(0),
      ...person,
    });
    return observations[0]?.value ?? missing[0].reason;
  };
  const chat = (state) => [{ step: 'chat', item: null, state }];

  test.each([
    [{ status: 'withdrew', steps: chat('open') }, 0],
    [{ status: 'timed-out', measures: [] }, 0],
    [{ status: 'technical-failure', steps: chat('done') }, 0],
    [{ status: 'technical-failure', steps: chat('done'), measures: acted(1) }, 1],
    [{ status: 'withdrew', steps: chat('failed') }, 'cut-off'],
    [{ status: 'completed', steps: chat('failed') }, 'cut-off'],
    [{ status: 'no-partner', steps: chat('open') }, 'cut-off'],
    [{ status: 'released', measures: [] }, 'cut-off'],
    [{ status: 'in-progress', steps: chat('open') }, 'in-progress'],
    [{ status: 'completed', steps: chat('skipped'), measures: [] }, 'not-asked'],
  ])('counts %j as %j', (person, expected) => {
    expect(seen(person)).toBe(expected);
  });

  test('is not estimable where the model never answered', () => {
    const results = analyse(study, [
      ...controls,
      ...times(20, { arm: 'model', status: 'technical-failure', measures: acted(0) }),
    ]);
    expect(results.outcomes[0].arms[1]).toMatchObject({ n: 0, missing: 20, cutOff: 20, estimate: null });
    expect(results.outcomes[0].contrasts[0]).toMatchObject({
      estimate: null,
      p: null,
      bounds: { low: -0.5, high: 0.5 },
    });
    expect(results.methods).toMatch(
      /chose to leave before taking it counts.*technical failure, counts as missing/,
    );
  });

  test('is not 100% where the model failed for everyone after some had acted', () => {
    const failed = (value) => ({ arm: 'model', status: 'technical-failure', measures: acted(value) });
    const [outcome] = analyse(study, [...controls, ...times(14, failed(1)), ...times(6, failed(0))]).outcomes;
    expect(outcome.arms[1]).toMatchObject({ estimate: null, successes: 14, bounds: { low: 0.7, high: 1 } });
  });
});
