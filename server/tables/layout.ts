import Papa from 'papaparse';
import { columnKey } from '../../shared/table-formats.ts';

const SEPARATORS = [',', ';', '\t', '|'];
const PREVIEW_ROWS = 100;
const PREVIEW_CHARACTERS = 1_000_000;

export function isBlank(cells: readonly string[]): boolean {
  return cells.every((cell) => cell.trim() === '');
}

export interface Layout {
  separator: string;
  /** Counted from 0. Anything above it is a title. */
  headerRow: number;
}

function tryLayout(text: string, separator: string, wanted: string[][]): Layout & { evidence: number } {
  const rows = Papa.parse<string[]>(text, { delimiter: separator, preview: PREVIEW_ROWS }).data;
  const filled = rows.map((cells) => cells.filter((cell) => cell.trim() !== '').length);
  const named = rows.map((cells) => {
    const keys = new Set(cells.map(columnKey));
    return wanted.filter((names) => names.some((key) => keys.has(key))).length;
  });
  const mostNamed = Math.max(0, ...named);
  const widest = Math.max(0, ...filled);
  // R and pandas leave the first column unnamed, so a header may be one short of the widest row.
  const enough = widest > 2 ? widest - 1 : widest;
  const headerRow = mostNamed > 0 ? named.indexOf(mostNamed) : filled.findIndex((count) => count >= enough);
  const width = rows[headerRow]?.length ?? 0;
  const agreeing = width > 1 ? rows.filter((cells) => cells.length === width).length : 0;
  // Finding a required column outweighs any number of rows that agree with the header's width.
  return { separator, headerRow, evidence: mostNamed * (PREVIEW_ROWS + 1) + agreeing };
}

/** Papa Parse's own guess at the separator is misled by title rows and by decimal commas. */
export function findLayout(text: string, required: readonly string[], oneOf: readonly string[]): Layout {
  const start = text.slice(0, PREVIEW_CHARACTERS);
  const wanted = [...required.map((column) => [columnKey(column)]), oneOf.map(columnKey)];
  return SEPARATORS.map((separator) => tryLayout(start, separator, wanted)).reduce((best, layout) =>
    layout.evidence > best.evidence ? layout : best,
  );
}

/** The header's last row. Qualtrics puts each question's wording, and then usually its import id, under the column names. */
export function endOfHeader(header: readonly string[], rows: readonly string[][], headerRow: number): number {
  const below: number[] = [];
  for (let row = headerRow + 1; row < rows.length && below.length < 2; row++)
    if (!isBlank(rows[row]!)) below.push(row);
  const importIds = below.find((row) => rows[row]!.some((cell) => /^\s*\{["']ImportId["']/.test(cell)));
  const [wording = headerRow] = below;
  const responseId = header.findIndex((name) => columnKey(name) === 'responseid');
  return importIds ?? (rows[wording]![responseId]?.trim() === 'Response ID' ? wording : headerRow);
}
