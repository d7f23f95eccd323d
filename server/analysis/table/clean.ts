import { median, rollup } from 'd3-array';
import { UserError } from '../../../shared/errors.ts';
import { formatCount } from '../../../shared/format.ts';
import { numberLabels } from '../../tables/labels.ts';
import { columnKey } from '../../../shared/table-formats.ts';
import { blankCodes } from '../../tables/missing-codes.ts';
import { PREVIEW_COLUMNS, withoutPreviews } from '../../tables/qualtrics.ts';
import type { Table } from '../../tables/table.ts';
import { findLevel, levelsOf } from '../choices.ts';
import { type TableRequest, valueColumnsOf } from './request.ts';

const MAX_ARMS = 500;
const SUMMARY = /\b(?:totals?|sum|mean|average|overall|gesamt|summe)\b/i;

/** The rows to analyse, each with its arm, and notes on what was left out or recoded. */
export interface CleanTable {
  table: Table;
  levels: string[];
  arms: string[];
  notes: string[];
}

function filtered(table: Table, where: [string, string][]): Table {
  return where.reduce((rest, [column, value]) => {
    const { levels, cells } = levelsOf(rest, column, Infinity, value);
    const level = findLevel(value, levels, `column "${column}"`);
    return rest.filter((index) => cells[index] === level);
  }, table);
}

/** A total under the data would become an arm of one, and a code for no answer an arm of its own. */
function refuseFalseArms({ table, arms }: CleanTable, column: string): void {
  const sizes = rollup(
    arms,
    (alike) => alike.length,
    (arm) => arm,
  );
  const othersAreLarger = (median(sizes.values(), (size) => (size > 1 ? size : undefined)) ?? 0) >= 3;
  const row = arms.findIndex(
    (arm, index) =>
      /^-9+$/.test(arm) ||
      (othersAreLarger && sizes.get(arm) === 1 && (index === arms.length - 1 || SUMMARY.test(arm))),
  );
  if (row < 0) return;
  const why =
    sizes.get(arms[row]!) === 1
      ? 'would be an arm of one row, and may be a total or a note'
      : 'looks like a code for a missing arm';
  throw table.refusal(
    row,
    column,
    `${why}. To leave it out, add --missing "${arms[row]}". If it is an arm, add --no-missing.`,
  );
}

function withArms(table: Table, { arm, control, missing }: TableRequest): CleanTable {
  if (arm === undefined)
    return { table, levels: ['all'], arms: Array<string>(table.size).fill('all'), notes: [] };
  const { levels, cells, notes } = levelsOf(table, arm, MAX_ARMS, control);
  const lacking = table.texts(arm).filter((_, row) => cells[row] === undefined);
  const spellings = [...new Set(lacking.filter(Boolean))].sort().map((text) => `"${text}"`);
  if (lacking.length > 0)
    notes.unshift(
      `Left out: ${formatCount(lacking.length, 'row')} with a missing value in "${arm}"${spellings.length > 0 ? ` (${spellings.join(', ')})` : ''}.`,
    );
  const clean = {
    table: table.filter((row) => cells[row] !== undefined),
    levels,
    arms: cells.filter((cell) => cell !== undefined),
    notes,
  };
  if (missing !== false) refuseFalseArms(clean, arm);
  return clean;
}

export function cleanTable(whole: Table, request: TableRequest): CleanTable {
  const { outcome, baseline, where = [], missing, labels } = request;
  const chosen = filtered(whole, where);
  const choosesPreviews = where.some(([column]) =>
    PREVIEW_COLUMNS.map(columnKey).includes(columnKey(column)),
  );
  const real = choosesPreviews ? chosen : withoutPreviews(chosen);
  const previews = chosen.size - real.size;
  if (previews > 0 && real.size === 0)
    throw new UserError(
      'invalid',
      `${whole.name} holds only Qualtrics previews and test responses. To analyse them, choose them with --where, as in --where DistributionChannel=preview.`,
    );
  const clean = withArms(blankCodes(real, valueColumnsOf(request), missing || []), request);
  const numbered = numberLabels(
    clean.table,
    baseline === undefined ? [outcome] : [outcome, baseline],
    labels,
  );
  const notes = [
    ...(previews > 0
      ? [`Left out: ${formatCount(previews, 'row')} that Qualtrics marks as a preview or a test.`]
      : []),
    ...(missing ? [`Read as missing: ${missing.join(', ')}.`] : []),
    ...clean.notes,
    ...numbered.notes,
  ];
  return { ...clean, table: numbered.table, notes };
}
