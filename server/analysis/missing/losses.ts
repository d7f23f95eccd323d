import { group, sum } from 'd3-array';
import type { MissingReason, MissingRow, ObservationRow, ParticipantRow } from '../../../shared/dataset.ts';
import { memoize } from '../../../shared/memoize.ts';
import type { CatalogueEntry } from '../../../shared/study/measures.ts';
import type { Gap, Loss } from './missing.ts';
import { reasonAfter } from '../observe.ts';

/** One outcome's rows, and what each arm lacks of it. */
export interface Tally {
  rows: readonly ObservationRow[];
  /** People who should have a value, and have none. */
  lostIn(this: void, arm: string): number;
  lossIn(this: void, arm: string): Loss;
}

/** Values that one person lacks for one reason. */
interface Lack {
  reason: MissingReason;
  values: number;
}

/** For someone of whom missing.csv says nothing, such as a person who erased their data. */
function presumedReason({ status, values }: ParticipantRow, measure: CatalogueEntry): MissingReason {
  const reason = status === 'completed' && (measure.wave ?? 1) > 1 ? 'left' : reasonAfter(status);
  // Someone who left after a failed reply may have left because of it.
  return reason === 'left' && values['flags.failures'] ? 'cut-off' : reason;
}

/** `missing` is absent for an export without missing.csv. */
export function tally(
  measure: CatalogueEntry,
  byArm: ReadonlyMap<string | null, ParticipantRow[]>,
  observed: readonly ObservationRow[],
  missing?: readonly MissingRow[],
): Tally {
  const everyone = [...byArm.values()].flat();
  // Such an export gave a 0 to everyone who took no action, also to those who never had the chance.
  const hadTheChance = (person: ParticipantRow): boolean =>
    ['left', 'not-asked'].includes(presumedReason(person, measure));
  const unknown = new Set(
    everyone
      .filter((person) => !missing && measure.whenMissing !== undefined && !hadTheChance(person))
      .map(({ participant }) => participant),
  );
  const rows = observed.filter(
    ({ participant, value }) => !(unknown.has(participant) && value === measure.whenMissing),
  );
  const rowsOf = group(rows, ({ participant }) => participant);
  const missingOf = group(missing ?? [], ({ participant }) => participant);

  function gapsOf(person: ParticipantRow): Lack[] {
    const stated = missingOf.get(person.participant)?.map(({ reason }) => ({ reason, values: 1 }));
    if (stated || rowsOf.has(person.participant)) return stated ?? [];
    return [{ reason: presumedReason(person, measure), values: rows.length / rowsOf.size || 1 }];
  }

  const expectedOf = memoize((people: ParticipantRow[]) =>
    people
      .map((person) => ({
        status: person.status,
        hasValue: rowsOf.has(person.participant),
        gaps: gapsOf(person).filter(({ reason }) => reason !== 'not-asked'),
      }))
      .filter(({ hasValue, gaps }) => hasValue || gaps.length > 0),
  );
  const peopleIn = (arm: string): ReturnType<typeof expectedOf> => expectedOf(byArm.get(arm) ?? []);

  function lossIn(arm: string): Loss {
    const people = peopleIn(arm);
    const gapOf = (counts: (reason: MissingReason) => boolean): Gap => {
      const values = people.map(({ gaps }) => sum(gaps, (gap) => (counts(gap.reason) ? gap.values : 0)));
      return { people: values.filter((count) => count > 0).length, values: sum(values) };
    };
    return {
      people: people.length,
      missing: gapOf(() => true),
      cutOff: gapOf((reason) => reason === 'cut-off'),
      interrupted: people.filter(
        ({ status, gaps }) =>
          reasonAfter(status) === 'cut-off' || gaps.some(({ reason }) => reason === 'cut-off'),
      ).length,
    };
  }

  return { rows, lossIn, lostIn: (arm) => peopleIn(arm).filter(({ hasValue }) => !hasValue).length };
}
