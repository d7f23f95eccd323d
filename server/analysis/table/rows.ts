import { sum } from 'd3-array';
import { UserError } from '../../../shared/errors.ts';
import { formatCount } from '../../../shared/format.ts';
import type { Row } from '../../stats/arm-data.ts';
import { suspectCode } from '../../tables/missing-codes.ts';
import { isMissing } from '../../tables/numbers.ts';
import type { Table } from '../../tables/table.ts';
import { levelsOf, MAX_LEVELS } from '../choices.ts';
import type { CleanTable } from './clean.ts';
import { findPerson } from './person.ts';
import type { TableRequest } from './request.ts';

/** A number is one term, and a category is one for each of its values but the first. */
const MAX_COVARIATE_TERMS = 100;

export interface TableRows {
  rows: Row[];
  /** Rows that have no outcome. */
  gaps: Pick<Row, 'arm' | 'participant'>[];
  /** The subgroup's values. A table has no bank items, so each row's `item` carries its own. */
  subgroupLevels?: string[];
  notes: string[];
}

function numbersIn(
  table: Table,
  column: string,
  { decimal, missing }: TableRequest,
  range?: [number, number],
): (number | null)[] {
  const values = table.numbers(column, decimal);
  const refuseAny = (isWrong: (value: number) => boolean, problem: (value: number) => string): void => {
    const row = values.findIndex((value) => value !== null && isWrong(value));
    if (row >= 0) throw table.refusal(row, column, problem(values[row]!));
  };
  const ifMissing = (value: number): string => `If it stands for a missing value, add --missing ${value}.`;
  refuseAny(
    (value) => Math.abs(value) > 1e50,
    (value) => `is too large. ${ifMissing(value)}`,
  );
  if (range)
    refuseAny(
      (value) => value < range[0] || value > range[1],
      (value) => `is outside ${range[0]} to ${range[1]}. ${ifMissing(value)}`,
    );
  const code = range || missing === false ? undefined : suspectCode(values);
  refuseAny(
    (value) => value === code,
    (value) => `lies far from the other values. ${ifMissing(value)} If it is a real value, add --no-missing.`,
  );
  return values;
}

/** A column of mostly numbers is numbers, so that a slip of the pen does not turn it into categories. */
function covariatesIn(table: Table, request: TableRequest): (number | string | null)[][] {
  const columns = (request.covariate ?? []).map((column) => {
    const cells = table.texts(column).filter((cell) => !isMissing(cell));
    if (
      cells.filter((cell) => /^[-+−]?[\d.,][\d.,\s'’]*(?:e[-+]?\d+)?$/i.test(cell)).length >=
      cells.length / 2
    )
      return { terms: 1, values: numbersIn(table, column, request) };
    const { levels, cells: named } = levelsOf(table, column, MAX_COVARIATE_TERMS + 1);
    return { terms: levels.length - 1, values: named.map((cell) => cell ?? null) };
  });
  const terms = sum(columns, (column) => column.terms);
  if (terms > MAX_COVARIATE_TERMS)
    throw new UserError(
      'too-large',
      `The covariates make ${terms} terms, and the limit is ${MAX_COVARIATE_TERMS}. A column with many categories may suit --cluster.`,
    );
  return columns.map(({ values }) => values);
}

/** Reads each row's values, and refuses what would be misread. */
export function rowsOf(clean: CleanTable, request: TableRequest): TableRows {
  const { table, arms } = clean;
  const { outcome, baseline, moderator, subgroup, cluster } = request;
  const numbersOf = (column?: string): (number | null)[] | undefined =>
    column === undefined ? undefined : numbersIn(table, column, request);
  const idsOf = (column?: string): (string | null)[] | undefined =>
    column === undefined ? undefined : table.texts(column).map((cell) => (isMissing(cell) ? null : cell));
  const values = numbersIn(table, outcome, request, request.range);
  const [baselines, moderators, covariates] = [
    numbersOf(baseline),
    numbersOf(moderator),
    covariatesIn(table, request),
  ];
  const split = subgroup === undefined ? undefined : levelsOf(table, subgroup, MAX_LEVELS);
  const person = (request.person ?? findPerson(clean, values, request)) || undefined;
  const [people, partners, clusters] = [idsOf(person), idsOf(request.partner), idsOf(cluster)];

  const rows: Row[] = [];
  const gaps: TableRows['gaps'] = [];
  values.forEach((value, index) => {
    const arm = arms[index]!;
    const participant = people ? people[index]! : String(index);
    if (value === null) return void gaps.push({ arm, participant: participant ?? `row ${index}` });
    if (participant === null) throw table.refusal(index, person!, 'does not say whose row this is.');
    const pre = baselines?.[index] ?? null;
    rows.push({
      participant,
      arm,
      item: split?.cells[index] ?? null,
      value,
      pre,
      post: pre === null ? null : value,
      partner: partners?.[index] ?? null,
      cluster: clusters?.[index],
      covariates: covariates.length > 0 ? covariates.map((column) => column[index]!) : undefined,
      moderator: moderators?.[index],
    });
  });
  const unclustered = rows.filter((row) => row.cluster === null).length;
  const notes = [
    gaps.length > 0 && `Left out: ${formatCount(gaps.length, 'row')} with a missing value in "${outcome}".`,
    ...clean.notes,
    unclustered > 0 &&
      `"${cluster}" is empty in ${formatCount(unclustered, 'row')}. There, each person is a cluster of their own.`,
    person !== undefined &&
      request.person === undefined &&
      `Rows that share a value of "${person}" count as one person. If they are different people, add --no-person.`,
  ].filter((note) => typeof note === 'string');
  return { rows, gaps, subgroupLevels: split?.levels, notes };
}
