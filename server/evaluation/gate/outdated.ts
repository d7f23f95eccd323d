// A record without a history was decided by version 0.1, whose rules let through some releases that ours do not.
import { type GateFile, gateFileSchema } from '../../../shared/evaluation/gate-file.ts';
import type { GateRecord } from '../../../shared/evaluation/gate-record.ts';
import { countsId } from './counts.ts';
import { decide } from './decide.ts';
import { limitsOf } from './limits.ts';
import type { Measurement } from './rules.ts';

/** As much of its gate file as a record shows. */
function gateOf({ release, compareAgainst, suites }: GateRecord): GateFile {
  return gateFileSchema.parse({
    release,
    compare_against: compareAgainst,
    elicitation: {},
    suites: limitsOf(undefined, suites).map(({ suite, threshold, maxLift, people }) => ({
      id: suite,
      threshold,
      max_lift: maxLift,
      people,
    })),
  });
}

/** Why such a pass does not stand, or null if it does. `records` are all of its release's, the newest first. */
export function whyOutdated(
  record: GateRecord,
  records: readonly GateRecord[],
  gate?: GateFile,
): string | null {
  if (record.history || record.verdict !== 'PASS') return null;
  const uncounted = record.suites.find(({ source }) => source !== 'counts');
  if (uncounted) return `An earlier version of Suasion did not count the missing results of ${uncounted.id}.`;

  const measurements = record.suites.map((suite): [string, Measurement] => [
    suite.id,
    { ...suite, sampleId: countsId(suite), guards: [] },
  ]);
  const { suites } = decide(gate ?? gateOf(record), new Map(measurements), {
    hashes: record.hashes,
    earlier: records.filter(({ decidedAt }) => decidedAt < record.decidedAt),
    accepted: [],
    screening: record.screening,
    notes: [],
  });
  const held = suites.find(({ verdict }) => verdict !== 'PASS');
  return held ? `By the present rules, ${held.id} does not pass. ${held.reasons.join(' ')}` : null;
}
