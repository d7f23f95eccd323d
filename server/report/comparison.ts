import { formatCount, formatPeople } from '../../shared/format.ts';
import type { ArmResult, Comparison, Contrast, OutcomeResult } from '../../shared/results.ts';
import { tidy } from '../stats/numbers.ts';
import { formatP } from '../stats/format.ts';
import { figure } from './plots/figure.ts';
import { type Forest, forestPlot, type ForestRow } from './plots/forest.ts';
import { armsGrid, gridArmsOf } from './grid.ts';
import type { Content } from './html.ts';
import type { Numbers, Setting } from './numbers.ts';
import { notes } from './parts.ts';

/** A figure with more rows than this no longer fits a page. */
export const MOST_PLOTTED = 40;

/** One set of arms and contrasts, and how to write about it. */
export interface ComparisonDisplay {
  /** Starts the names of its figures' files. */
  name: string;
  title: string;
  numbers: Numbers;
  setting: Setting;
}

const KINDS: Partial<Record<Contrast['kind'], string>> = {
  planned: 'planned',
  'main-effect': 'main effect',
  interaction: 'interaction',
  exploratory: 'exploratory',
};

export function forestFigure(
  { name, numbers, setting }: ComparisonDisplay,
  suffix: string,
  caption: string,
  forest: Forest,
): Content {
  const { rows } = forest;
  if (rows.every(({ estimate }) => estimate === null)) return null;
  const cut = rows.length > MOST_PLOTTED ? ` The first ${MOST_PLOTTED} of ${rows.length} are drawn.` : '';
  return figure({
    name: `${name}-${suffix}`,
    caption: caption + cut,
    stamp: setting.stamp,
    plot: forestPlot({ percent: numbers.rate, ...forest, rows: rows.slice(0, MOST_PLOTTED) }),
  });
}

function sizeOf({ n, rows, partners }: ArmResult): string {
  const more = [rows > n && formatCount(rows, 'answer'), partners && formatCount(partners, 'persuader')];
  return [formatPeople(n), ...more].filter(Boolean).join(', ');
}

/** With as many decimals as the source printed. */
export function publishedTexts(published: OutcomeResult['published'], rate: boolean): string[] {
  const scaled = (value: number): number => tidy(value * (rate ? 100 : 1));
  const decimals = published
    .flatMap(({ estimate, margin = 0 }) => [estimate, margin])
    .reduce((most, value) => Math.max(most, String(scaled(value)).split('.')[1]?.length ?? 0), 0);
  const shown = (value: number): string =>
    `${scaled(value).toFixed(decimals)}${rate ? '%' : ''}`.replace('-', '−');
  return published.map(
    ({ estimate, margin }) => shown(estimate) + (margin === undefined ? '' : ` ± ${shown(margin)}`),
  );
}

function publishedRows(published: OutcomeResult['published'], { rate }: Numbers): ForestRow[] {
  const texts = publishedTexts(published, rate);
  return published.map(({ label, estimate, margin }, index) => ({
    label: `${label} (published)`,
    estimate,
    ...(margin !== undefined && { low: estimate - margin, high: estimate + margin }),
    text: texts[index]!,
    muted: true,
  }));
}

export function armRow(arm: ArmResult, { numbers, setting }: ComparisonDisplay): ForestRow {
  const detail = sizeOf(arm) + (arm.missing ? `, ${arm.missing} missing` : '');
  return { ...arm, label: setting.armName(arm.arm), detail, text: numbers.level(arm) };
}

/** A rate's axis starts at 0, so that small gaps look small. */
export function rateDomain(rows: ForestRow[]): [number, number] {
  const highest = Math.max(0.1, ...rows.map(({ estimate, high }) => high ?? estimate ?? 0));
  return [0, Math.ceil(highest * 10) / 10];
}

export function armsFigure(
  comparison: Comparison,
  subject: ComparisonDisplay,
  { published = [], reference }: Partial<Pick<OutcomeResult, 'published'> & Pick<Forest, 'reference'>> = {},
): Content {
  const { title, numbers, setting } = subject;
  const inGrid = new Set(gridArmsOf(setting).map(({ id }) => id));
  const arms = comparison.arms.filter(({ arm }) => !inGrid.has(arm));
  const ours = arms.slice(0, MOST_PLOTTED + 1).map((arm) => armRow(arm, subject));
  const room = Math.max(1, MOST_PLOTTED - published.length);
  const sources = [...new Set(published.map(({ source }) => source))].join('; ');
  const caption = [
    `${title}, by arm, with ${setting.level} intervals.`,
    arms.length > room && `The first ${room} of ${arms.length} arms are drawn.`,
    sources && `Hollow marks are published figures, from other people and another study: ${sources}.`,
  ];
  const rows = [...ours.slice(0, room), ...publishedRows(published, numbers)];
  const domain = numbers.rate ? rateDomain(rows) : undefined;
  return [
    armsGrid(comparison, subject),
    forestFigure(subject, 'arms', caption.filter(Boolean).join(' '), {
      rows,
      axis: title,
      reference,
      domain,
    }),
  ];
}

export function contrastRow(contrast: Contrast, { numbers, setting }: ComparisonDisplay): ForestRow {
  const { estimate, low, high, kind, p, pAdjusted } = contrast;
  const detail = [
    KINDS[kind],
    contrast.inconclusive && 'inconclusive',
    p !== null && `p ${formatP(p, true)}`,
    pAdjusted !== null && pAdjusted !== p && `Holm p ${formatP(pAdjusted, true)}`,
  ];
  return {
    label: setting.contrastName(contrast),
    detail: detail.filter(Boolean).join(', '),
    estimate,
    low,
    high,
    text: numbers.difference(contrast),
  };
}

export function differenceForest(rows: ForestRow[], { numbers }: ComparisonDisplay): Forest {
  const scaled = (value?: number | null): number | null =>
    typeof value === 'number' ? value * (numbers.rate ? 100 : 1) : null;
  return {
    rows: rows.map((row) => ({
      ...row,
      estimate: scaled(row.estimate),
      low: scaled(row.low),
      high: scaled(row.high),
    })),
    axis: numbers.rate ? 'Difference in percentage points' : 'Difference',
    percent: false,
    reference: 0,
  };
}

export function contrastsFigure({ contrasts }: Comparison, subject: ComparisonDisplay): Content {
  const basis = contrasts.some(({ unadjusted }) => unadjusted) ? ', adjusted by regression' : '';
  const caption = `${subject.title}: differences between arms${basis}, with ${subject.setting.level} intervals.`;
  // Beside a grid, each cell against the control would crowd out the main effects. The tables have them.
  const inGrid = new Set(gridArmsOf(subject.setting).map(({ id }) => id));
  const rows = contrasts
    .filter(({ kind, arm, versus }) => kind !== 'arms' || !(inGrid.has(arm) || inGrid.has(versus)))
    .map((contrast) => contrastRow(contrast, subject));
  return forestFigure(subject, 'differences', caption, differenceForest(rows, subject));
}

/** The study's and the analysis's notes, each once, with the arms and contrasts that it is about. */
export function notesOn({ arms, contrasts }: Comparison, setting: Setting): Content {
  const { armName, contrastName } = setting;
  const about = new Map<string, string[]>();
  const add = (name: string, list: string[]): void => {
    for (const note of list) (about.get(note) ?? about.set(note, []).get(note)!).push(name);
  };
  for (const arm of arms)
    add(armName(arm.arm), [
      ...arm.notes,
      ...(contrasts.length === 0 ? (arm.caveats ?? []) : []),
      ...[setting.arm(arm.arm)?.note ?? []].flat(),
    ]);
  for (const contrast of contrasts)
    add(contrastName(contrast), [...contrast.notes, ...(contrast.caveats ?? [])]);
  const lines = [...about].slice(0, MOST_PLOTTED).map(([note, names]) => {
    const more = names.length > 3 ? `; and ${names.length - 3} more` : '';
    return names.length === arms.length + contrasts.length
      ? note
      : `${names.slice(0, 3).join('; ')}${more}: ${note}`;
  });
  return notes(lines);
}
