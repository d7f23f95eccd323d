import { type Entry, isGroup } from '../steps/block.ts';
import { definitionOf } from '../steps/index.ts';
import { stepBaseSchema } from '../steps/kind.ts';
import { entriesOf } from './outline.ts';
import type { Report } from './primitives.ts';
import type { Study } from './study.ts';
import { fillKnown } from './template.ts';

/** A few references to a long text could otherwise make a small file fill the memory. */
const MAX_INSERTED_CHARACTERS = 5_000_000;

/** A step's own numbers, the wording of its questions, and whatever its kind adds. */
function settingsAt(step: Entry, language: string): [string, string][] {
  const numbers = Object.entries(step).filter(
    ([key, value]) => typeof value === 'number' && !(key in stepBaseSchema.shape),
  );
  const settings: Record<string, string> = Object.fromEntries(
    numbers.map(([key, value]) => [key, String(value as number)]),
  );
  if (isGroup(step)) return Object.entries(settings);
  const definition = definitionOf(step);
  const measures = definition.measures?.(step) ?? [];
  for (const { name, wording } of measures) if (wording) settings[`${name}.wording`] = wording;
  Object.assign(settings, definition.settings?.(step, language));
  for (const { name } of measures) delete settings[name];
  return Object.entries(settings);
}

/** The settings of steps that any text can refer to, such as `gift.bonus`, as they read in a text. */
export function settingsOf(study: Study): Map<string, string> {
  return new Map(
    entriesOf({ ...study, factors: [] }).flatMap(({ step }) =>
      settingsAt(step, study.language).map(([name, text]) => [`${step.id}.${name}`, text] as const),
    ),
  );
}

/**
 * Writes settings into the texts that refer to them, so that runs, packs and reports hold plain text.
 * Published figures are left out once the study differs from the one that they come from.
 */
export function withSettings(written: Study, report: Report): Study {
  let inserted = 0;
  function fillOnce(study: Study): Study {
    const settings = settingsOf(study);
    return fillKnown(study, (name) => {
      inserted += settings.get(name)?.length ?? 0;
      return inserted > MAX_INSERTED_CHARACTERS ? undefined : settings.get(name);
    });
  }
  // A setting can refer to another, as a question's wording may name the bonus.
  const study = fillOnce(fillOnce(written));
  if (inserted > MAX_INSERTED_CHARACTERS)
    report([], `The placeholders insert more than ${MAX_INSERTED_CHARACTERS} characters.`, 'Use fewer.');
  const settings = settingsOf(study);
  const outcomes = study.outcomes.map((outcome) => {
    const needs = Object.entries(outcome.publishedFor ?? {});
    return needs.every(([name, text]) => settings.get(name) === text)
      ? outcome
      : { ...outcome, published: [] };
  });
  return { ...study, outcomes };
}
