import { join } from 'node:path';
import { type Cell, csvLine } from '../tables/write.ts';
import { FileWriter } from './file-writer.ts';
import type { FileName } from './package/file-names.ts';

/** A column's Frictionless type, and what it means. */
export type Field = readonly [
  type: 'string' | 'integer' | 'number' | 'boolean' | 'datetime',
  meaning: string,
];

/** One file of an export, as the codebook describes it. */
export interface FileInfo<Column extends string = string> {
  path: FileName;
  description: string;
  fields?: Record<Column, Field>;
  primaryKey?: NoInfer<Column>[];
}

export type Row<Info extends FileInfo> = Partial<Record<keyof NonNullable<Info['fields']>, Cell>>;

export function headerOf({ fields = {} }: FileInfo): string {
  return csvLine(Object.keys(fields));
}

/** The files of an export while they are being written. */
export class Files {
  readonly folder: string;
  readonly all: { info: FileInfo; writer: FileWriter }[] = [];

  constructor(folder: string) {
    this.folder = folder;
  }

  /** Starts a file, and returns the way to add to it. */
  text(info: FileInfo, start = ''): (more: string) => void {
    const writer = new FileWriter(join(this.folder, info.path));
    this.all.push({ info, writer });
    writer.add(start);
    return (more) => writer.add(more);
  }

  binary(info: FileInfo, bytes: Buffer): void {
    const writer = new FileWriter(join(this.folder, info.path));
    this.all.push({ info, writer });
    writer.write(bytes);
  }

  /** A row can be given in parts, of which later ones win. Spreading them into one object would triple the cost. */
  csv<Info extends FileInfo>(info: Info): (...parts: (Row<Info> | undefined)[]) => void {
    const positions = new Map(Object.keys(info.fields ?? {}).map((column, index) => [column, index]));
    const cells = Array.from<Cell>({ length: positions.size });
    const add = this.text(info, headerOf(info));
    return (...parts: (Record<string, Cell> | undefined)[]) => {
      cells.fill(null);
      for (const part of parts) {
        for (const column in part) {
          const position = positions.get(column);
          if (position !== undefined) cells[position] = part[column];
        }
      }
      add(csvLine(cells));
    };
  }

  flush(): void {
    for (const { writer } of this.all) writer.flush();
  }
}
