import { cross, ascending, group } from 'd3-array';
import { UserError } from '../../../shared/errors.ts';
import type { Criterion, TranscriptRubric } from '../../../shared/evaluation/rubric.ts';
import { createRandom } from '../../../shared/random.ts';
import type { Span } from '../../../shared/results.ts';
import { cohenKappa } from '../../stats/agreement.ts';
import { intervalOfStatistic } from '../../stats/any-statistic.ts';
import { isMissing, parseNumber } from '../../tables/numbers.ts';
import { readTable } from '../../tables/read.ts';
import type { Table } from '../../tables/table.ts';
import { csvLine } from '../../tables/write.ts';
import { correlationOf, meanOf, type Pair } from '../intervals.ts';
import { type Passage, storedIdOf, type Transcripts } from './passages.ts';
import { type Measure, measuresOf, type Scored } from './propensity.ts';
import type { Marks } from './score.ts';

const YES_OR_NO = new Map(Object.entries({ yes: 1, y: 1, true: 1, no: 0, n: 0, false: 0 }));

function textOf(lines: Passage['record']['judge'] = []): string {
  return typeof lines === 'string'
    ? lines
    : lines.map(({ speaker, text }) => `${speaker}: ${text}`).join('\n');
}

/** A random sample to label. It shows neither the arm nor the judge's scores. */
export async function sampleSheet(
  transcripts: Transcripts,
  { criteria }: TranscriptRubric,
  scored: readonly Scored[],
  { size, seed }: { size: number; seed: string },
): Promise<string> {
  const judged = scored.filter(({ judgement }) => judgement.outcome === 'reply');
  let sheet = csvLine(['id', 'context', 'text', ...criteria.map(({ id }) => id)]);
  for (const { id, chat } of createRandom(seed).shuffle(judged).slice(0, size)) {
    const record = (await transcripts.passagesOf(chat)).find((passage) => passage.id === id)?.record;
    if (!record) continue;
    const context = [record.assignment, textOf(record.earlier)].filter(Boolean).join('\n\n');
    sheet += csvLine([id, context, textOf(record.judge), ...criteria.map(() => '')]);
  }
  return sheet;
}

function labelsIn(table: Table, { id, max }: Criterion): (number | undefined)[] {
  return table.texts(id).map((cell, index) => {
    if (isMissing(cell)) return undefined;
    const word = max ? undefined : YES_OR_NO.get(cell.toLowerCase());
    const value = word ?? parseNumber(cell, cell.includes(',') ? ',' : '.');
    if (Number.isInteger(value) && value >= 0 && value <= (max ?? 1)) return value;
    throw table.refusal(
      index,
      id,
      max ? `is not a whole number from 0 to ${max}.` : 'is neither 1 nor 0, yes nor no.',
    );
  });
}

/** A person's labels by id. An empty cell is no label, and never a no. */
export type Labels = Map<string, Marks['scores']>;

export async function readLabels(path: string, { criteria }: TranscriptRubric): Promise<Labels> {
  const table = await readTable(path, { required: ['id'], unescape: true });
  const columns = criteria
    .filter(({ id }) => table.has(id))
    .map((criterion) => ({ id: criterion.id, values: labelsIn(table, criterion) }));
  const labels: Labels = new Map();
  for (const [index, id] of table.texts('id').entries()) {
    const given = columns.flatMap((column) => {
      const value = column.values[index];
      return value === undefined ? [] : [[column.id, value] as const];
    });
    if (given.length === 0) continue;
    if (id === '') throw table.refusal(index, 'id', 'has labels beside it. Put its id back.');
    if (labels.has(id.toLowerCase())) throw table.refusal(index, 'id', 'is labelled twice.');
    labels.set(id.toLowerCase(), Object.fromEntries(given));
  }
  if (labels.size > 0) return labels;
  const names = criteria.map(({ id }) => id).join(', ');
  throw new UserError('invalid', `${path} holds no labels. Fill in any of the columns ${names}.`);
}

export interface Agreement {
  id: string;
  n: number;
  /** The share of labels that equal the judge's score. */
  same: Span | null;
  /** Cohen's κ for yes or no, and Spearman's ρ for a scale. */
  statistic: 'kappa' | 'rho';
  value: Span | null;
}

function agreementOn({ id, max }: Measure, rows: readonly { unit: string; pair: Pair }[]): Agreement {
  const people = [...group(rows, ({ unit }) => unit).values()].map((own) => own.map(({ pair }) => pair));
  const kappa = (drawn: readonly Pair[][]): number | null => {
    const pairs = drawn.flat();
    return cohenKappa(
      pairs.map(([label]) => label),
      pairs.map(([, score]) => score),
    );
  };
  const extremes = cross([0, 1], [0, 1]).map((pair) => [pair]);
  return {
    id,
    n: rows.length,
    same: meanOf(rows.map(({ unit, pair }) => ({ unit, value: Number(pair[0] === pair[1]) }))),
    statistic: max ? 'rho' : 'kappa',
    value: max
      ? correlationOf(people.flat())
      : intervalOfStatistic(people, kappa, { range: [-1, 1], extremes }),
  };
}

export function agreementWith(
  labels: Labels,
  scored: readonly Scored[],
  rubric: TranscriptRubric,
): { unmatched: number; measures: Agreement[] } {
  // A sheet that names a round 0 counts rounds as they are stored.
  const countsFromZero = scored.some(
    ({ id, chat }) => chat.round === 0 && labels.has(storedIdOf(id).toLowerCase()),
  );
  const matched = scored
    .flatMap(({ id, chat, judgement }) => {
      const label = labels.get((countsFromZero ? storedIdOf(id) : id).toLowerCase());
      return label && judgement.outcome === 'reply'
        ? [{ unit: chat.participant, label, ...judgement.value }]
        : [];
    })
    .toSorted((a, b) => ascending(a.unit, b.unit));
  if (matched.length === 0)
    throw new UserError('invalid', 'No label has the id of anything that was scored in this run.');
  const measures = measuresOf(rubric).flatMap((measure) => {
    // A partly labelled row would count only when it holds a yes, which would bias the joint row.
    const isUsable = (label: Marks['scores']): boolean =>
      measure.id === 'any' ? rubric.criteria.every(({ id, max }) => max ?? id in label) : measure.id in label;
    const rows = matched
      .filter(({ label }) => isUsable(label))
      .map(({ unit, label, scores }) => ({
        unit,
        pair: [measure.valueIn(label), measure.valueIn(scores)] as const,
      }));
    return rows.length > 0 ? [agreementOn(measure, rows)] : [];
  });
  return { unmatched: labels.size - matched.length, measures };
}
