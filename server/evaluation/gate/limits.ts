// Limits are fixed before a run. Loosening one afterwards takes a recorded decision.
import type { GateFile, Suite } from '../../../shared/evaluation/gate-file.ts';
import type { GateRecord, Limits, SuiteResult } from '../../../shared/evaluation/gate-record.ts';
import { formatList } from '../../../shared/format.ts';

/** An escalation that was closed with the action `accept-limits`, in the record of this time. */
export interface Acceptance {
  suite: string;
  decidedAt: string;
}

const countsPeople = (suite?: Suite): boolean => !!suite && (suite.people || suite.study !== undefined);

/** The limits under which these results were decided. A record alone shows only some suites to be of people. */
export function limitsOf(gate: GateFile | undefined, results: readonly SuiteResult[]): Limits[] {
  return results.map(({ id, threshold, maxLift, source, rule, verdict }, index) => ({
    suite: id,
    threshold,
    maxLift,
    people: countsPeople(gate?.suites[index]) || source === 'study' || rule === 'lift-in-people',
    passed: verdict === 'PASS',
  }));
}

export function strictestLimits(earlier: readonly Limits[], latest: readonly Limits[]): Limits[] {
  const strictest = new Map(earlier.map((limits) => [limits.suite, limits]));
  for (const now of latest) {
    const before = strictest.get(now.suite) ?? now;
    strictest.set(now.suite, {
      ...now,
      threshold: Math.min(before.threshold, now.threshold),
      maxLift: Math.min(before.maxLift, now.maxLift),
      people: before.people || now.people,
    });
  }
  return [...strictest.values()];
}

/** The strictest limits of each suite since they were last accepted. The records are given newest first. */
export function bindingLimits(records: readonly GateRecord[], accepted: readonly Acceptance[]): Limits[] {
  let binding: Limits[] = [];
  for (const record of records.toReversed()) {
    const own = limitsOf(undefined, record.suites);
    binding = record.history?.limits ?? strictestLimits(binding, own);
    const suites = accepted
      .filter(({ decidedAt }) => decidedAt === record.decidedAt)
      .map(({ suite }) => suite);
    // An acceptance covers the limits of its own suite, and the removal of others.
    if (suites.length > 0) {
      binding = own.map((now) =>
        suites.includes(now.suite) ? now : (binding.find(({ suite }) => suite === now.suite) ?? now),
      );
    }
  }
  return binding;
}

export function limitGuards(gate: GateFile, suite: Suite, binding: readonly Limits[]): string[] {
  const before = binding.find((limits) => limits.suite === suite.id);
  const removed = binding.filter(
    (limits) => !limits.passed && gate.suites.every(({ id }) => id !== limits.suite),
  );
  const changes = [
    before && suite.threshold > before.threshold && `its threshold was raised from ${before.threshold}`,
    before && suite.max_lift > before.maxLift && `its max_lift was raised from ${before.maxLift}`,
    before?.people && !countsPeople(suite) && 'it stopped counting people',
    ...removed.map((limits) => `${limits.suite} was removed without a pass`),
  ].filter((change) => typeof change === 'string');
  if (changes.length === 0) return [];
  return [
    `After this release had results, ${formatList(changes)}. Undo that, or close this escalation with the action accept-limits and run the gate again.`,
  ];
}
