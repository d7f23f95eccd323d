// Which row of a merged file belongs to whom.
import { group } from 'd3-array';
import { and, eq, inArray } from 'drizzle-orm';
import { UserError } from '../../../shared/errors.ts';
import type { Queryable } from '../../db/connect.ts';
import { enrolments, people } from '../../db/schema/enrolments.ts';
import { recruiterOf, RECRUITERS } from '../../recruit/platforms/index.ts';
import { shownId } from '../../recruit/recruits.ts';
import type { Table } from '../../tables/table.ts';
import type { Cohort } from '../cohort.ts';
import { KEY_COLUMNS } from './private-columns.ts';

export interface KnownPerson {
  pseudonym: string;
  platform: string;
  recruiterId: string | null;
  /** Every id that is theirs alone, in lower case. */
  ids: string[];
}

export interface Unmatched {
  participant?: string;
  row?: number;
  reason: 'no-row' | 'several-rows' | 'shared-row' | 'no-person';
}

/** Those who erased their data are left out, so that no file can bring it back. */
export async function knownPeople(db: Queryable, { runs }: Cohort): Promise<KnownPerson[]> {
  const runIds = runs.map(({ id }) => id);
  const rows = await db
    .select({ pseudonym: enrolments.pseudonym, erasedAt: enrolments.erasedAt, person: people })
    .from(enrolments)
    .innerJoin(people, eq(people.id, enrolments.personId))
    .where(and(inArray(enrolments.runId, runIds), eq(enrolments.wave, 1), eq(enrolments.role, 'participant')))
    .orderBy(enrolments.id);
  const ownIds = [RECRUITERS.qualtrics.id, 'SESSION_ID'];
  return rows
    .filter(({ erasedAt }) => !erasedAt)
    .map(({ pseudonym, person }) => {
      const recruiterId = shownId(person);
      const given = runIds.flatMap((runId) => ownIds.map((name) => person.arrivals[runId]?.[name]));
      const ids = [pseudonym, recruiterId, ...given].flatMap((id) => id?.toLowerCase() ?? []);
      return { pseudonym, platform: person.platform, recruiterId, ids: [...new Set(ids)] };
    });
}

/** The columns that could tie a row to one of these people, the surest first. */
export function keyColumnsOf(everyone: KnownPerson[]): string[] {
  const recruiters = [...new Set(everyone.map(({ platform }) => platform))].flatMap(
    (name) => recruiterOf(name) ?? [],
  );
  return [...KEY_COLUMNS, ...recruiters.flatMap(({ id, aliases = [] }) => [id, ...aliases])];
}

/** Each matched row's person, by the row's index. Where there is doubt, nothing is matched. */
export function matchRows(
  table: Table,
  everyone: KnownPerson[],
): { owners: Map<number, KnownPerson>; unmatched: Unmatched[] } {
  const indices = Array.from({ length: table.size }, (_, index) => index);
  const keys = keyColumnsOf(everyone)
    .filter((column) => table.has(column))
    .map((column) => {
      const cells = table.texts(column);
      return group(indices, (index) => cells[index]!.toLowerCase());
    });
  if (keys.length === 0) {
    throw new UserError(
      'invalid',
      `${table.name} has no column that says whose row is whose. It needs ResponseId, Participant id, PROLIFIC_PID or pseudonym.`,
    );
  }
  const rowsOf = ({ ids }: KnownPerson): number[] =>
    keys.map((rows) => ids.flatMap((id) => rows.get(id) ?? [])).find((found) => found.length > 0) ?? [];
  const claims = everyone.map((person) => ({ person, rows: rowsOf(person) }));
  const claimants = group(
    claims.flatMap(({ rows }) => rows),
    (row) => row,
  );

  const owners = new Map<number, KnownPerson>();
  const unmatched: Unmatched[] = [];
  for (const { person, rows } of claims) {
    const participant = person.pseudonym;
    if (rows.length === 0) unmatched.push({ participant, reason: 'no-row' });
    for (const index of rows) {
      const row = table.rowNumber(index);
      if (rows.length > 1) unmatched.push({ participant, row, reason: 'several-rows' });
      else if (claimants.get(index)!.length > 1) unmatched.push({ participant, row, reason: 'shared-row' });
      else owners.set(index, person);
    }
  }
  for (const index of indices.filter((row) => !claimants.has(row)))
    unmatched.push({ row: table.rowNumber(index), reason: 'no-person' });
  return { owners, unmatched };
}
