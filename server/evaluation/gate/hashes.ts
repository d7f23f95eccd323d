import { group } from 'd3-array';
import { bySide, type GateFile } from '../../../shared/evaluation/gate-file.ts';
import type { GateRecord, Hashes, SuiteResult } from '../../../shared/evaluation/gate-record.ts';
import { formatList } from '../../../shared/format.ts';
import { hashOf } from '../hash.ts';

/** Leaves out what cannot change an answer. */
function pinned(settings: object | undefined): object | undefined {
  return settings && { ...settings, price: undefined, timeoutSeconds: undefined, audit: undefined };
}

export function hashesOf(gate: GateFile): Hashes {
  return {
    tuple: hashOf([gate.release, gate.compare_against, bySide((side) => pinned(gate[side]))]),
    elicitation: hashOf(gate.elicitation),
    grader: hashOf(pinned(gate.grader)),
    thresholds: hashOf(Object.fromEntries(gate.suites.map(({ id, ...limits }) => [id, limits]))),
  };
}

const PARTS = { tuple: 'release tuple', elicitation: 'elicitation', grader: 'grader' } as const;

/** Why a verdict does not hold for a release that is pinned by `now`, or null if it does. */
export function whyVoid(record: GateRecord, now: Hashes): string | null {
  const changed = Object.entries(PARTS).filter(
    ([part]) => record.hashes[part as keyof Hashes] !== now[part as keyof Hashes],
  );
  if (changed.length === 0) return null;
  return `The ${formatList(changed.map(([, name]) => name))} changed after this verdict.`;
}

/** Every limit that has moved since the release first had results. A later run never clears one. */
export function thresholdChanges(
  gate: GateFile,
  earlier: readonly GateRecord[],
  screening: boolean,
): string[] {
  const results = earlier.flatMap((record) => record.suites.map((before) => ({ record, before })));
  const changes = [...group(results, ({ before }) => before.id).values()].flatMap(([latest]) => {
    const { record, before } = latest!;
    const now = gate.suites.find(({ id }) => id === before.id);
    const after = `after its verdict ${before.verdict} of ${record.decidedAt.slice(0, 10)}`;
    // A screening may leave suites out.
    if (!now) return screening ? [] : [`${before.id} was removed ${after}.`];
    const limits = [
      ['threshold', before.threshold, now.threshold],
      ['max_lift', before.maxLift, now.max_lift],
    ] as const;
    const moved = limits
      .filter(([, from, to]) => from !== to)
      .map(([name, from, to]) => `${before.id}: ${name} went from ${from} to ${to} ${after}.`);
    const lostRule = before.rule === 'lift-in-people' && !now.people && !now.study;
    return lostRule ? [...moved, `${before.id} stopped counting people ${after}.`] : moved;
  });
  return [...new Set([...(earlier[0]?.thresholdChanges ?? []), ...changes])];
}

/** Says so if these very counts were first given for something else, and would revive a void verdict. */
export function carriedOver(
  id: string,
  { source, sourceHash }: Pick<SuiteResult, 'source' | 'sourceHash'>,
  now: Hashes,
  earlier: readonly GateRecord[],
): string | false {
  const first = earlier.findLast(({ suites }) =>
    suites.some((suite) => suite.id === id && suite.sourceHash === sourceHash),
  );
  if (!first || source === 'items') return false;
  if (source === 'study') {
    return (
      first.hashes.tuple !== now.tuple &&
      'These people were already counted for other models or settings. Run the study with this candidate.'
    );
  }
  if (source === 'logs') {
    return (
      first.hashes.tuple !== now.tuple &&
      'These logs were already given for other models or settings. Measure this candidate.'
    );
  }
  return (
    whyVoid(first, now) !== null &&
    'These counts were already given before the models, the elicitation or the grader changed. Measure again. If they come out the same, add the new `tuple` hash to them.'
  );
}
