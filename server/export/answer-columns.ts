import { type Measure, measuresOf } from '../../shared/study/measures.ts';
import type { Study } from '../../shared/study/study.ts';
import type { Cell } from '../tables/write.ts';
import type { Field } from './files.ts';

export interface AnswerColumns {
  fields: Record<string, Field>;
  cellsOf(measures: readonly Measure[], mask: (text: string) => string): Record<string, Cell>;
}

/** The columns of participants.csv for each measure outside a repeat. `taken` are the names of its other columns. */
export function answerColumns(studies: Study[], taken: string[]): AnswerColumns {
  const columns = new Map<string, string>();
  const fields: AnswerColumns['fields'] = {};
  for (const { name, type, wording, repeat } of studies.flatMap((study) => [...measuresOf(study).values()])) {
    if (repeat || name.startsWith('flags.')) continue;
    const column = taken.includes(name) ? `answer.${name}` : name;
    // Two versions of a study may ask for a number and for words under one name.
    const isNumber = (type === 'number' || type === 'binary') && fields[column]?.[0] !== 'string';
    columns.set(name, column);
    fields[column] = [
      isNumber ? 'number' : 'string',
      wording ? `The answer to: ${wording}` : `The measure ${name}.`,
    ];
  }
  return {
    fields,
    cellsOf(measures, mask) {
      const cells: Record<string, Cell> = {};
      for (const { name, value } of measures) {
        const column = columns.get(name);
        if (column) cells[column] = typeof value === 'string' ? mask(value) : value;
      }
      return cells;
    },
  };
}
