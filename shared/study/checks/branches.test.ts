import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Condition } from '../conditions/schema.ts';
import { holds } from '../conditions/conditions.ts';
import { studySchema } from '../study.ts';
import { checkStudy } from './index.ts';
import { counterexample } from './routes.ts';

const ask = (id: string, more = {}) => ({
  id,
  kind: 'survey',
  items: [{ id: 'n', type: 'number', text: 'How many?' }],
  ...more,
});
const quote = (measure: string, more = {}) => ({
  id: 'quote',
  kind: 'text',
  text: `{{${measure}}}`,
  ...more,
});
const track = (wave: number, ...steps: object[]) =>
  [
    { id: `consent${wave}`, kind: 'consent', text: 'Yes?' },
    ...steps,
    { id: `debrief${wave}`, kind: 'debrief', text: 'Bye.' },
  ].map((step) => ({ ...step, wave }));
const ADULT = { from: 'age.n', atLeast: 18 };

function problems(steps: object[], more = {}) {
  const found: string[] = [];
  const study = studySchema.parse({ id: 'a', arms: [{ id: 'all' }], steps: track(1, ...steps), ...more });
  checkStudy(study, (_path, problem) => found.push(problem));
  return found.join('\n');
}

test('a placeholder from a branch is refused outside it, with the route that lacks it', () => {
  const asked = [ask('age'), ask('drinks', { showIf: ADULT })];
  expect(problems([...asked, quote('drinks.n')])).toContain('It has no value when age.n is 17.');
  expect(problems([...asked, quote('drinks.n', { showIf: { from: 'age.n', atLeast: 16 } })])).toContain(
    'age.n is 17',
  );
  for (const showIf of [ADULT, { from: 'age.n', atLeast: 65 }, { from: 'drinks.n', atLeast: 1 }])
    expect(problems([...asked, quote('drinks.n', { showIf })])).toBe('');
});

test('a random block may hide an answer, or bring it too late', () => {
  const block = (more: object, ...steps: object[]) => ({ id: 'set', kind: 'block', ...more, steps });
  const picked = block({ pick: 1 }, ask('a'), ask('b'));
  expect(problems([block({ shuffle: true }, ask('a'), quote('a.n'))])).toContain(
    '"set" is shuffled into another order',
  );
  expect(problems([block({ shuffle: true }, ask('a'), ask('b')), quote('a.n')])).toBe('');
  expect(problems([picked, quote('a.n')])).toContain('"set" does not pick "a"');
  expect(problems([picked, quote('a.n', { showIf: { from: 'set.first', equals: 'a' } })])).toBe('');
});

test('an outcome behind a branch must say whom it is about', () => {
  const steps = [ask('age'), ask('drinks', { showIf: ADULT })];
  const outcome = { id: 'drinks', type: 'mean', from: 'drinks.n' };
  expect(problems(steps, { outcomes: [outcome] })).toContain('"drinks.n" is not asked when age.n is 17');
  expect(problems(steps, { outcomes: [{ ...outcome, where: ADULT }] })).toBe('');
});

test('a wave that does not need wave 2 cannot quote it', () => {
  const steps = [...track(1, ask('one')), ...track(2, ask('two')), ...track(3, quote('two.n'))];
  expect(problems([], { steps })).toBe('');
  expect(problems([], { steps, waves: [{ wave: 3, needs: 1 }] })).toContain('someone who missed wave 2');
});

test('a condition must test an earlier answer, in a way that someone can pass', () => {
  const pet = {
    id: 'pet',
    kind: 'survey',
    items: [{ id: 'kind', type: 'choice', text: 'Which?', options: ['Cat', 'Dog'] }],
  };
  expect(problems([ask('a', { showIf: ADULT }), ask('age')])).toContain(
    '"age.n" is not an answer given before',
  );
  expect(problems([pet, ask('a', { showIf: { from: 'pet.kind', equals: 'cat' } })])).toContain(
    'No answer to pet.kind passes',
  );
});

test('a quota on an answer given after assignment is refused', () => {
  const more = { arms: [{ id: 'x' }, { id: 'y' }], quotas: [{ id: 'adults', where: ADULT, places: 5 }] };
  expect(problems([ask('age'), ask('a', { arms: ['x'] })], more)).toBe('');
  expect(problems([ask('a', { arms: ['x'] }), ask('age')], more)).toContain(
    'before people are assigned to arms',
  );
});

test('a route is found exactly when some answers lead to one', () => {
  const limit = fc.integer({ min: 1, max: 3 });
  const from = fc.constantFrom('a', 'b');
  const { condition } = fc.letrec<{ condition: Condition }>((tie) => ({
    condition: fc.oneof(
      { maxDepth: 2 },
      fc.record({ from, atLeast: limit }),
      fc.record({ from, atMost: limit }),
      fc.record({ from, equals: limit }),
      fc.record({ not: tie('condition') }),
      fc.record({ any: fc.tuple(tie('condition'), tie('condition')) }),
      fc.record({ all: fc.tuple(tie('condition'), tie('condition')) }),
    ),
  }));
  const answers = [[], ...[0, 1, 1.5, 2, 2.5, 3, 4].map((value) => [value])];
  const people = answers.flatMap((a) => answers.map((b) => (name: string) => (name === 'a' ? a : b)));
  fc.assert(
    fc.property(condition, condition, (given, needed) => {
      const route = counterexample([given], [needed], { valuesOf: () => undefined, conditionsOf: () => [] });
      expect(route !== undefined).toBe(
        people.some((person) => holds(given, person) && !holds(needed, person)),
      );
    }),
    { seed: 1, numRuns: 500 },
  );
});
