import { formatList } from '../../shared/format.ts';
import type { ArmInfo, Comparison, Contrast, Estimate, OutcomeResult } from '../../shared/results.ts';
import { cellOf } from '../stats/breakdowns.ts';
import { notEstimable } from '../stats/estimate.ts';

const MOST_LISTED = 4;

/** What undermines an estimate that is made from these arms. */
export interface Caveat {
  text: string;
  /** It is reason enough not to call the estimate a finding. */
  decisive?: boolean;
}

export function isClear({ low, high }: Pick<Estimate, 'low' | 'high'>): boolean {
  return low !== null && high !== null && (low > 0 || high < 0);
}

/** How arms are named in sentences. Arms of different groups may share a label, and then ids are used. */
export function armNamer(arms: readonly ArmInfo[]): (id: string) => string {
  const labels = new Map(arms.map(({ id, label }) => [id, label]));
  const isAmbiguous = new Set(labels.values()).size < labels.size;
  return (id) => (isAmbiguous ? id : (labels.get(id) ?? id));
}

export function listed(parts: readonly string[]): string {
  const rest = parts.length > MOST_LISTED ? [`${parts.length - MOST_LISTED} more`] : [];
  return formatList([...parts.slice(0, MOST_LISTED), ...rest]);
}

export function withCaveats<Figures extends { caveats?: string[]; inconclusive?: boolean }>(
  figures: Figures,
  caveats: readonly Caveat[],
): Figures {
  if (caveats.length === 0) return figures;
  return {
    ...figures,
    caveats: [...(figures.caveats ?? []), ...caveats.map(({ text }) => text)],
    inconclusive: figures.inconclusive || caveats.some(({ decisive }) => decisive) || undefined,
  };
}

/** Changes each of an outcome's comparisons: its own, its shares' and its subgroups'. */
function mapComparisons(
  outcome: OutcomeResult,
  change: (comparison: Comparison) => Partial<Comparison>,
): OutcomeResult {
  const changed = <Part extends Comparison>(part: Part): Part => ({ ...part, ...change(part) });
  return {
    ...changed(outcome),
    shares: outcome.shares.map(changed),
    subgroups: outcome.subgroups.map((subgroup) => ({ ...subgroup, levels: subgroup.levels.map(changed) })),
  };
}

/** Changes each difference between a subgroup's levels, given the arms that it is made from. */
function mapDifferences(
  outcome: OutcomeResult,
  change: (contrast: Contrast, arms: string[]) => Contrast,
): OutcomeResult {
  const subgroups = outcome.subgroups.map((subgroup) => ({
    ...subgroup,
    differences: subgroup.differences.map((contrast) => {
      const isUsed = (arm: string): boolean =>
        subgroup.levels.some(({ level }) => cellOf(arm, level) in contrast.weights);
      return change(contrast, outcome.arms.map(({ arm }) => arm).filter(isUsed));
    }),
  }));
  return { ...outcome, subgroups };
}

/** Adds caveats to each of an outcome's arms and contrasts, by the arms that it is made from. */
export function addCaveats(outcome: OutcomeResult, caveatsOf: (arms: string[]) => Caveat[]): OutcomeResult {
  const marked = mapComparisons(outcome, ({ arms, contrasts }) => ({
    arms: arms.map((arm) => withCaveats(arm, caveatsOf([arm.arm]))),
    contrasts: contrasts.map((contrast) => withCaveats(contrast, caveatsOf(Object.keys(contrast.weights)))),
  }));
  return mapDifferences(marked, (contrast, arms) =>
    contrast.kind === 'drawn' ? withCaveats(contrast, caveatsOf(arms)) : contrast,
  );
}

/** Takes the figures from every estimate for whose arms there is a reason to. Counts and bounds stay. */
export function withhold(
  outcome: OutcomeResult,
  reasonFor: (arms: string[]) => string | undefined,
): OutcomeResult {
  const reasons = outcome.contrasts.map(({ weights }) => reasonFor(Object.keys(weights)));
  const without = (contrast: Contrast, reason: string | undefined): Contrast => {
    if (!reason) return contrast;
    const { arm, versus, kind, label, weights, caveats } = contrast;
    const bounds = contrast.bounds && { ...contrast.bounds, interval: undefined };
    return {
      arm,
      versus,
      ...notEstimable(null, reason),
      pAdjusted: null,
      kind,
      label,
      weights,
      bounds,
      caveats,
    };
  };
  const changed = mapComparisons(outcome, ({ arms, contrasts }) => ({
    arms: arms.map((arm) => {
      const reason = reasonFor([arm.arm]);
      if (!reason) return arm;
      const { p: _p, ...blank } = notEstimable(null, reason);
      return {
        ...arm,
        ...blank,
        bootstrap: undefined,
        bounds: arm.bounds && { ...arm.bounds, interval: undefined },
      };
    }),
    // Shares and subgroups repeat the outcome's contrasts, in their order.
    contrasts: contrasts.map((contrast, index) => without(contrast, reasons[index])),
  }));
  return {
    ...mapDifferences(changed, (contrast, arms) => without(contrast, reasonFor(arms))),
    regressions: reasons.some(Boolean) ? [] : outcome.regressions,
  };
}
