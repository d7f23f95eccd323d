import type { ArmInfo, Contrast, Estimate, OutcomeResult, Results } from '../../shared/results.ts';
import { armNamer } from '../analysis/caveats.ts';
import { metScriptedModel } from '../analysis/plan.ts';
import { decimalsFor, formatNumber } from '../stats/format.ts';

export type Figures = Pick<Estimate, 'estimate' | 'low' | 'high'>;

/** Writes the figures of one table or plot, all to one count of decimals. */
export interface Numbers {
  rate: boolean;
  /** `21.0` */
  bare(value: number): string;
  /** `21.0%`, or `4.10 GBP` */
  amount(value: number): string;
  /** `7.0 percentage points`, or `0.50 GBP` */
  gap(value: number): string;
  /** `21.0% [15.0, 26.0]` */
  level(figures: Figures): string;
  /** `+7.0 pp [−1.0, 14.0]` */
  difference(figures: Figures): string;
  /** `[15.0, 26.0]` */
  span(ends: Omit<Figures, 'estimate'>): string;
}

export function numbersFor(all: readonly Figures[], rate: boolean, unit?: string): Numbers {
  const isMoney = unit !== undefined && /^[A-Z]{3}$/.test(unit);
  const decimals = Math.max(decimalsFor(all, rate), isMoney ? 2 : 0);
  const bare = (value: number): string => formatNumber(value, decimals, rate).replace('-', '−');
  const span: Numbers['span'] = ({ low, high }) =>
    low === null || high === null ? '[no interval]' : `[${bare(low)}, ${bare(high)}]`;
  const whole = (figures: Figures, sign: string, suffix: string): string =>
    figures.estimate === null
      ? 'not estimable'
      : `${figures.estimate > 0 ? sign : ''}${bare(figures.estimate)}${rate ? suffix : ''} ${span(figures)}`;
  const withUnit = (value: number, ofRate: string): string =>
    bare(value) + (rate ? ofRate : unit ? ` ${unit}` : '');
  return {
    rate,
    bare,
    span,
    amount: (value) => withUnit(value, '%'),
    gap: (value) => withUnit(value, ' percentage points'),
    level: (figures) => whole(figures, '', '%'),
    difference: (figures) => whole(figures, '+', ' pp'),
  };
}

export function numbersOf({ arms, contrasts, type, unit }: OutcomeResult): Numbers {
  return numbersFor([...arms, ...contrasts], type === 'proportion', unit);
}

/** Published figures for a rating are shares who agreed, unless they are too large to be shares. */
export function isPublishedAsShare({ type, published }: Pick<OutcomeResult, 'type' | 'published'>): boolean {
  return type === 'likert' && published.every(({ estimate }) => estimate <= 1);
}

/** `timed-out` as `timed out`. */
export const inWords = (id: string): string => id.replaceAll('-', ' ');

/** What every part of one report needs to know. */
export interface Setting {
  results: Results;
  /** `95%` */
  level: string;
  /** Goes with every downloaded figure. */
  stamp: string;
  /** Keeps apart the sections of runs that are analysed apart. */
  anchorPrefix: string;
  arm(id: string): ArmInfo | undefined;
  armName(this: void, id: string): string;
  contrastName(this: void, contrast: Contrast): string;
}

export function settingOf(results: Results, anchorPrefix = ''): Setting {
  const { run, study, exploratory } = results;
  const arms = new Map(results.arms.map((arm) => [arm.id, arm]));
  const armName = armNamer(results.arms);
  const stamp = [
    study && `${study.name}${run ? ` (${run.ids.join(', ')})` : ''}.`,
    run?.mode === 'simulated' && 'Simulated participants.',
    run?.mode === 'preview' && 'Previews.',
    metScriptedModel(results.arms) && 'Scripted model.',
    exploratory && 'Exploratory.',
  ];
  return {
    results,
    anchorPrefix,
    level: `${Math.round(results.level * 100)}%`,
    stamp: stamp.filter(Boolean).join(' '),
    arm: (id) => arms.get(id),
    armName,
    contrastName: ({ kind, label, arm, versus }) =>
      kind === 'arms' ? `${armName(arm)} vs ${armName(versus)}` : kind === 'planned' ? inWords(label) : label,
  };
}
