export type Cell = string | number | boolean | Date | null | undefined;

// Apostrophes already in front count too, so that removing one always gives back the original.
const FORMULA = /^'*(?:\s*[=+\-@＝＋－＠]|[\t\r])/;
const NEGATIVE_NUMBER = /^-\d+(?:\.\d+)?(?:e[+-]?\d+)?$/i;
// Semicolons and tabs are quoted as well, since some spreadsheets split at them.
const NEEDS_QUOTES = /[",;\t\r\n]/;
/** Finds all that the patterns above do, so most cells need only this one. */
const MAY_NEED_CARE = /^['\s=+\-@＝＋－＠]|[",;\t\r\n]/;

function csvCell(cell: Cell): string {
  if (typeof cell === 'string') {
    if (!MAY_NEED_CARE.test(cell)) return cell;
    const text = FORMULA.test(cell) && !NEGATIVE_NUMBER.test(cell) ? `'${cell}` : cell;
    return NEEDS_QUOTES.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  }
  if (cell === null || cell === undefined) return '';
  return cell instanceof Date ? cell.toISOString() : String(cell);
}

/** One CSV line with its line end. Text that a spreadsheet would run gets an apostrophe in front. */
export function csvLine(cells: readonly Cell[]): string {
  let line = csvCell(cells[0]);
  for (let index = 1; index < cells.length; index++) line += `,${csvCell(cells[index])}`;
  return `${line}\n`;
}

/** A whole CSV file. For a large one, stream the result of `csvLine` instead. */
export function csvText<Column extends string>(
  columns: readonly Column[],
  rows: Iterable<Partial<Record<Column, Cell>>>,
): string {
  let text = csvLine(columns);
  for (const row of rows) text += csvLine(columns.map((column) => row[column]));
  return text;
}

/** Removes the apostrophe that `csvLine` added. */
export function unescapeCell(text: string): string {
  return text.startsWith("'") && FORMULA.test(text) ? text.slice(1) : text;
}
