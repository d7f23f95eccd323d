import { UserError } from '../../shared/errors.ts';
import type { Sequential } from '../../shared/study/analysis/sequential.ts';
import { ALPHA, bisect, noncentralTCdf, normalCdf, tCritical, zCritical } from './distributions.ts';
import { formatPercent } from './format.ts';
import { wilson } from './rates.ts';
import { type Boundary, performanceOf } from './looks/boundaries.ts';
import { SequentialDesign } from './looks/plan.ts';

const MAX_PER_ARM = 1e9;

/** A difference between two arms: in standard deviations, or from the control's rate to the other's. */
export type Effect = { d: number } | { rates: readonly [number, number] };

/** Assumed where none is given. People who have talked a question over end up more alike than classmates do. */
export const DEFAULT_ICC = 0.2;

/** How many people in groups of this size tell as much as one person alone. */
export function designEffect(groupSize: number, icc: number): number {
  return 1 + (groupSize - 1) * icc;
}

/**
 * The chance of a significant result in the right direction. `ratio` is the other arm's size over the control's.
 * With groups, sizes are people over the design effect, and `dfShare` is the number of groups over those sizes.
 */
export function powerAt(effect: Effect, controlSize: number, alpha = ALPHA, ratio = 1, dfShare = 1): number {
  const otherSize = controlSize * ratio;
  const spread = 1 / controlSize + 1 / otherSize;
  if ('d' in effect) {
    const df = (controlSize + otherSize) * dfShare - 2;
    return df < 1 ? 0 : 1 - noncentralTCdf(tCritical(df, alpha), df, Math.abs(effect.d) / Math.sqrt(spread));
  }
  const [control, other] = effect.rates;
  const pooled = (control + other * ratio) / (1 + ratio);
  const threshold = zCritical(alpha) * Math.sqrt(pooled * (1 - pooled) * spread);
  const error = Math.sqrt((control * (1 - control)) / controlSize + (other * (1 - other)) / otherSize);
  return normalCdf((Math.abs(other - control) - threshold) / Math.max(error, 1e-12));
}

/** The control's size at which the power is reached, before rounding up. */
export function sizeFor(effect: Effect, power: number, alpha = ALPHA, ratio = 1, dfShare = 1): number {
  const isEnough = (size: number): boolean => powerAt(effect, size, alpha, ratio, dfShare) >= power;
  if (!isEnough(MAX_PER_ARM)) throw new UserError('invalid', 'No study can detect so small a difference.');
  return Math.exp(bisect(Math.log(2), Math.log(MAX_PER_ARM), (logSize) => isEnough(Math.exp(logSize))));
}

/** The least effect that is detected with this power: in standard deviations, or a rise from `baseRate`. */
export function detectableAt(
  controlSize: number,
  power: number,
  alpha = ALPHA,
  ratio = 1,
  baseRate?: number,
  dfShare = 1,
): Effect | undefined {
  const effectOf = (size: number): Effect =>
    baseRate === undefined ? { d: size } : { rates: [baseRate, size] };
  const isEnough = (size: number): boolean =>
    powerAt(effectOf(size), controlSize, alpha, ratio, dfShare) >= power;
  const [least, most] = baseRate === undefined ? [0, 10] : [baseRate, 1];
  return least < most && isEnough(most) ? effectOf(bisect(least, most, isEnough)) : undefined;
}

export interface Groups {
  /** People in a group. Where arms differ, in the largest. */
  size: number;
  /** The intraclass correlation: the share of the outcome's variance that lies between groups. */
  icc: number;
}

export interface PowerRequest {
  /** Left out, the smallest detectable effect is found. */
  effect?: Effect;
  /** For a rate with no effect given. */
  baseRate?: number;
  /** People with an outcome, in an arm of weight 1. Left out, it is found. */
  perArm?: number;
  power: number;
  alpha: number;
  /** How many contrasts share `alpha`. */
  comparisons: number;
  /** Each arm's weight, and those of the control and the other arm in the weakest contrast. */
  weights: readonly number[];
  compared: readonly [number, number];
  /** With groups, `compared` has been divided by the design effect. */
  groups?: Groups;
  dfShare?: number;
  dropout: number;
  costPerPerson?: number;
  sequential?: Sequential;
}

export interface PowerPlan {
  found: 'perArm' | 'power' | 'effect';
  /** Absent when no effect could be detected at this size. */
  effect?: Effect;
  perArm: number;
  power: number;
  alpha: number;
  comparisons: number;
  arms: number;
  total: number;
  dropout: number;
  /** How many must start for `total` to finish. */
  recruit: number;
  cost?: number;
  groups?: Groups & { designEffect: number };
  /** With looks, the sizes and the cost above are the largest that the study can come to. */
  sequential?: Sequential;
  boundaries?: Boundary[];
  /** On average, if the effect is real and if there is none. */
  expected?: Size;
  expectedIfNoEffect?: Size;
}

type Size = Pick<PowerPlan, 'perArm' | 'total' | 'recruit' | 'cost'>;

function sizeOf(perArm: number, { weights, dropout, costPerPerson }: PowerRequest): Size {
  const total = weights.reduce((people, weight) => people + weight * perArm, 0);
  const recruit = Math.ceil(total / (1 - dropout) - 1e-9);
  const cost = costPerPerson === undefined ? undefined : Math.round(100 * costPerPerson * recruit) / 100;
  return { perArm, total, recruit, cost };
}

/** Finds whichever of size, effect and power is not given. Holm's first step tests at alpha over the comparisons. */
export function planPower(request: PowerRequest): PowerPlan {
  const { alpha, comparisons, weights, compared, dropout, sequential, groups, dfShare } = request;
  const [level, ratio] = [alpha / comparisons, compared[1] / compared[0]];
  const design = sequential && new SequentialDesign(sequential, level);
  const inflation = design?.inflation(request.power) ?? 1;
  const inWholeGroups = (people: number, size = groups?.size ?? 1): number =>
    size * Math.ceil(people / size - 1e-9);
  const perArm =
    request.perArm ??
    (request.effect &&
      inWholeGroups(
        (inflation * sizeFor(request.effect, request.power, level, ratio, dfShare)) / compared[0],
      ));
  if (perArm === undefined)
    throw new UserError(
      'invalid',
      'Give --effect or --rates to find a size, or --per-arm to find the smallest detectable effect.',
    );
  const size = perArm * compared[0];
  const effect =
    request.effect ?? detectableAt(size / inflation, request.power, level, ratio, request.baseRate, dfShare);
  const singlePower = effect ? powerAt(effect, size, level, ratio, dfShare) : request.power;
  const withLooks = design?.performance(singlePower);
  const expected = (fraction: number): Size => sizeOf(Math.round(perArm * fraction), request);
  return {
    found: request.perArm === undefined ? 'perArm' : request.effect ? 'power' : 'effect',
    effect,
    ...sizeOf(perArm, request),
    power: request.effect ? (withLooks?.power ?? singlePower) : request.power,
    alpha,
    comparisons,
    arms: weights.length,
    dropout,
    ...(groups && { groups: { ...groups, designEffect: designEffect(groups.size, groups.icc) } }),
    ...(design && {
      sequential,
      boundaries: design.boundaries,
      expected: effect && expected(withLooks!.expectedFraction),
      expectedIfNoEffect: expected(performanceOf(design.boundaries, 0).expectedFraction),
    }),
  };
}

export function formatPower(power: number): string {
  return power > 0.999 ? 'over 99.9%' : formatPercent(power);
}

export function effectText(effect: Effect): string {
  return 'd' in effect
    ? `a difference of ${Number(effect.d.toPrecision(2))} standard deviations`
    : `a change from ${formatPercent(effect.rates[0])} to ${formatPercent(effect.rates[1])}`;
}

/** The plan's answer in one sentence, which names the contrast if it is given. */
export function powerSentence({
  effect,
  perArm,
  power,
  alpha,
  comparisons,
  contrast,
  groups,
}: PowerPlan & { contrast?: string }): string {
  const where = contrast === undefined ? '' : ` in ${contrast}`;
  const chance = `${formatPower(power)} power`;
  const ofGroups = groups ? `; groups of ${groups.size} with an intraclass correlation of ${groups.icc}` : '';
  const test = `two-sided alpha ${alpha}${comparisons > 1 ? `, shared by ${comparisons} contrasts` : ''}${ofGroups}`;
  return effect
    ? `${perArm} people per arm give ${chance} to detect ${effectText(effect)}${where} (${test}).`
    : `${perArm} people per arm are too few to detect any effect${where} with ${chance} (${test}).`;
}

/** For a study that compares no arms: half the width of the intervals that one arm's size gives. */
export function precisionAt(perArm: number): { perArm: number; meanMargin: number; rateMargin: number } {
  return {
    perArm,
    meanMargin: tCritical(perArm - 1) / Math.sqrt(perArm),
    rateMargin: wilson(perArm / 2, perArm).high - 0.5,
  };
}
