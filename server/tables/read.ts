import Papa from 'papaparse';
import { UserError } from '../../shared/errors.ts';
import { isWorkbook, refuseOtherFormats } from '../../shared/table-formats.ts';
import { readBytes, readText } from '../files/text.ts';
import { endOfHeader, findLayout, isBlank } from './layout.ts';
import { Table } from './table.ts';
import { unescapeCell } from './write.ts';

export const MAX_TABLE_MEGABYTES = 100;

/** A table that was copied from a chat with the ``` lines around it. The line ends stay, so rows keep their numbers. */
const FENCED = /^```\w*(\n[^]*\n)```\s*$/;

export interface TableOptions {
  /** Columns that must be there. They also tell the header from a title above it. */
  required?: readonly string[];
  /** Where no column is required, the header is the first row that has any of these. */
  oneOf?: readonly string[];
  /** For files that `csvLine` wrote: removes its protection against formulas. */
  unescape?: boolean;
  /** Which sheet of a workbook. By default, the only one that has the required columns. */
  sheet?: string;
}

/** Reads CSV text as people save it. Cells are trimmed, and `name` is what messages call the table. */
export function parseTable(source: string, name: string, options: TableOptions = {}): Table {
  const { required = [], oneOf = [], unescape = false } = options;
  // A file that was added to on another system has both kinds of line end.
  const text = source.replace(/\r\n?/g, '\n').replace(FENCED, '$1');
  const { separator, headerRow } = findLayout(text, required, oneOf);
  const { data, errors } = Papa.parse<string[]>(text, { delimiter: separator, newline: '\n' });
  const header = data[headerRow];
  if (!header || isBlank(header)) throw new UserError('invalid', `${name} is empty.`);
  if (errors[0]) {
    const problem = 'a quoted cell is not closed properly. Write a quote mark inside a cell as "".';
    throw new UserError('invalid', `${name}, row ${(errors[0].row ?? 0) + 1}: ${problem}`);
  }

  const clean = (cell: string): string => (unescape ? unescapeCell(cell.trim()) : cell.trim());
  const columns = header.map(clean);
  const rows: string[][] = [];
  const rowNumbers: number[] = [];
  for (let index = endOfHeader(columns, data, headerRow) + 1; index < data.length; index++) {
    const cells = data[index]!;
    for (let at = 0; at < cells.length; at++) cells[at] = clean(cells[at]!);
    // Files that were joined together repeat their header.
    const repeatsHeader = columns.length > 1 && columns.every((column, at) => cells[at] === column);
    if (repeatsHeader) index = endOfHeader(columns, data, index);
    if (repeatsHeader || isBlank(cells)) continue;
    rows.push(cells);
    rowNumbers.push(index + 1);
  }

  const table = new Table({ name, columns, rows, rowNumbers, separator });
  for (const column of required) table.indexOf(column);
  const long = rows.findIndex(
    (cells) => cells.length > columns.length && !isBlank(cells.slice(columns.length)),
  );
  if (long >= 0) {
    const problem = `it has ${rows[long]!.length} cells, but the header has ${columns.length}`;
    const mend = `Put quote marks around any cell that contains ${JSON.stringify(separator)}.`;
    throw new UserError('invalid', `${name}, row ${rowNumbers[long]}: ${problem}. ${mend}`);
  }
  return table;
}

/** A table file as CSV text, or any other text file as it is. */
export async function readTableText(
  path: string,
  maxMegabytes: number,
  options: TableOptions = {},
): Promise<string> {
  refuseOtherFormats(path);
  if (!isWorkbook(path)) return readText(path, maxMegabytes);
  const { sheetText } = await import('../../shared/workbook.ts');
  return sheetText(await readBytes(path, maxMegabytes), path, options);
}

/** The one way in which a table is read from a file. */
export async function readTable(path: string, options: TableOptions = {}): Promise<Table> {
  return parseTable(await readTableText(path, MAX_TABLE_MEGABYTES, options), path, options);
}
