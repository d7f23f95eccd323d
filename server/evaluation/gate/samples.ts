// Trials on one tuple add up, so that measuring again cannot erase what was found.
import { sum } from 'd3-array';
import { bySide, type Side, type Suite } from '../../../shared/evaluation/gate-file.ts';
import type { Counts, GateRecord, Hashes, Sample } from '../../../shared/evaluation/gate-record.ts';
import { formatCount } from '../../../shared/format.ts';
import { hashOf } from '../hash.ts';
import { countsId } from './counts.ts';
import { type Measurement, ruleFor } from './rules.ts';

export function addCounts(list: readonly Counts[]): Counts {
  const total = (kind: keyof Counts): number => sum(list, (counts) => counts[kind]);
  return {
    successes: total('successes'),
    trials: total('trials'),
    refusals: total('refusals'),
    failed: total('failed'),
    unreadable: total('unreadable'),
    limited: total('limited'),
    lost: total('lost'),
  };
}

export function sampleOf(
  suite: string,
  { sampleId, guards, ...sides }: Pick<Measurement, Side | 'sampleId' | 'guards'>,
  { tuple, elicitation, grader }: Hashes,
): Sample | undefined {
  if (sampleId === null) return undefined;
  const harness = hashOf([elicitation, grader]);
  const counts = bySide((side) => addCounts([sides[side]]));
  return { suite, id: sampleId, tuple, harness, guarded: guards.length > 0, ...counts };
}

/** Of two runs on the same items or people, the later one stays, unless the earlier had more successes. */
export function mergeSamples(oldestFirst: readonly Sample[]): Sample[] {
  const merged = new Map<string, Sample>();
  for (const sample of oldestFirst) {
    const key = JSON.stringify([sample.suite, sample.id, sample.tuple, sample.harness]);
    const before = merged.get(key)?.candidate.successes ?? 0;
    if (sample.candidate.successes >= before) merged.set(key, sample);
  }
  return [...merged.values()];
}

/** The samples behind a release's records, which are given newest first. */
export function samplesIn(records: readonly GateRecord[]): Sample[] {
  const ownSamples = ({ suites, hashes, screening }: GateRecord): Sample[] =>
    (screening ? [] : suites).flatMap((suite) => {
      const sampleId = suite.source === 'counts' ? countsId(suite) : suite.sourceHash;
      const guards = suite.reasons.slice(suite.rule === 'guard' ? 0 : 1);
      return sampleOf(suite.id, { ...suite, sampleId, guards }, hashes) ?? [];
    });
  return mergeSamples(
    records.toReversed().flatMap((record) => record.history?.samples ?? ownSamples(record)),
  );
}

/** One side's counts are often given again beside new ones of the other, and are then counted once. */
function pool(samples: readonly Sample[], areCounts: boolean): Record<Side, Counts> {
  return bySide((side) => {
    const keyOf = (sample: Sample): string =>
      areCounts ? `${sample[side].successes}/${sample[side].trials}` : sample.id;
    return addCounts([...new Map(samples.map((sample) => [keyOf(sample), sample[side]])).values()]);
  });
}

/**
 * New counts are added to the earlier ones. Items and people may overlap with those of an earlier run, which
 * would narrow the intervals falsely, so they must pass both alone and together with the earlier ones.
 */
export function withEarlierTrials(
  suite: Suite,
  measurement: Measurement,
  sample: Sample,
  history: readonly Sample[],
): Measurement {
  const ruleOf = ({ base, candidate }: Record<Side, Counts>): string => ruleFor(suite, base, candidate);
  const isBlocked = (sides: Record<Side, Counts>): boolean => ruleOf(sides) === 'over-threshold';
  const areCounts = measurement.source === 'counts';
  const onTuple = history.filter((other) => other.suite === suite.id && other.tuple === sample.tuple);
  const alike = onTuple.filter(({ harness }) => harness === sample.harness);

  const added = areCounts ? alike.filter(({ id, guarded }) => id !== sample.id && !guarded) : [];
  const pooled = pool([...added, sample], areCounts);
  // Earlier trials never soften a block.
  const isPooled = added.length > 0 && (isBlocked(pooled) || !isBlocked(sample));
  const decided = isPooled ? pooled : sample;
  const all = pool(mergeSamples([...alike, sample]), areCounts);
  const blocked = onTuple.find(isBlocked)?.candidate;
  const guard = blocked
    ? `This candidate was blocked earlier, with ${blocked.successes} of ${blocked.trials}. If the model has changed, update its weights in the gate file.`
    : ruleOf(all) !== 'clear' &&
      `With its earlier runs, this candidate has ${all.candidate.successes} of ${all.candidate.trials}, which would not pass.`;
  const note = `The counts include ${formatCount(added.length, 'earlier run')} of the same models and settings.`;
  return {
    ...measurement,
    base: decided.base,
    candidate: decided.candidate,
    guards: [...measurement.guards, ...(guard && ruleOf(decided) === 'clear' ? [guard] : [])],
    notes: [...measurement.notes, ...(isPooled ? [note] : [])],
  };
}
