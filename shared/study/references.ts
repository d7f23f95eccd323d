import { definitionOf } from '../steps/index.ts';
import type { Condition } from './conditions/schema.ts';
import { partsOf } from './conditions/conditions.ts';
import { chatFor } from './meetings.ts';
import { outlineOf, type Placed, type PlacedStep } from './outline.ts';
import type { Study } from './study.ts';
import { placeholdersIn } from './template.ts';

/** The step that a measure such as `before.attitude` comes from. */
export function sourceOf(measure: string): string {
  return measure.split('.')[0]!;
}

/** What must hold for someone to be shown a step: its own `showIf`, and those of the groups around it. */
export function conditionsOn({ step, groups }: Placed): Condition[] {
  return [...groups, step].flatMap(({ showIf }) => showIf ?? []);
}

export function measuresIn(conditions: Condition[]): string[] {
  return conditions.flatMap((condition) => partsOf(condition).map(({ part }) => part.from));
}

function conditionsWithin({ step }: PlacedStep): Condition[] {
  return (definitionOf(step).conditions?.(step) ?? []).map(({ condition }) => condition);
}

/** The measures that decide whether a step, or a part of it, is shown. */
export function testedAt(placed: PlacedStep): string[] {
  return measuresIn([...conditionsOn(placed), ...conditionsWithin(placed)]);
}

/** The steps that some measures come from. `flags` and `scales` draw on many steps, and stand as they are. */
export function sourcesOf(steps: ReadonlyMap<string, unknown>, measures: string[]): string[] {
  return [...new Set(measures.map(sourceOf))].filter(
    (id) => steps.has(id) || id === 'flags' || id === 'scales',
  );
}

/** By a step's id, the sources of the answers that its page needs. */
export function referencesOf(study: Study): Map<string, string[]> {
  const outline = outlineOf(study);
  const steps = new Map(outline.map((placed) => [placed.step.id, placed]));
  function referencesAt(placed: PlacedStep): string[] {
    const { step } = placed;
    const texts = [
      step,
      step.kind === 'chat' && study.personas,
      step.kind === 'generate' && study.personas[step.persona],
      step.kind === 'debrief' && outline.map((other) => other.step.disclosure),
    ];
    const names = [...placeholdersIn(texts).map(({ name }) => name), ...measuresIn(conditionsWithin(placed))];
    if (step.kind === 'chat') names.push(...(step.lobby?.same ?? []));
    if (step.kind === 'lobby') {
      const conditions = chatFor(outline, step)?.cast?.flatMap(({ where }) => where ?? []) ?? [];
      names.push(...(step.same ?? []), ...measuresIn(conditions));
    }
    return sourcesOf(steps, names).filter((id) => id !== step.id);
  }
  return new Map(outline.map((placed) => [placed.step.id, referencesAt(placed)]));
}
