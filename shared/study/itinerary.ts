import { range } from 'd3-array';
import { type Entry, isRandomBlock } from '../steps/block.ts';
import type { Role } from '../steps/kind.ts';
import { armsOf } from './arms.ts';
import { partsOf } from './conditions/conditions.ts';
import { outlineOf, type PlacedStep } from './outline.ts';
import { sourceOf, testedAt } from './references.ts';
import type { Quota, Study } from './study.ts';
import { placeholdersIn } from './template.ts';

/** One showing of a step. `round` counts from 0 within a repeat, and is 0 elsewhere. */
export interface StepInstance extends PlacedStep {
  round: number;
}

/** Which of a study's steps a person takes. Until the arm is drawn, it stands for every arm. */
export interface Track {
  wave: number;
  role: Role;
  arm: string | null;
}

/** The step instances that a track may hold, in the order of the file. What a person really met is their stored route. */
export function itineraryOf(study: Study, { wave, role, arm }: Track): StepInstance[] {
  const onTrack = new Map<Entry, PlacedStep>(
    outlineOf(study)
      .filter((placed) => placed.wave === wave && placed.role === role)
      .filter(({ arms }) => arm === null || arms.some(({ id }) => id === arm))
      .map((placed) => [placed.step, placed]),
  );
  function unroll(entry: Entry, round: number): StepInstance[] {
    if (entry.kind === 'repeat') {
      return range(entry.sample).flatMap((each) => entry.steps.flatMap((step) => unroll(step, each)));
    }
    if (entry.kind === 'block') return entry.steps.flatMap((step) => unroll(step, round));
    const placed = onTrack.get(entry);
    return placed ? [{ ...placed, round }] : [];
  }
  return study.steps.flatMap((entry) => unroll(entry, 0));
}

export function differsByArm(study: Study, placed: PlacedStep): boolean {
  const { step, repeat, arms } = placed;
  const persona = step.kind === 'generate' && study.personas[step.persona];
  const names = [
    ...placeholdersIn([step, repeat?.draw, persona]).map(({ name }) => name),
    ...testedAt(placed),
  ];
  return (
    arms.length < armsOf(study).length ||
    step.kind === 'chat' ||
    step.kind === 'lobby' ||
    names.some((name) => name.startsWith('arm.'))
  );
}

/** Where a step may come in someone's itinerary, at the earliest and at the latest. A random block moves it. */
function spanOf(itinerary: StepInstance[], { step, groups }: PlacedStep): [number, number] {
  const block = groups.find(isRandomBlock);
  const isIn = (other: StepInstance): boolean => (block ? other.groups.includes(block) : other.step === step);
  return [itinerary.findIndex(isIn), itinerary.findLastIndex(isIn)];
}

/** The position at which the arm is drawn: just before the arms part, and at the debrief at the latest. */
export function assignmentPosition(study: Study): number {
  const itinerary = itineraryOf(study, { wave: 1, role: 'participant', arm: null });
  const first = itinerary.find(
    (instance) => differsByArm(study, instance) || instance.step.kind === 'debrief',
  );
  return first ? spanOf(itinerary, first)[0] : -1;
}

/** The position at which a quota is checked: just after the last step whose answers it tests. */
export function quotaPosition(study: Study, { where }: Quota): number {
  const itinerary = itineraryOf(study, { wave: 1, role: 'participant', arm: null });
  const sources = partsOf(where).map(({ part }) => sourceOf(part.from));
  const tested = itinerary.filter(({ step }) => sources.includes(step.id));
  return Math.max(0, ...tested.map((instance) => spanOf(itinerary, instance)[1])) + 1;
}
