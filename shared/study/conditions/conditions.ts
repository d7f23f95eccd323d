// The participant's page evaluates conditions too, so this file imports only types.
import type { Condition, SimpleCondition } from './schema.ts';
import type { Path, Value } from '../primitives.ts';

/** What one value is tested against. `accept` lists typed answers too, so it ignores case and outer spaces. */
export type Test = Omit<SimpleCondition, 'from'> & { accept?: readonly Value[] };

/** A person's values of a measure: none where it is missing, and several where it was repeated. */
export type ValuesOf = (measure: string) => readonly Value[];

const asTyped = (value: Value): string => String(value).trim().toLowerCase();

/** JavaScript would take a blank text, such as a link's empty parameter, for 0. */
const asNumber = (value: Value): number => (asTyped(value) === '' ? NaN : Number(value));

/** Whether a value passes every test given. With no test, it must be above 0. */
export function passes(value: Value, { equals, accept, atLeast, atMost }: Test): boolean {
  if ([equals, accept, atLeast, atMost].every((test) => test === undefined)) return asNumber(value) > 0;
  return (
    (equals === undefined || String(value) === String(equals)) &&
    (accept === undefined || accept.map(asTyped).includes(asTyped(value))) &&
    (atLeast === undefined || asNumber(value) >= atLeast) &&
    (atMost === undefined || asNumber(value) <= atMost)
  );
}

/**
 * Whether a condition holds. A test of a missing value gives `whenMissing`. By default that is undefined,
 * and so is the result wherever the missing value could have changed it.
 */
export function evaluate(condition: Condition, valuesOf: ValuesOf, whenMissing?: false): boolean | undefined {
  if ('from' in condition) {
    const values = valuesOf(condition.from);
    return values.length > 0 ? values.some((value) => passes(value, condition)) : whenMissing;
  }
  if ('not' in condition) {
    const inner = evaluate(condition.not, valuesOf, whenMissing);
    return inner === undefined ? undefined : !inner;
  }
  const [parts, decisive] = 'any' in condition ? [condition.any, true] : [condition.all, false];
  const results = parts.map((part) => evaluate(part, valuesOf, whenMissing));
  if (results.includes(decisive)) return decisive;
  return results.includes(undefined) ? undefined : !decisive;
}

/** For a decision that cannot wait, such as which page comes next: a missing value passes no test. */
export function holds(condition: Condition, valuesOf: ValuesOf): boolean {
  return evaluate(condition, valuesOf, false) === true;
}

/** The simple conditions that a condition is made of, with where each stands in it. */
export function partsOf(condition: Condition, path: Path = []): { part: SimpleCondition; path: Path }[] {
  if ('from' in condition) return [{ part: condition, path }];
  if ('not' in condition) return partsOf(condition.not, [...path, 'not']);
  const [key, parts] = 'any' in condition ? ['any', condition.any] : ['all', condition.all];
  return parts.flatMap((part, index) => partsOf(part, [...path, key, index]));
}
