import { range } from 'd3-array';
import { expect, test } from 'vitest';
import { readExport } from '../analysis/read-export.ts';
import { loadShippedStudies } from '../study/load.ts';
import { exampleStudy, measures } from '../testing/analysis-examples.ts';
import { exportOf } from '../testing/exports.ts';
import { compareRuns } from './compare.ts';
import { comparisonText, effectsCsv, renderComparison } from './report.ts';

const BELIEF = { id: 'belief', type: 'mean', from: 'after.belief', primary: true };
const CONTROL = { id: 'control', control: true, persona: 'script' };
const TREATED = { id: 'model', persona: 'guide' };

/** A run in which each arm's 30 people answer its mean, or 10 more or less. `lost` of the model's people leave. */
async function runOf(model, day, means, { study = {}, persona = {}, lost = 0, ...facts } = {}) {
  const personas = {
    guide: { model: `openai:${model}`, prompt: 'Offer [[TARGET]].', ...persona },
    script: { script: ['See [[TARGET]].'] },
  };
  const people = Object.entries(means).flatMap(([arm, mean]) =>
    range(30).map((index) => ({
      participant: `${arm}${index}`,
      arm,
      ...(arm === 'model' && index < lost
        ? { status: 'withdrew', measures: [] }
        : {
            status: 'completed',
            measures: measures({ 'after.belief': mean + 10 * ((index % 3) - 1), 'chat.acted': 0 }),
          }),
    })),
  );
  const full = exampleStudy({ arms: [CONTROL, TREATED], personas, outcomes: [BELIEF], ...study });
  return { name: model, plans: await readExport(await exportOf(full, people, { day, ...facts })) };
}

const outcomeOf = async (...runs) => compareRuns(await Promise.all(runs)).studies[0].outcomes[0];
const first = (options) => runOf('a', '2025-01-01', { control: 40, model: 45 }, options);
const second = (options) => runOf('b', '2025-07-02', { control: 20, model: 35 }, options);
const third = (options) => runOf('c', '2026-01-01', { control: 50, model: 75 }, options);
/** The variance of the mean of one arm. */
const VARIANCE = 2000 / 29 / 30;

test('each model is measured against the control of its own run, pooled, and followed over time', async () => {
  const comparison = compareRuns(await Promise.all([third(), first(), second()]));
  const [{ outcomes, differences }] = comparison.studies;
  const [{ runs, pooled, trend }] = outcomes;
  const se = expect.closeTo(Math.sqrt(2 * VARIANCE));
  expect(runs.map(({ effect }) => effect)).toEqual([5, 15, 25].map((estimate) => ({ estimate, se })));
  // With equal errors, the interval is the plain t interval of 5, 15 and 25.
  expect(pooled).toMatchObject({
    estimate: expect.closeTo(15),
    low: expect.closeTo(15 - (4.302653 * 10) / Math.sqrt(3)),
  });
  expect(trend).toMatchObject({
    estimate: expect.closeTo(20, 1),
    fitted: [expect.closeTo(5, 1), expect.closeTo(25, 1)],
  });
  expect(differences).toEqual([]);
  expect(comparisonText(comparison)).toMatch(/not randomised.*From 2025-01-01 to 2026-01-01 it rose/s);
  expect(effectsCsv(comparison)).toMatch(
    /belief,difference,example.2025-01-01,2025-01-01,openai:a,true,5,2.14/,
  );
});

test('a planned contrast that runs the other way gives the same effect', async () => {
  const study = { analysis: { contrasts: [{ id: 'back', arms: ['control'], versus: ['model'] }] } };
  const [arm] = (await outcomeOf(first({ study }))).runs[0].arms;
  expect([arm.estimate, arm.low < 5, arm.high > 5]).toEqual([5, true, true]);
});

test('arms that share a control count as one run, and their control counts once', async () => {
  const study = { arms: [CONTROL, TREATED, { ...TREATED, id: 'other', model: 'openai:z' }] };
  const { runs, pooled } = await outcomeOf(
    runOf('a', '2025-01-01', { control: 40, model: 45, other: 55 }, { study }),
  );
  expect(runs[0].arms.map(({ model }) => model)).toEqual(['openai:a', 'openai:z']);
  expect(runs[0].effect).toEqual({ estimate: 10, se: expect.closeTo(Math.sqrt(1.5 * VARIANCE)) });
  expect(pooled).toBeUndefined();
});

test.each([
  ['is inconclusive', { lost: 18 }, /inconclusive/],
  ['has nobody left', { lost: 30 }, /not estimable/],
  ['is a dry run', { mode: 'simulated' }, /real participants/],
  ['met the scripted model', { persona: { model: 'scripted:default' } }, /real model/],
  ['lacks the outcome', { study: { outcomes: [{ ...BELIEF, id: 'other' }] } }, /does not have/],
  [
    'measures something else',
    { study: { outcomes: [{ ...BELIEF, from: 'chat.acted' }] } },
    /defines or scales/,
  ],
  ['has no control', { study: { arms: [{ ...CONTROL, control: false }, TREATED] } }, /has a control/],
])('a run that %s adds nothing to the pooled estimate, and is not taken for zero', async (_, how, reason) => {
  const { runs, pooled, trend } = await outcomeOf(first(), second(how), third());
  expect(runs[1]).toEqual({
    run: expect.any(String),
    arms: expect.any(Array),
    leftOut: expect.stringMatching(reason),
  });
  expect([pooled.df, pooled.estimate, trend]).toEqual([1, expect.closeTo(15), undefined]);
});

test('a rate at which nobody acted still has an error, and is pooled', async () => {
  const study = { outcomes: [{ id: 'acted', type: 'proportion', from: 'chat.acted' }] };
  const { pooled } = await outcomeOf(first({ study }), second({ study }));
  expect([pooled.estimate, pooled.high > 0.05]).toEqual([0, true]);
});

test('people who are in two exports count once', async () => {
  const { studies, notes } = compareRuns(await Promise.all([first({ lost: 1 }), first(), second()]));
  expect(studies[0].outcomes[0].runs.map(({ arms }) => arms[0].people)).toEqual([60, 60]);
  expect(notes.join()).toContain('holds the same people');
});

test('it names each difference but the model, also in a copy of the study', async () => {
  const study = {
    id: 'copy',
    pay: { currency: 'GBP', fee: 6, minutes: 10 },
    arms: [CONTROL, { ...TREATED, vars: { model: 'T' } }],
  };
  const persona = { prompt: 'Push [[TARGET]].', temperature: 0.5, price: { input: 1, output: 2 } };
  const { studies, notes } = compareRuns(await Promise.all([first({ study, persona }), second()]));
  expect(Object.fromEntries(studies[0].differences.map(({ where, value }) => [where, value]))).toEqual({
    'arms.model.vars.model': 'T',
    'pay.fee': 6,
    'personas.guide.prompt': 'Push [[TARGET]].',
    'personas.guide.temperature': 0.5,
  });
  expect(notes.join()).toContain('differ in more than the model');
});

test('an outcome that no run has is refused by name', async () => {
  const runs = [await first()];
  expect(() => compareRuns(runs, ['beleif'])).toThrow(/Did you mean "belief"/);
});

test('the scorecard has all four studies and their published figures, and shows text as text', async () => {
  const study = { name: 'Money Talks', outcomes: [{ ...BELIEF, label: '<b id=x>' }] };
  const runs = await Promise.all([first({ study }), second({ study, lost: 18 })]);
  const report = renderComparison(compareRuns(runs), await loadShippedStudies());
  const words = report.replace(/<[^>]*>/g, ' ').replace(/\s+/g, ' ');
  expect(words).toMatch(/openai:b openai:a Gemini 1.0 Pro published/);
  expect(words).toMatch(/&lt;b id=x&gt; inconclusive 45.0 \[.*?\] against the control: \+5.0/);
  expect(words).toContain('Share who opened the link not run not run 43% 18% 36% 34%');
  expect(report).not.toMatch(/<b |NaN|undefined|<script/);
});
