// Choosing people, or a baseline, by something that the treatment can change makes arms differ with no effect at all.
import { group } from 'd3-array';
import type { ParticipantRow } from '../../shared/dataset.ts';
import type { ArmInfo, OutcomeResult } from '../../shared/results.ts';
import { partsOf } from '../../shared/study/conditions/conditions.ts';
import { measuresIn } from '../../shared/study/references.ts';
import type { AnalysisPlan, Outcome } from '../../shared/study/analysis/outcomes.ts';
import { speakersOf } from '../../shared/study/speakers.ts';
import type { Study } from '../../shared/study/study.ts';
import { type Timing, timingOf } from '../../shared/study/timing.ts';
import { attritionTests } from '../stats/balance.ts';
import { ALPHA } from '../stats/distributions.ts';
import { addCaveats, type Caveat, withhold } from './caveats.ts';
import { exclusionColumn } from './observe.ts';
import type { Plan } from './plan.ts';

type Exclusion = AnalysisPlan['exclusions'][number];

export const AFTER_TREATMENT =
  'depends on something measured after the treatment began, which can bias a comparison';

/** The arms in which a measure can have a value that excludes someone. */
function armsAtRisk(study: Study, timing: Timing, from: string): string[] {
  const speakers = speakersOf(study);
  if (['flags.refusals', 'flags.failures', 'flags.withheld'].includes(from))
    return speakers.filter(({ persona }) => persona.kind === 'model').map(({ arm }) => arm.id);
  return timing.stepsOf(from).flatMap(({ arms }) => arms.map(({ id }) => id));
}

/** They share a question, or both describe one chat or one decision. */
function isMadeFromOutcome(timing: Timing, from: string, outcome: Outcome): boolean {
  const sources = timing.sourcesOf(outcome.from);
  if (timing.sourcesOf(from).some((source) => sources.includes(source))) return true;
  if (from.startsWith('flags.') && from !== 'flags.skippedChats') return false;
  const steps = timing.stepsOf(outcome.from);
  return timing.stepsOf(from).some((placed) => placed.step.kind !== 'survey' && steps.includes(placed));
}

/** Why the analysis with this exclusion can give no finding, if it cannot. */
export function exclusionCaveat(plan: Plan, exclusion: Exclusion): string | undefined {
  const name = `The exclusion “${exclusion.reason}”`;
  if (measuresIn([exclusion]).some((name) => timingOf(plan.study).isAfterTreatment(name)))
    return `${name} ${AFTER_TREATMENT}.`;
  return plan.isPlanned(exclusion) ? undefined : `${name} was declared after the first launch.`;
}

/**
 * Marks the second analysis wherever an exclusion could have biased it, and withholds each difference for which
 * an exclusion does depend on the arm or the outcome.
 */
export function markExclusions(
  outcomes: OutcomeResult[],
  plan: Plan,
  arms: readonly ArmInfo[],
  participants: readonly ParticipantRow[],
): OutcomeResult[] {
  const { study } = plan;
  const timing = timingOf(study);
  const byArm = group(participants, ({ arm }) => arm);
  const suspects = study.analysis.exclusions.flatMap((exclusion) => {
    const text = exclusionCaveat(plan, exclusion);
    if (!text) return [];
    const isMet = ({ values }: ParticipantRow): boolean => values[exclusionColumn(exclusion.id)] === 1;
    const met = new Map([...byArm].map(([arm, people]) => [arm, people.filter(isMet).length]));
    const atRisk = measuresIn([exclusion])
      .filter((from) => timing.stepsOf(from).length > 0)
      .map((from) => armsAtRisk(study, timing, from));
    return [{ exclusion, text, met, atRisk }];
  });
  const appliedIn = (ids: string[]): typeof suspects =>
    suspects.filter(({ met }) => ids.some((id) => met.get(id)));

  function dependsOnArm({ met, atRisk }: (typeof suspects)[number], ids: string[]): boolean {
    const [test] = attritionTests(
      arms.filter(({ id }) => ids.includes(id)),
      (id) => [met.get(id) ?? 0, (byArm.get(id)?.length ?? 0) - (met.get(id) ?? 0)],
    );
    return atRisk.some((some) => ids.some((id) => !some.includes(id))) || (test?.p ?? 1) < ALPHA;
  }

  return outcomes.map((result, index) => {
    const marked = addCaveats(result, (ids) => appliedIn(ids).map(({ text }) => ({ text, decisive: true })));
    return withhold(marked, (ids) => {
      for (const suspect of appliedIn(ids)) {
        const name = `the exclusion “${suspect.exclusion.reason}”`;
        if (
          measuresIn([suspect.exclusion]).some((from) =>
            isMadeFromOutcome(timing, from, study.outcomes[index]!),
          )
        )
          return `${name} depends on the outcome`;
        if (ids.length > 1 && dependsOnArm(suspect, ids)) return `${name} depends on the arm`;
      }
      return undefined;
    });
  });
}

/** What the outcome's own definition does to an estimate from these arms. */
export function definitionCaveats(timing: Timing, outcome: Outcome): (arms: string[]) => Caveat[] {
  const baseline = 'baseline' in outcome ? outcome.baseline : undefined;
  if (baseline && timing.isAfter(baseline, outcome.from))
    return () => [{ text: `The baseline ${baseline} was measured after the outcome.`, decisive: true }];
  const caveats: Caveat[] = [];
  const late = outcome.where && partsOf(outcome.where).find(({ part }) => timing.isAfterTreatment(part.from));
  if (late) caveats.push({ text: `Who is counted (${late.part.from}) ${AFTER_TREATMENT}.`, decisive: true });
  if (baseline && timing.isAfterTreatment(baseline))
    caveats.push({
      text: `The baseline ${baseline} was measured after the treatment began, so allowing for it can hide an effect.`,
    });
  return (arms) => (arms.length > 1 ? caveats : []);
}
