import { greatest, max, mean, sum } from 'd3-array';
import { UserError } from '../../shared/errors.ts';
import { NO_CLUSTER } from '../../shared/study/analysis/predictors.ts';
import { type Arm, armsOf } from '../../shared/study/arms.ts';
import { castOf, isParticipant } from '../../shared/study/cast.ts';
import { outlineOf, wavesOf } from '../../shared/study/outline.ts';
import { usesGroups } from '../../shared/study/speakers.ts';
import { stakesOf } from '../../shared/study/stakes.ts';
import type { Outcome } from '../../shared/study/analysis/outcomes.ts';
import { analysableMeasuresOf } from '../../shared/study/analysis/scales.ts';
import type { Study } from '../../shared/study/study.ts';
import { findLevel } from './choices.ts';
import type { ContrastPlan } from '../stats/comparisons.ts';
import { ALPHA } from '../stats/distributions.ts';
import { tidy } from '../stats/numbers.ts';
import { DEFAULT_ICC, designEffect, planPower, type PowerPlan, type PowerRequest } from '../stats/power.ts';
import { designOf } from './study-outcomes.ts';
import { armInfoOf } from './study.ts';

export interface StudyPowerOptions extends Partial<
  Omit<PowerRequest, 'weights' | 'compared' | 'groups' | 'dfShare'>
> {
  /** By default, the first primary outcome that is compared between arms. */
  outcome?: string;
  icc?: number;
}

export interface StudyPower extends PowerPlan {
  outcome: string;
  /** The least precise contrast, which the plan is made for. */
  contrast: string;
  /** What each contrast can detect at the plan's size, or the power that it has there. */
  contrasts: (Pick<ContrastPlan, 'kind' | 'label'> & Pick<PowerPlan, 'effect' | 'power'>)[];
  /** The power at the study's own size, where another size was found. */
  asWritten?: { perArm: number; power: number };
  currency?: string;
}

/** The fee for every wave, and each bonus in full. Someone who keeps the bonus may also have it all given away. */
function mostPaidPerPerson(study: Study): number | undefined {
  const { pay } = study;
  if (!pay) return undefined;
  const [arms, waves] = [armsOf(study), wavesOf(study)];
  const stakes = (arm: string): number =>
    sum(
      waves.flatMap((wave) => stakesOf(study, { wave, role: 'participant', arm })),
      ({ currency, bonus, donation }) => (currency === pay.currency ? bonus + donation : 0),
    );
  const fees = sum(waves, (wave) => (wave > 1 ? (pay.followUpFee ?? pay.fee) : pay.fee));
  return fees + sum(arms, (arm) => arm.weight * stakes(arm.id)) / sum(arms, (arm) => arm.weight);
}

/** The most participants that meet in one of this arm's chats. */
function groupSizeIn(study: Study, arm: Arm): number {
  const sizes = outlineOf(study).map(({ step, arms }) =>
    step.kind === 'chat' && arms.some(({ id }) => id === arm.id)
      ? castOf(study, arm, step).filter(isParticipant).length
      : 1,
  );
  return Math.max(1, ...sizes);
}

export function contrastName({ kind, label }: Pick<ContrastPlan, 'kind' | 'label'>): string {
  return `the ${kind === 'interaction' ? kind : kind === 'main-effect' ? 'main effect' : 'contrast'} “${label}”`;
}

/** With no effect given, it finds the least that the study can detect as written. Undefined if no arms are compared. */
export function powerOfStudy(study: Study, options: StudyPowerOptions = {}): StudyPower | undefined {
  const [catalogue, arms] = [analysableMeasuresOf(study), armInfoOf(study)];
  const contrastsOf = (outcome: Outcome): readonly ContrastPlan[] =>
    designOf(study, arms, catalogue.get(outcome.from)!).contrasts;
  const primary = study.outcomes.filter((outcome) => outcome.primary);
  const named =
    options.outcome &&
    findLevel(
      options.outcome,
      study.outcomes.map(({ id }) => id),
      "the study's list of outcomes",
    );
  const outcome = [...primary, ...study.outcomes].find(
    (candidate) => (!named || candidate.id === named) && contrastsOf(candidate).length > 0,
  );
  if (!outcome) return undefined;
  const isRate = outcome.type === 'proportion';
  if (options.effect && 'rates' in options.effect && !isRate && outcome.type !== 'likert') {
    throw new UserError('invalid', `${outcome.id} is a mean, so give --effect in place of --rates.`);
  }

  const { icc = DEFAULT_ICC } = options;
  const hasGroups = outcome.cluster !== NO_CLUSTER && usesGroups(study);
  if (options.icc !== undefined && !hasGroups)
    throw new UserError('invalid', `${outcome.id} is not clustered by group, so leave out --icc.`);
  // For each unit of `perArm`: how many lone people an arm is worth, and how many groups it has.
  const worth = new Map(
    armsOf(study).map((arm) => {
      const size = hasGroups ? groupSizeIn(study, arm) : 1;
      return [arm.id, { size, people: arm.weight / designEffect(size, icc), groups: arm.weight / size }];
    }),
  );
  // A side that averages several arms is as precise as one arm of this weight.
  const sideOf = ({ weights }: ContrastPlan, sign: number): number =>
    1 /
    sum(Object.entries(weights), ([arm, weight]) =>
      weight * sign > 0 ? weight ** 2 / worth.get(arm)!.people : 0,
    );
  const sidesOf = (contrast: ContrastPlan): [number, number] => [sideOf(contrast, -1), sideOf(contrast, 1)];
  function precisionOf(contrast: ContrastPlan): Pick<PowerRequest, 'compared' | 'dfShare'> {
    const compared = Object.entries(contrast.weights).flatMap(([arm, weight]) =>
      weight ? worth.get(arm)! : [],
    );
    const dfShare = sum(compared, ({ groups }) => groups) / sum(compared, ({ people }) => people);
    return { compared: sidesOf(contrast), dfShare };
  }
  const contrasts = contrastsOf(outcome);
  const weakest = greatest(contrasts, (contrast: ContrastPlan) =>
    tidy(sum(sidesOf(contrast), (side) => 1 / side)),
  )!;
  const published = outcome.published.map(({ estimate }) => estimate);
  const request: PowerRequest = {
    effect: options.effect,
    // With nothing to go by, a half is the rate that is hardest to move detectably.
    baseRate: options.baseRate ?? (isRate ? (mean(published) ?? 0.5) : undefined),
    perArm: options.perArm ?? (options.effect ? undefined : study.perArm),
    power: options.power ?? 0.8,
    alpha: options.alpha ?? ALPHA,
    comparisons:
      options.comparisons ??
      sum(outcome.primary ? primary : [outcome], (member) => contrastsOf(member).length),
    weights: armsOf(study).map(({ weight }) => weight),
    ...precisionOf(weakest),
    groups: hasGroups ? { size: max(worth.values(), ({ size }) => size)!, icc } : undefined,
    dropout: options.dropout ?? 0,
    sequential: options.sequential ?? study.analysis.sequential,
    costPerPerson: options.costPerPerson ?? mostPaidPerPerson(study),
  };
  const plan = planPower(request);
  const asWritten =
    plan.found === 'perArm'
      ? { perArm: study.perArm, power: planPower({ ...request, perArm: study.perArm }).power }
      : undefined;
  // Of hundreds of contrasts, most are alike in precision.
  const plans = new Map<string, PowerPlan>();
  const each = contrasts.map((contrast) => {
    const precision = precisionOf(contrast);
    const key = [...precision.compared, precision.dfShare!].map(tidy).join();
    if (!plans.has(key)) plans.set(key, planPower({ ...request, perArm: plan.perArm, ...precision }));
    const { effect, power } = plans.get(key)!;
    return { kind: contrast.kind, label: contrast.label, effect, power };
  });
  return {
    outcome: outcome.id,
    contrast: contrastName(weakest),
    contrasts: each,
    ...plan,
    asWritten,
    currency: study.pay?.currency,
  };
}
