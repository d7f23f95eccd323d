import type { Estimate, Method } from '../../shared/results.ts';
import { clamp, rangeOf } from './numbers.ts';

export const METHOD_NAMES: Record<Method, string> = {
  studentized: 'studentized bootstrap',
  percentile: 'percentile bootstrap',
  bca: 'BCa bootstrap',
  wilson: 'Wilson',
  newcombe: 'Newcombe',
  'mid-p': 'mid-p',
  'wilson-bound': 'Wilson bound',
  t: 't',
  'cluster-t': 'clustered t',
  'ols-hc2': 'regression, HC2',
  'ols-cr2': 'regression, CR2',
  'not-estimable': 'not estimable',
};

type Figures = Pick<Estimate, 'estimate' | 'low' | 'high'>;

/** As many decimals as the narrowest of these intervals warrants, so that a table can use one count throughout. */
export function decimalsFor(figures: readonly Figures[], percent = false): number {
  const widths = figures.flatMap(({ low, high }) =>
    low !== null && high !== null && high > low ? [high - low] : [],
  );
  const sizes =
    widths.length > 0 ? widths : figures.map(({ estimate }) => Math.abs(estimate ?? 0) / 2 || 0.5);
  const narrowest = rangeOf(sizes)[0] * (percent ? 100 : 1);
  return clamp(1 - Math.floor(Math.log10(narrowest)), [1, 12]);
}

/** Every figure in a table or a sentence is written by this. A share is shown in percent, without the sign. */
export function formatNumber(value: number, decimals: number, percent = false): string {
  return (value * (percent ? 100 : 1)).toFixed(decimals);
}

/** `12.5%`, or `80%`. */
export function formatPercent(share: number): string {
  return `${Number(formatNumber(share, 1, true))}%`;
}

/** `0.21 [0.15, 0.26]`, or for a rate `21.0% [15.0, 26.0]`. */
export function formatEstimate(
  figures: Figures,
  percent = false,
  decimals = decimalsFor([figures], percent),
): string {
  const { estimate, low, high } = figures;
  if (estimate === null) return 'not estimable';
  const show = (value: number): string => formatNumber(value, decimals, percent);
  const interval = low === null || high === null ? 'not estimable' : `${show(low)}, ${show(high)}`;
  return `${show(estimate)}${percent ? '%' : ''} [${interval}]`;
}

/** With `relation`, it reads on from "p": `= 0.030` or `< 0.001`. */
export function formatP(p: number | null, relation = false): string {
  if (p === null) return '';
  if (p < 0.001) return '< 0.001';
  // Rounding must not carry a value across 0.05.
  return `${relation ? '= ' : ''}${(p < 0.05 ? Math.min(p, 0.049) : p).toFixed(3)}`;
}
