import { group } from 'd3-array';
import { UserError } from '../../shared/errors.ts';
import { columnKey } from '../../shared/table-formats.ts';
import { type DecimalMark, decimalMarkOf, isMissing, parseNumber } from './numbers.ts';

const YES_OR_NO = new Map(Object.entries({ true: 1, yes: 1, false: 0, no: 0 }));
const LISTED_COLUMNS = 30;

export interface TableParts {
  /** What messages call the table: usually its path. */
  name: string;
  columns: string[];
  rows: string[][];
  /** Each row's number as a spreadsheet shows it. */
  rowNumbers: number[];
  separator: string;
}

/** Rows under named columns. Whatever it refuses, it says where. */
export class Table {
  readonly name: string;
  readonly columns: readonly string[];
  readonly size: number;
  readonly #parts: TableParts;
  /** By `columnKey`. A survey's export can have thousands of columns. */
  readonly #positions: Map<string, number[]>;

  constructor(parts: TableParts) {
    this.#parts = parts;
    this.name = parts.name;
    this.columns = parts.columns;
    this.size = parts.rows.length;
    this.#positions = group(parts.columns.keys(), (index) => columnKey(parts.columns[index]!));
  }

  has(column: string): boolean {
    return this.#positions.has(columnKey(column));
  }

  /** A column's position. An exact name wins over one that differs in case or spacing. */
  indexOf(column: string): number {
    const alike = this.#positions.get(columnKey(column)) ?? [];
    const exact = alike.filter((index) => this.columns[index] === column);
    const [found, another] = exact.length > 0 ? exact : alike;
    if (found === undefined) {
      const names = this.columns.filter(Boolean);
      const listed = names.slice(0, LISTED_COLUMNS).join(', ') + (names.length > LISTED_COLUMNS ? ', …' : '');
      throw new UserError('invalid', `${this.name} has no column "${column}". Its columns are: ${listed}.`);
    }
    if (another === undefined) return found;
    throw new UserError('invalid', `${this.name} has two columns named "${column}". Rename one of them.`);
  }

  texts(column: string): string[] {
    const index = this.indexOf(column);
    return this.#parts.rows.map((cells) => cells[index] ?? '');
  }

  /** A column's numbers, with null for a missing value. A column of yes and no, or true and false, gives 1 and 0. */
  numbers(column: string, decimal?: DecimalMark): (number | null)[] {
    const cells = this.texts(column);
    if (cells.every((cell) => YES_OR_NO.has(cell.toLowerCase()) || isMissing(cell))) {
      return cells.map((cell) => YES_OR_NO.get(cell.toLowerCase()) ?? null);
    }
    const mark = decimal ?? decimalMarkOf(cells, this.#parts.separator === ';' ? ',' : '.');
    if (typeof mark !== 'string') {
      const problem =
        'could have a decimal mark or a thousands separator. Save the numbers without separators';
      throw this.refusal(mark.doubtful, column, `${problem}, or give analyze the option --decimal.`);
    }
    return cells.map((cell, index) => {
      const value = parseNumber(cell, mark);
      if (Number.isFinite(value)) return value;
      if (isMissing(cell)) return null;
      throw this.refusal(
        index,
        column,
        Number.isFinite(parseNumber(cell, mark === '.' ? ',' : '.'))
          ? `does not use "${mark}" as its decimal mark, as the rest of the column does.`
          : 'is not a number. Correct it, or leave the cell empty if the value is missing.',
      );
    });
  }

  /** Each row as an object, keyed by the names asked for: by default, the header's own. */
  records<Column extends string = string>(
    columns = this.columns.filter(Boolean) as readonly string[] as readonly Column[],
  ): Record<Column, string>[] {
    const positions = columns.map((column) => [column, this.indexOf(column)] as const);
    return this.#parts.rows.map(
      (cells) =>
        Object.fromEntries(positions.map(([column, index]) => [column, cells[index] ?? ''])) as Record<
          Column,
          string
        >,
    );
  }

  /** The rows that pass a test, still under their own row numbers. */
  filter(keep: (index: number) => boolean): Table {
    const kept = <T>(list: T[]): T[] => list.filter((_, index) => keep(index));
    return new Table({
      ...this.#parts,
      rows: kept(this.#parts.rows),
      rowNumbers: kept(this.#parts.rowNumbers),
    });
  }

  /** The same table, with each cell of these columns rewritten. */
  mapCells(columns: readonly string[], rewrite: (cell: string) => string): Table {
    const positions = new Set(columns.map((column) => this.indexOf(column)));
    const rows = this.#parts.rows.map((cells) => {
      let row = cells;
      for (const position of positions) {
        const cell = cells[position];
        const text = cell && rewrite(cell);
        if (text === cell) continue;
        if (row === cells) row = [...cells];
        row[position] = text!;
      }
      return row;
    });
    return new Table({ ...this.#parts, rows });
  }

  rowNumber(index: number): number {
    return this.#parts.rowNumbers[index]!;
  }

  /** An error to throw about one cell. The problem continues the sentence that starts with the cell's text. */
  refusal(index: number, column: string, problem: string): UserError {
    const cell = this.#parts.rows[index]?.[this.indexOf(column)] ?? '';
    const shown =
      cell === '' ? 'the empty cell' : JSON.stringify(cell.length > 60 ? `${cell.slice(0, 60)}…` : cell);
    return new UserError(
      'invalid',
      `${this.name}, row ${this.rowNumber(index)}, column "${column}": ${shown} ${problem}`,
    );
  }
}
