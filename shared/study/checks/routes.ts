import { group } from 'd3-array';
import type { Condition, SimpleCondition } from '../conditions/schema.ts';
import { evaluate, partsOf, passes } from '../conditions/conditions.ts';
import type { Value } from '../primitives.ts';

/** It fails every test, as a missing value does. */
const NO_ANSWER = NaN;
/** Far more than the conditions of a real study need. */
const MAX_TRIES = 20_000;

/** What is known of the measures that conditions test. */
export interface Knowledge {
  /** Every value that a measure can take, where these are few. */
  valuesOf(measure: string): Value[] | undefined;
  /** What held for everyone who has a value of it. */
  conditionsOf(measure: string): Condition[];
}

/** One value for each way in which the tests of a measure can come out. */
function casesOf(tests: SimpleCondition[], listed: Value[] | undefined): Value[] {
  const limits = tests
    .flatMap(({ equals, atLeast, atMost }) => [equals, atLeast, atMost])
    .filter((limit) => limit !== undefined);
  const around = [...limits, 0].flatMap((limit): Value[] =>
    typeof limit === 'number' ? [limit, limit - 1, limit + 1, limit - 1e-6, limit + 1e-6] : [limit],
  );
  const cases = new Map<string, Value>();
  for (const value of [...(listed ?? around), NO_ANSWER]) {
    const results = tests.map((test) => passes(value, test)).join();
    if (!cases.has(results)) cases.set(results, value);
  }
  return [...cases.values()];
}

/** A test passes only if its question was asked, so what led to that question held too. */
function withImplied(condition: Condition, knowledge: Knowledge, depth = 4): Condition {
  const expand = (inner: Condition): Condition => withImplied(inner, knowledge, depth);
  if ('not' in condition) return { not: expand(condition.not) };
  if ('all' in condition) return { all: condition.all.map(expand) };
  if ('any' in condition) return { any: condition.any.map(expand) };
  const implied = depth > 0 ? knowledge.conditionsOf(condition.from) : [];
  return { all: [condition, ...implied.map((inner) => withImplied(inner, knowledge, depth - 1))] };
}

function inWords([measure, value]: [string, Value]): string {
  if (Number.isNaN(value)) return `${measure} has no answer`;
  return `${measure} is ${JSON.stringify(value)}`;
}

/**
 * Describes someone for whom all of `given` hold but not all of `needed`, such as "when a.age is 17".
 * Gives undefined if there can be nobody like that.
 */
export function counterexample(
  given: Condition[],
  needed: Condition[],
  knowledge: Knowledge,
): string | undefined {
  const open = needed.filter(
    (condition) => !given.some((other) => JSON.stringify(other) === JSON.stringify(condition)),
  );
  if (open.length === 0) return undefined;
  const sought: Condition = { all: [{ not: { all: open } }, withImplied({ all: given }, knowledge)] };
  const tests = [
    ...group(
      partsOf(sought).map(({ part }) => part),
      ({ from }) => from,
    ),
  ];
  const chosen = new Map<string, Value>();
  let tries = 0;

  function search(index: number): boolean {
    const verdict = evaluate(sought, (measure) => (chosen.has(measure) ? [chosen.get(measure)!] : []));
    // What cannot be settled is refused, and not assumed to be safe.
    if (verdict !== undefined || ++tries > MAX_TRIES) return verdict ?? true;
    const [measure, ofMeasure] = tests[index]!;
    for (const value of casesOf(ofMeasure, knowledge.valuesOf(measure))) {
      chosen.set(measure, value);
      if (search(index + 1)) return true;
    }
    chosen.delete(measure);
    return false;
  }
  return search(0) ? `when ${[...chosen].map(inWords).join(' and ')}` : undefined;
}
