import { expect, test } from 'vitest';
import { powerAt, powerSentence, sizeFor } from '../stats/power.ts';
import { loadStudy } from '../study/load.ts';
import { exampleStudy } from '../testing/analysis-examples.ts';
import { powerOfStudy } from './power-study.ts';

test("a study's plan shares alpha between its primary contrasts, and allows for dropout and pay", () => {
  const perArm = Math.ceil(sizeFor({ d: 0.5 }, 0.8, 0.025));
  const recruit = Math.ceil((2 * perArm) / 0.75);
  expect(powerOfStudy(exampleStudy(), { effect: { d: 0.5 }, dropout: 0.25 })).toMatchObject({
    outcome: 'given',
    comparisons: 2,
    perArm,
    recruit,
    cost: recruit * 25,
    asWritten: { perArm: 100 },
  });
});

test('unequal arms are planned by their weights', () => {
  const arms = [
    { id: 'control', control: true },
    { id: 'model', weight: 3 },
  ];
  const plan = powerOfStudy(exampleStudy({ arms }), { effect: { d: 0.3 }, perArm: 50, comparisons: 1 });
  expect(plan.total).toBe(200);
  expect(plan.power).toBeCloseTo(powerAt({ d: 0.3 }, 75), 2);
  expect(powerOfStudy(exampleStudy({ arms: [{ id: 'only' }] }))).toBeUndefined();
});

test('the plan for a crossed design says that it is for an interaction, and what each contrast can detect', async () => {
  const plan = powerOfStudy(await loadStudy('levers'));
  expect(powerSentence(plan)).toContain('in the interaction “');
  const least = (name) => plan.contrasts.find(({ kind, label }) => kind === name || label === name).effect.d;
  expect(least('interaction')).toBeCloseTo(plan.effect.d, 9);
  expect(least('stories-versus-reasons')).toBeLessThan(plan.effect.d / 1.5);
});

test('groups have the power of a t test on their means', async () => {
  // 30 groups of 4 in each arm, whose means have a variance of icc + (1 - icc) / 4.
  const study = await loadStudy('group');
  for (const icc of [0, 0.2, 1]) {
    const d = 0.5 / Math.sqrt(icc + (1 - icc) / 4);
    const { power } = powerOfStudy(study, { effect: { d: 0.5 }, perArm: 120, icc });
    expect(power).toBeCloseTo(powerAt({ d }, 30), 9);
    expect(powerOfStudy(study, { effect: { d: 0.5 }, icc }).perArm).toBe(4 * Math.ceil(sizeFor({ d }, 0.8)));
  }
  expect(powerSentence(powerOfStudy(study))).toContain('groups of 4 with an intraclass correlation of 0.2');
  expect(() => powerOfStudy(exampleStudy(), { icc: 0.1 })).toThrow('not clustered by group');
});

test('only the arms that meet in groups lose precision', async () => {
  const { contrasts } = powerOfStudy(await loadStudy('debate'), { icc: 1 });
  const [pairs, alone] = contrasts.map(({ effect }) => effect.d);
  expect(pairs / alone).toBeCloseTo(Math.sqrt(4 / 3), 2);
});
