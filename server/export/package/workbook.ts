import { createReadStream } from 'node:fs';
import { basename, join } from 'node:path';
import { Readable } from 'node:stream';
import Papa from 'papaparse';
import { unescapeCell } from '../../tables/write.ts';
import type { Field, Files } from '../files.ts';
import { type Sheet, type SheetCell, xlsxOf } from './xlsx.ts';

/** A table whose CSV file is larger than this is left out, so that the workbook stays quick to write and to open. */
const MOST_MEGABYTES = 5;
/** Excel holds no more in one cell. */
const MOST_CHARACTERS = 32_767;

function cellOf(text: string, [type]: Field): SheetCell {
  if (text === '') return null;
  if (type === 'boolean') return text === 'true';
  if (type === 'integer' || type === 'number') return Number(text);
  // A workbook's text is never a formula, so it needs no apostrophe.
  const plain = unescapeCell(text);
  return plain.length > MOST_CHARACTERS ? `${plain.slice(0, MOST_CHARACTERS - 1)}…` : plain;
}

/** An answer is text in responses.csv. One that is a number should be one that Excel can average. */
function answerOf(cell: SheetCell): SheetCell {
  return typeof cell === 'string' && String(Number(cell)) === cell && Number.isFinite(Number(cell))
    ? Number(cell)
    : cell;
}

/** A CSV file's rows, a part at a time. */
function partsOf(path: string): AsyncIterable<string[][]> {
  const file = createReadStream(path, 'utf8');
  const parts = new Readable({ objectMode: true, highWaterMark: 1, read: () => file.resume() });
  Papa.parse<string[]>(file, {
    delimiter: ',',
    newline: '\n',
    skipEmptyLines: true,
    chunk: ({ data }) => parts.push(data) || file.pause(),
    complete: () => parts.push(null),
    error: (error) => parts.destroy(error),
  });
  return parts;
}

async function* rowsOf(path: string, fields: Record<string, Field>): AsyncGenerator<SheetCell[][]> {
  const columns = Object.entries(fields);
  const cellsOf = (row: string[]): SheetCell[] =>
    columns.map(([name, field], index) => {
      const cell = cellOf(row[index] ?? '', field);
      return name === 'value' ? answerOf(cell) : cell;
    });
  let count = 0;
  for await (const rows of partsOf(path))
    yield rows.map((row) => (count++ === 0 ? Object.keys(fields) : cellsOf(row)));
}

/** data.xlsx: a sheet for each table, as Excel on Windows garbles the accents in a plain CSV file. */
export function workbookOf(folder: string, tables: Files['all']): Promise<Buffer> {
  const contents: SheetCell[][] = [['table', 'description']];
  const sheets: Sheet[] = [];
  for (const { info, writer } of tables) {
    if (!info.fields) continue;
    const name = basename(info.path, '.csv');
    const fits = writer.bytes <= MOST_MEGABYTES * 2 ** 20;
    const advice = `Not here, as it is over ${MOST_MEGABYTES} MB. Import ${info.path} with Data > From Text/CSV, as UTF-8.`;
    contents.push([name, fits ? info.description : advice]);
    if (fits) sheets.push({ name, rows: rowsOf(join(folder, info.path), info.fields) });
  }
  return xlsxOf([...sheets, { name: 'contents', rows: [contents], widths: [16, 110] }]);
}
