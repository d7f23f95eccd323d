import { checksOf } from '../items/index.ts';
import { holdsConversation } from './cast.ts';
import { differsByArm } from './itinerary.ts';
import { isJudged } from './analysis/judged.ts';
import { outlineOf, type PlacedStep } from './outline.ts';
import type { Study } from './study.ts';

/** When a study's measures are taken, in relation to each other and to the treatment. */
export interface Timing {
  /** The measure itself, or the items of a scale. */
  sourcesOf(measure: string): string[];
  /** The steps whose answers go into a measure. A random draw has none. */
  stepsOf(measure: string): PlacedStep[];
  /** Some of `measure` is taken at a later step than some of `other`. */
  isAfter(measure: string, other: string): boolean;
  /** It is taken once people have met a chat, or a step that differs by arm. */
  isAfterTreatment(measure: string): boolean;
}

function canRaise(flag: string, { step }: PlacedStep): boolean {
  if (flag === 'attention' || flag === 'comprehension')
    return step.kind === 'survey' && step.items.flatMap(checksOf).some(({ type }) => type === flag);
  if (flag === 'straightLining') return step.kind === 'survey';
  if (flag === 'skippedChats') return step.kind === 'chat';
  return ['refusals', 'failures', 'withheld'].includes(flag) ? holdsConversation(step) : true;
}

export function timingOf(study: Study): Timing {
  const steps = outlineOf(study)
    .filter(({ role }) => role === 'participant')
    .toSorted((a, b) => a.wave - b.wave);
  // A lobby needs the arm, and shows nothing of the treatment.
  const treatment = steps.findIndex((placed) => placed.step.kind !== 'lobby' && differsByArm(study, placed));

  const sourcesOf = (measure: string): string[] =>
    study.analysis.scales.find(({ id }) => measure === `scales.${id}`)?.items ?? [measure];
  const stepsOf = (measure: string): PlacedStep[] =>
    sourcesOf(measure).flatMap((source) => {
      const [owner, name = ''] = source.split('.');
      return steps.filter((placed) =>
        owner === 'flags' ? canRaise(name, placed) : placed.step.id === owner,
      );
    });
  // Only the researcher knows when another survey asked its question.
  const isMergedFromLater = (source: string): boolean =>
    study.merge?.some(({ id, before }) => source === `merged.${id}` && !before) ?? false;
  const positionsOf = (measure: string): number[] => stepsOf(measure).map((placed) => steps.indexOf(placed));
  return {
    sourcesOf,
    stepsOf,
    isAfter: (measure, other) => Math.max(...positionsOf(measure)) > Math.min(...positionsOf(other)),
    isAfterTreatment: (measure) =>
      sourcesOf(measure).some((source) => isJudged(source) || isMergedFromLater(source)) ||
      (treatment >= 0 && Math.max(...positionsOf(measure)) >= treatment),
  };
}
