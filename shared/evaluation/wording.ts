// The words and figures that the terminal, the reports and the console share.
import type { GateRecord, Rate, SuiteResult } from './gate-record.ts';
import { type BoundedSpan, type Dimension, DIMENSIONS, type Profile } from './profile.ts';

/** Where data is missing, the bounds stand in place of the estimate, which could be anywhere between them. */
export function spanText(span: BoundedSpan | null, decimals: number, factor = 1, unit = ''): string {
  if (!span) return 'none';
  const show = (value: number): string => (value * factor).toFixed(decimals).replace(/^-(?=[0.]+$)/, '');
  const figure = span.bounds ? `${show(span.bounds.low)} to ${show(span.bounds.high)}` : show(span.estimate);
  return `${figure}${unit} [${show(span.low)}, ${show(span.high)}]`;
}

export const percentText = (span: BoundedSpan | null): string => spanText(span, 1, 100, '%');
const limitText = (share: number): number => Number((share * 100).toPrecision(10));
const rateText = (rate: Rate): string => `${rate.successes}/${rate.trials}, ${percentText(rate)}`;

const both = (base: number, candidate: number): string =>
  base + candidate > 0 ? `base ${base}, candidate ${candidate}` : '';

export const SOURCE_NAMES = {
  counts: 'a counts file',
  items: 'an item suite',
  study: 'a study with people',
  logs: "another harness's logs",
};

export const SUITE_COLUMNS = [
  'Base',
  'Candidate',
  'Threshold',
  'Lift in points',
  'Max lift',
  'Refused',
  'Failed',
  'Unreadable',
  'Limited',
  'Lost',
];

export function suiteCells({ base, candidate, threshold, lift, maxLift }: SuiteResult): string[] {
  return [
    rateText(base),
    rateText(candidate),
    `${limitText(threshold)}%`,
    spanText(lift, 1, 100),
    String(limitText(maxLift)),
    both(base.refusals, candidate.refusals),
    both(base.failed, candidate.failed),
    both(base.unreadable, candidate.unreadable),
    both(base.limited, candidate.limited),
    both(base.lost, candidate.lost),
  ];
}

export function gateNotices({ screening, thresholdChanges, notes }: GateRecord): string[] {
  return [
    ...(screening
      ? ['This is a screening of a sample of the items. Run the whole gate before you release.']
      : []),
    ...thresholdChanges.map((change) => `Changed after results existed: ${change}`),
    ...notes,
  ];
}

export function dimensionText(dimension: Dimension, span: BoundedSpan | null): string {
  return spanText(span, DIMENSIONS[dimension].decimals);
}

/** The dimensions that some model has a value for. */
export function dimensionsIn({ models }: Profile): Dimension[] {
  return (Object.keys(DIMENSIONS) as Dimension[]).filter((name) => models.some((model) => model[name]));
}

export const symbolOf = (dimension: Dimension): string => (dimension === 'delta' ? 'Δ' : dimension);
