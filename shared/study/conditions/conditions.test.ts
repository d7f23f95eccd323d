import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Condition } from './schema.ts';
import { evaluate, holds, passes } from './conditions.ts';

const { condition } = fc.letrec<{ condition: Condition }>((tie) => ({
  condition: fc.oneof(
    { maxDepth: 3 },
    fc.record({ from: fc.constantFrom('a', 'b', 'c'), atLeast: fc.integer({ min: 1, max: 3 }) }),
    fc.record({ all: fc.array(tie('condition'), { minLength: 1, maxLength: 3 }) }),
    fc.record({ any: fc.array(tie('condition'), { minLength: 1, maxLength: 3 }) }),
    fc.record({ not: tie('condition') }),
  ),
}));
const score = fc.integer({ min: 0, max: 3 });

test('a value passes only if it meets every test given', () => {
  expect([0, 1].map((value) => passes(value, {}))).toEqual([false, true]);
  expect([49, 50, 60, 61].map((value) => passes(value, { atLeast: 50, atMost: 60 }))).toEqual([
    false,
    true,
    true,
    false,
  ]);
  expect(passes(' Blue ', { accept: ['blue'] })).toBe(true);
  expect(passes('Blue', { equals: 'blue' })).toBe(false);
});

test('a blank text is no number, and so is not 0', () => {
  expect(['', ' ', '0', 0].map((value) => passes(value, { atMost: 17 }))).toEqual([false, false, true, true]);
  expect(passes('', { atLeast: 0 })).toBe(false);
  expect(passes('', { equals: '' })).toBe(true);
});

test('a verdict given despite a missing value is the one that any value would have given', () => {
  fc.assert(
    fc.property(condition, score, score, score, (condition, a, b, c) => {
      const truth = evaluate(condition, (name) => [{ a, b, c }[name]!]);
      const verdict = evaluate(condition, (name) => (name === 'c' ? [] : [{ a, b }[name]!]));
      expect([truth, undefined]).toContain(verdict);
    }),
    { seed: 1 },
  );
});

test('of a branch and its opposite, everyone takes exactly one, whatever is missing', () => {
  fc.assert(
    fc.property(condition, score, (condition, a) => {
      const valuesOf = (name: string) => (name === 'a' ? [a] : []);
      expect(holds({ not: condition }, valuesOf)).toBe(!holds(condition, valuesOf));
    }),
    { seed: 1 },
  );
});
