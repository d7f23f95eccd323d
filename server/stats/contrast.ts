import type { Contrast, Span, Tested } from '../../shared/results.ts';
import type { ArmData, Estimator, Term } from './arm-data.ts';
import type { ContrastPlan } from './comparisons.ts';
import { ALPHA } from './distributions.ts';
import { hedgesG, oddsRatio } from './effect-sizes.ts';
import { bootstrapOf, effectiveTrials, estimateTerms } from './estimate.ts';
import { addSpreads, spreadOf } from './sample.ts';
import { holm, tTest } from './significance.ts';

export function termsOf(
  { weights }: Pick<ContrastPlan, 'weights'>,
  arms: ReadonlyMap<string, ArmData>,
): Term[] {
  return Object.entries(weights).map(([id, weight]) => ({ arm: arms.get(id)!, weight }));
}

export function sharePeople(arms: readonly ArmData[]): boolean {
  // Copying costs more than looking up, so the first arm's people and the last's are never copied.
  const [first, ...others] = arms;
  const between = new Set<string>();
  return others.some((arm, index) => {
    for (const person of arm.people) {
      if (first!.people.has(person) || between.has(person)) return true;
      if (index < others.length - 1) between.add(person);
    }
    return false;
  });
}

/** The bootstrap interval that stands beside a rate's. It is left out where it would have no width. */
export function rateBootstrap(terms: readonly Term[]): Span | undefined {
  if (terms.some(({ arm }) => arm.hasClusters)) return undefined;
  const { estimate, low, high } = bootstrapOf(terms, 'percentile');
  return low < high ? { estimate, low, high } : undefined;
}

/** Effect sizes and the familiar test, for two independent arms. */
function sideFigures(a: ArmData, b: ArmData, rate: boolean): Partial<Contrast> {
  if (rate) {
    const [trialsA, trialsB] = [effectiveTrials(a), effectiveTrials(b)];
    return { oddsRatio: oddsRatio(a.sample.mean * trialsA, trialsA, b.sample.mean * trialsB, trialsB) };
  }
  if (a.hasClusters || b.hasClusters) return {};
  const spread = addSpreads([a, b].map((arm) => spreadOf({ weight: 1, sample: arm.personMeans })));
  if (spread.variance === 0) return {};
  const { t, df, p } = tTest(a.personMeans.mean - b.personMeans.mean, spread);
  return { hedgesG: hedgesG(a.personMeans, b.personMeans), welch: { t, df, p } };
}

/** `mayShare` says that somebody is in several arms, though perhaps not in these. */
export function estimateContrast(
  plan: ContrastPlan,
  arms: ReadonlyMap<string, ArmData>,
  estimator: Estimator,
  mayShare: boolean,
): Contrast {
  const terms = termsOf(plan, arms);
  const shared = mayShare && sharePeople(terms.map(({ arm }) => arm));
  const { estimate, low, high, method, p, notes } = estimateTerms(terms, estimator, shared);
  const { arm, versus, kind, label, weights } = plan;
  const contrast: Contrast = {
    arm,
    versus,
    estimate,
    low,
    high,
    method,
    p,
    pAdjusted: p,
    kind,
    label,
    weights,
    notes,
  };
  if (low === null) return contrast;
  if (shared) return { ...contrast, notes: [...notes, 'Some people are in more than one of these arms.'] };
  // The side figures know nothing of interim looks.
  if (estimator.allowance) return contrast;
  // The order of an object's keys cannot be trusted when arms are named by numbers.
  const [first, second] = terms.toSorted((a, b) => b.weight - a.weight);
  return {
    ...contrast,
    bootstrap: estimator.rate ? rateBootstrap(terms) : undefined,
    ...(terms.length === 2 && sideFigures(first!.arm, second!.arm, estimator.rate)),
  };
}

function excludes(span: Pick<Tested, 'low' | 'high'> | undefined, none: number): boolean | undefined {
  return !span || span.low === null || span.high === null ? undefined : span.low > none || span.high < none;
}

/** Says why, wherever a figure beside the interval would lead a reader to the opposite conclusion. */
function explain(contrast: Contrast, familySize: number): string[] {
  const clear = excludes(contrast, 0);
  const notes: string[] = [];
  if (clear && contrast.pAdjusted! >= ALPHA) {
    notes.push(
      `This difference is not significant after correction for ${familySize} comparisons (Holm p). The interval excludes 0 because it is not corrected.`,
    );
  }
  const opposed = Object.entries({
    "Welch's test": contrast.welch && contrast.welch.p < ALPHA,
    "the interval for Hedges' g": excludes(contrast.hedgesG, 0),
    'the interval for the odds ratio': excludes(contrast.oddsRatio, 1),
    'the percentile bootstrap': excludes(contrast.bootstrap, 0),
  }).flatMap(([name, verdict]) => (verdict === !clear ? [name] : []));
  if (opposed.length > 0) {
    notes.push(
      `This result is borderline: a rougher method (${opposed.join('; ')}) disagrees on whether it is significant. Report the main interval.`,
    );
  }
  if (excludes(contrast.adjusted ?? contrast.unadjusted, 0) === !clear) {
    notes.push(
      'The adjusted and unadjusted results disagree on whether this difference is significant. The adjusted one is usually more precise.',
    );
  }
  return notes;
}

/** Applies Holm's correction to a family of contrasts, in place. Those that are not estimable do not count. */
export function correctFamily(contrasts: readonly Contrast[]): void {
  const tested = contrasts.filter((contrast) => contrast.p !== null);
  holm(tested.map((contrast) => contrast.p!)).forEach((pAdjusted, index) => {
    const contrast = tested[index]!;
    contrast.pAdjusted = pAdjusted;
    contrast.notes = [...contrast.notes, ...explain(contrast, tested.length)];
  });
}
