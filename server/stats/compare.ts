import { group, sum } from 'd3-array';
import type { ArmInfo, ArmResult, Comparison, Contrast, Regression, Tested } from '../../shared/results.ts';
import { ArmData, type Estimator, type Row } from './arm-data.ts';
import type { ContrastPlan } from './comparisons.ts';
import { estimateContrast, rateBootstrap, sharePeople } from './contrast.ts';
import { estimateTerms } from './estimate.ts';
import { adjustGroups } from './regression/adjust.ts';
import type { Predictors } from './regression/fit.ts';

/** The arms in which an outcome is measured, and how they are compared. */
export interface Design {
  arms: readonly ArmInfo[];
  contrasts: readonly ContrastPlan[];
}

/** A regression, and whether it gives the contrasts or stands beside them. */
export interface RegressionPlan extends Omit<Predictors, 'moderator'> {
  use: 'main' | 'beside';
}

function clusterNotes({ clusters }: ArmData, persuaders: boolean): string[] {
  if (clusters > 1 && persuaders)
    return [
      `The interval allows for ${clusters} persuaders who each met several people. It is wide when there are few persuaders.`,
    ];
  if (clusters !== 1) return [];
  return persuaders
    ? ['Everyone met the same persuader, so the result describes that person, not persuaders in general.']
    : [
        'This arm has a single cluster, such as one stimulus, so the result may not generalise to others. Its people count as independent.',
      ];
}

export function estimateArm(arm: ArmData, estimator: Estimator): ArmResult {
  const terms = [{ arm, weight: 1 }];
  const { estimate, low, high, method, notes } = estimateTerms(terms, estimator);
  const rows = arm.rows.length;
  const persuaders = arm.rows.every((row) => (row.cluster ?? null) === null);
  const squares = sum(arm.rows, (row) => (row.value - arm.sample.mean) ** 2);
  return {
    arm: arm.id,
    n: arm.people.size,
    estimate,
    low,
    high,
    method,
    rows,
    sd: rows > 1 ? Math.sqrt(squares / (rows - 1)) : null,
    successes: estimator.rate ? sum(arm.rows, (row) => row.value) : undefined,
    bootstrap: estimator.rate && low !== null && !estimator.allowance ? rateBootstrap(terms) : undefined,
    [persuaders ? 'partners' : 'clusters']: arm.clusters || undefined,
    notes: [...notes, ...clusterNotes(arm, persuaders)],
  };
}

function withAdjustment(contrast: Contrast, adjusted: Tested, { use, covariates }: RegressionPlan): Contrast {
  if (use === 'beside') return { ...contrast, adjusted };
  // A baseline only adds precision. Covariates may be there to remove a bias, so nothing can stand in for them.
  if (adjusted.low === null && covariates.length === 0) {
    const fallback =
      contrast.low === null
        ? []
        : ['This difference is not adjusted, because the regression could not be fitted.'];
    return { ...contrast, adjusted, notes: [...contrast.notes, ...fallback] };
  }
  // These figures describe the plain difference, and would mislead beside the adjusted one.
  const { estimate, low, high, method, p, notes } = contrast;
  const unadjusted = { estimate, low, high, method, p, notes };
  return {
    ...contrast,
    ...adjusted,
    pAdjusted: adjusted.p,
    hedgesG: undefined,
    welch: undefined,
    oddsRatio: undefined,
    bootstrap: undefined,
    unadjusted,
  };
}

/** Each arm's estimate and each contrast, before any correction for their number. */
export function compare(
  rows: readonly Row[],
  design: Design,
  estimator: Estimator,
  regression?: RegressionPlan,
): Comparison & { data: Map<string, ArmData>; regressions: Regression[] } {
  const byArm = group(rows, (row) => row.arm);
  const data = new Map(design.arms.map(({ id }) => [id, new ArmData(id, byArm.get(id) ?? [], estimator)]));
  const mayShare = sharePeople([...data.values()]);
  const arms = [...data.values()].map((arm) => estimateArm(arm, estimator));
  const contrasts = design.contrasts.map((plan) => estimateContrast(plan, data, estimator, mayShare));
  if (!regression) return { arms, contrasts, data, regressions: [] };

  const fits = adjustGroups(design.arms, data, regression, estimator);
  const adjusted = contrasts.map((contrast) =>
    withAdjustment(contrast, fits.of(contrast.weights).contrast(contrast.weights), regression),
  );
  return { arms, contrasts: adjusted, data, regressions: fits.regressions };
}
