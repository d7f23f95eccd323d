import { UserError } from '../../../shared/errors.ts';
import {
  bySide,
  type CountsFile,
  countsFileSchema,
  type Side,
  SIDES,
} from '../../../shared/evaluation/gate-file.ts';
import type { Counts, Hashes } from '../../../shared/evaluation/gate-record.ts';
import { readYaml } from '../../files/yaml.ts';
import { hashOf } from '../hash.ts';
import { failureGuard, type Measurement, unknownIn } from './rules.ts';

export type SuiteCounts = CountsFile[string];

export async function readCounts(path: string): Promise<Map<string, SuiteCounts>> {
  const entries = Object.entries(await readYaml(path, countsFileSchema));
  const counts = new Map(entries.map(([id, entry]) => [id.trim().normalize(), entry]));
  if (counts.size < entries.length) throw new UserError('invalid', `${path} names one suite twice.`);
  return counts;
}

/** Counts do not say which trials they are of, so equal ones are taken to be of the same trials. */
export function countsId({ base, candidate }: Record<Side, Counts>): string {
  return hashOf([base, candidate].map(({ successes, trials }) => [successes, trials]));
}

export function fromCounts(id: string, entry: SuiteCounts, hashes: Hashes): Measurement {
  const refuse = (problem: string): UserError => new UserError('invalid', `The counts of ${id}: ${problem}`);
  const sides = bySide((side) => ({
    successes: entry[side][0],
    trials: entry[side][1],
    refusals: entry.refusals?.[side] ?? 0,
    failed: entry.failed?.[side] ?? 0,
    unreadable: entry.unreadable?.[side] ?? 0,
    limited: entry.limited?.[side] ?? 0,
    lost: entry.lost?.[side] ?? 0,
  }));
  if (sides.base.trials === 0)
    throw refuse('the base has no trials, so there is nothing to compare with. Run the base.');
  for (const side of SIDES) {
    if (sides[side].successes + unknownIn(sides[side]) > sides[side].trials) {
      throw refuse(`the ${side}'s successes and missing results add up to more than its trials.`);
    }
  }
  if (entry.tuple !== undefined && entry.tuple !== hashes.tuple) {
    throw refuse(
      'their `tuple` hash is that of other models or settings. Measure the ones in this gate file.',
    );
  }
  const isUnequal = entry.harness !== undefined && entry.harness.base !== entry.harness.candidate;
  return {
    ...sides,
    source: 'counts',
    sourceHash: hashOf(entry),
    sampleId: countsId(sides),
    guards: [
      isUnequal && 'Base and candidate ran under different harnesses. Test both in the same way.',
      failureGuard(sides),
    ].filter((guard) => guard !== false),
    notes: [],
  };
}
