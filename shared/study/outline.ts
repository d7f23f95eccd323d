import { sum } from 'd3-array';
import { type Entry, type Group, isGroup } from '../steps/block.ts';
import type { Step } from '../steps/index.ts';
import type { Role } from '../steps/kind.ts';
import type { RepeatStep } from '../steps/repeat.ts';
import { type Arm, armsOf, isShownTo } from './arms.ts';
import type { Path } from './primitives.ts';
import type { Study } from './study.ts';

/** A step, block or repeat, with what it takes from those around it. */
export interface Placed<Kind extends Entry = Entry> {
  step: Kind;
  /** The blocks and the repeat around it, from the outermost. */
  groups: Group[];
  repeat?: RepeatStep;
  path: Path;
  wave: number;
  role: Role;
  /** The arms that see it. */
  arms: Arm[];
}
export type PlacedStep = Placed<Step>;

/** Every step, block and repeat, once, in the order of the file. */
export function entriesOf(study: Study): Placed[] {
  function place(step: Entry, index: number, around: Omit<Placed, 'step'>): Placed[] {
    const path = [...around.path, 'steps', index];
    const placed = { ...around, path, arms: around.arms.filter((arm) => isShownTo(step, arm)) };
    if (!isGroup(step)) return [{ ...placed, step }];
    const within = {
      ...placed,
      groups: [...around.groups, step],
      ...(step.kind === 'repeat' && { repeat: step }),
    };
    return [{ ...placed, step }, ...step.steps.flatMap((inner, at) => place(inner, at, within))];
  }
  const arms = armsOf(study);
  return study.steps.flatMap((step, index) =>
    place(step, index, { groups: [], path: [], wave: step.wave, role: step.role, arms }),
  );
}

/** Every step that shows a page, once, in the order of the file. */
export function outlineOf(study: Study): PlacedStep[] {
  return entriesOf(study).filter((placed): placed is PlacedStep => !isGroup(placed.step));
}

export function placedRepeatsOf(study: Study): Placed<RepeatStep>[] {
  return entriesOf(study).filter((placed): placed is Placed<RepeatStep> => placed.step.kind === 'repeat');
}

export function repeatsOf(study: Study): RepeatStep[] {
  const within = (entries: Entry[]): RepeatStep[] =>
    entries.flatMap((entry) =>
      entry.kind === 'block' ? within(entry.steps) : entry.kind === 'repeat' ? [entry] : [],
    );
  return within(study.steps);
}

/** The wave that a follow-up continues, and how many days must lie between them. */
export function requirementOf(study: Study, wave: number): { needs: number; afterDays: number } {
  const { needs = wave - 1, afterDays = 0 } = study.waves?.find((entry) => entry.wave === wave) ?? {};
  return { needs, afterDays };
}

export function wavesOf(study: Study): number[] {
  return [...new Set(study.steps.map((step) => step.wave))].toSorted((a, b) => a - b);
}

export function placesOf(study: Study): number {
  return study.perArm * sum(armsOf(study), ({ weight }) => weight);
}

/** How many people a run admits in all, replacements included. It puts a ceiling on the cost. */
export function admissionCap(study: Study, places: number): number {
  return places + (study.limits.replacements ?? Math.max(10, Math.ceil(places / 2)));
}
