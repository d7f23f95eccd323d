// Joins a survey's export, or Prolific's demographics, to the people of an export.
import { basename } from 'node:path';
import { UserError } from '../../../shared/errors.ts';
import { soundsPrivate } from '../../../shared/private-names.ts';
import type { MergedColumn } from '../../../shared/study/link-schema.ts';
import { allowedInWords, allowedValue, isNumeric } from '../../../shared/study/link.ts';
import type { Value } from '../../../shared/study/primitives.ts';
import { columnKey } from '../../../shared/table-formats.ts';
import type { Queryable } from '../../db/connect.ts';
import { withoutPreviews } from '../../tables/qualtrics.ts';
import { parseTable } from '../../tables/read.ts';
import type { Table } from '../../tables/table.ts';
import type { Cohort } from '../cohort.ts';
import type { Field, FileInfo, Files } from '../files.ts';
import type { Masker } from '../mask.ts';
import { keyColumnsOf, knownPeople, matchRows, type Unmatched } from './match.ts';
import { identifiesPeople } from './private-columns.ts';

/** A table, as CSV text. */
export interface FileToMerge {
  name: string;
  text: string;
}

export interface MergeReport {
  file: string;
  matched: number;
  unmatched: Unmatched[];
  /** Columns that could identify people, or whose heading is used twice. */
  leftOut: string[];
}

export interface Merged {
  /** The columns that participants.csv gains. Each is named merged.NAME. */
  fields: Record<string, Field>;
  /** Their values, by pseudonym. */
  values: Map<string, Record<string, Value>>;
  reports: MergeReport[];
  /** Columns that the study declares, and no file has. */
  absent: string[];
}

/** Prolific's marks for an answer that it no longer gives out. */
const NO_ANSWER = ['CONSENT_REVOKED', 'DATA_EXPIRED'];
/** Qualtrics' code for a question that was seen and left blank. On some scales it is an answer. */
const SEEN_BUT_BLANK = '-99';

const UNMATCHED = {
  path: 'unmatched.csv',
  description: 'The people and rows that could not be joined in a merged file.',
  fields: {
    file: ['string', 'The merged file.'],
    participant: ['string', 'The pseudonym of a person who has no values from it.'],
    row: ['integer', 'The number of a row that was not used, as a spreadsheet shows it.'],
    reason: [
      'string',
      'no-row, several-rows (for one person), shared-row (by several people), or no-person (nobody here, or someone who erased their data).',
    ],
  },
} satisfies FileInfo;

const headingOf = ({ id, column }: MergedColumn): string => column ?? id;

/** An answer outside the declared values is a slip in the study or the file, so it stops the export. */
function declaredValues(table: Table, column: string, declared: MergedColumn): (Value | undefined)[] {
  const cells = isNumeric(declared) ? table.numbers(column) : table.texts(column);
  return cells.map((cell, index) => {
    if (cell === null || cell === '') return undefined;
    const value = allowedValue(declared, String(cell));
    if (value !== undefined || String(cell) === SEEN_BUT_BLANK) return value;
    throw table.refusal(
      index,
      column,
      `is not ${allowedInWords(declared)}, as merged.${declared.id} must be.`,
    );
  });
}

function unusedName(heading: string, taken: ReadonlySet<string>): string {
  let name = heading;
  for (let count = 2; taken.has(columnKey(name)); count++) name = `${heading}.${count}`;
  return name;
}

export async function mergeFiles(
  db: Queryable,
  cohort: Cohort,
  given: FileToMerge[],
  masker: Masker,
): Promise<Merged> {
  const plans = cohort.runs.flatMap(({ study }) => study.merge ?? []);
  const declared = [...new Map(plans.map((column) => [column.id, column])).values()];
  const everyone = given.length > 0 ? await knownPeople(db, cohort) : [];
  const ids = new Set(everyone.flatMap((person) => person.ids));
  const values = new Map(everyone.map(({ pseudonym }) => [pseudonym, {} as Record<string, Value>]));
  const fields: Merged['fields'] = {};
  const taken = new Set(declared.map(({ id }) => columnKey(id)));
  const sources = new Map<MergedColumn, string>();

  function merge({ name, text }: FileToMerge): MergeReport {
    const file = basename(name);
    const whole = withoutPreviews(parseTable(text, name, { oneOf: keyColumnsOf(everyone) }));
    const { owners, unmatched } = matchRows(whole, everyone);
    if (owners.size === 0)
      throw new UserError(
        'invalid',
        `No row of ${name} belongs to anyone in ${cohort.latest.id}. Check that it is this study's file.`,
      );
    const people = [...owners].sort(([a], [b]) => a - b).map(([, person]) => person);
    const headings = whole.columns.filter(Boolean);
    const isRepeated = (column: string): boolean => headings.indexOf(column) !== headings.lastIndexOf(column);
    const usable = headings.filter(
      (column) => !isRepeated(column) && !identifiesPeople(column, whole.texts(column), ids),
    );
    const table = whole
      .filter((index) => owners.has(index))
      .mapCells(usable, (cell) => (NO_ANSWER.includes(cell) ? '' : cell));
    const leftOut = new Set(headings);

    function add(id: string, type: Field[0], column: string, cells: (Value | undefined)[]): void {
      fields[`merged.${id}`] = [type, `The column ${column} of ${file}.`];
      leftOut.delete(column);
      people.forEach(({ pseudonym, recruiterId }, index) => {
        const cell = cells[index];
        if (cell === undefined || cell === '') return;
        const isWords = typeof cell === 'string' && !/^-?\d{1,6}(?:\.\d+)?$/.test(cell);
        values.get(pseudonym)![`merged.${id}`] = isWords ? masker.mask(cell, recruiterId) : cell;
      });
    }

    for (const plan of declared.filter((column) => table.has(headingOf(column)))) {
      const column = table.columns[table.indexOf(headingOf(plan))]!;
      if (sources.has(plan))
        throw new UserError(
          'invalid',
          `Both ${sources.get(plan)} and ${file} have a column "${column}". Rename it in one.`,
        );
      if (!usable.includes(column))
        throw new UserError(
          'invalid',
          `The column "${column}" of ${name} holds ids or addresses, so it cannot be merged.`,
        );
      sources.set(plan, file);
      add(plan.id, isNumeric(plan) ? 'number' : 'string', column, declaredValues(table, column, plan));
    }
    for (const column of usable.filter((heading) => leftOut.has(heading) && !soundsPrivate(heading))) {
      const id = unusedName(column, taken);
      taken.add(columnKey(id));
      add(id, 'string', column, table.texts(column));
    }
    return { file, matched: owners.size, unmatched, leftOut: [...leftOut] };
  }

  const reports = given.map(merge);
  return { fields, values, reports, absent: declared.filter((plan) => !sources.has(plan)).map(headingOf) };
}

export function writeUnmatched(files: Files, { reports }: Merged): void {
  if (reports.length === 0) return;
  const add = files.csv(UNMATCHED);
  for (const { file, unmatched } of reports) for (const entry of unmatched) add({ file, ...entry });
}
