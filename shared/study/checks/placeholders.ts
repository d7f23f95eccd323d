import { definitionOf } from '../../steps/index.ts';
import type { RepeatStep } from '../../steps/repeat.ts';
import type { Condition } from '../conditions/schema.ts';
import { measureName, parametersOf } from '../link.ts';
import { outlineOf, type Placed, placedRepeatsOf, repeatsOf } from '../outline.ts';
import type { Path, Report } from '../primitives.ts';
import { personasInUse } from '../speakers.ts';
import type { Study } from '../study.ts';
import { suggest } from '../suggest.ts';
import { placeholdersIn } from '../template.ts';
import type { Answers } from './answers.ts';

const LISTED_ITEMS = 5;

/** The keys that all of the records have. */
function commonKeys(records: object[]): string[] {
  return Object.keys(records[0] ?? {}).filter((key) => records.every((record) => key in record));
}

function bankNames(repeat: RepeatStep): string[] {
  const fields = [...commonKeys(repeat.bank), ...(repeat.swap ? ['first', 'second'] : [])];
  return ['round', 'rounds', ...fields.map((field) => `item.${field}`)];
}

/** Names the items that lack a field which others have, as after a cell was left empty. */
function gapInBank(name: string, repeat: RepeatStep | undefined): string | undefined {
  const field = /^item\.(.+)/.exec(name)?.[1];
  if (!repeat || !field) return undefined;
  const lacking = repeat.bank.filter((item) => !(field in item)).map(({ id }) => `"${id}"`);
  if (lacking.length === 0 || lacking.length === repeat.bank.length) return undefined;
  const more = lacking.length > LISTED_ITEMS ? ` and ${lacking.length - LISTED_ITEMS} more` : '';
  return `In the bank, fill in "${field}" for ${lacking.slice(0, LISTED_ITEMS).join(', ')}${more}.`;
}

export function itemNames(repeat: RepeatStep | undefined): string[] {
  if (!repeat) return [];
  const drawn = Object.entries(repeat.draw).flatMap(([name, levels]) => [
    name,
    ...commonKeys(Object.values(levels)),
  ]);
  return [...bankNames(repeat), ...drawn.map((field) => `item.${field}`)];
}

/** What placeholders and conditions can name at a step, other than answers. */
export function fixedNamesAt(study: Study, { step, role, arms, repeat }: Placed): string[] {
  const names = [
    'study.title',
    'study.contact',
    'study.idleMinutes',
    ...(study.pay ? ['pay.fee', 'pay.minutes'] : []),
  ];
  if (step.kind === 'consent') return names;
  const ofArms = role === 'participant' ? commonKeys(arms.map((arm) => arm.vars)) : [];
  const ofLink = role === 'participant' ? parametersOf(study).map(measureName) : [];
  return [...names, ...ofLink, ...ofArms.map((name) => `arm.${name}`), ...itemNames(repeat)];
}

/** Every {{placeholder}} must have a value by the time that it is shown, on every route. */
export function checkPlaceholders(study: Study, answers: Answers, report: Report): void {
  function check(name: string, path: Path, at: Placed, fixed: string[], given: Condition[] = []): void {
    if (fixed.includes(name)) return;
    const earlier = answers.before(at).filter(({ repeat }) => !repeat || repeat === at.repeat?.id);
    const scales = study.analysis.scales.filter(({ items }) =>
      items.every((item) => earlier.some((answer) => answer.name === item)),
    );
    const scale = scales.find(({ id }) => name === `scales.${id}`);
    const named = scale?.items ?? [answers.get(name) ? name : name.replace(/\.label$/, '')];
    const needed = at.step.kind === 'consent' ? [] : earlier.filter((answer) => named.includes(answer.name));
    const problem = `{{${name}}} cannot be filled here for everyone who sees it.`;
    if (needed.length === 0) {
      const known = [
        ...fixed,
        ...earlier.map((answer) => answer.name),
        ...scales.map(({ id }) => `scales.${id}`),
      ];
      return report(path, problem, gapInBank(name, at.repeat) ?? suggest(name, known));
    }
    const route = needed.map((answer) => answers.isLacking(answer, at, given)).find(Boolean);
    if (route)
      report(path, `${problem} It has no value ${route}.`, 'Show this only to those who were asked.');
  }

  for (const { step, path } of placedRepeatsOf(study)) {
    const known = bankNames(step);
    for (const { name, path: inner } of placeholdersIn(step.draw).filter(({ name }) => !known.includes(name)))
      report(
        [...path, 'draw', ...inner],
        `{{${name}}} is not a column of the bank.`,
        gapInBank(name, step) ?? suggest(name, known),
      );
  }
  for (const placed of outlineOf(study).filter(({ arms }) => arms.length > 0)) {
    const { step } = placed;
    const definition = definitionOf(step);
    const perItem = definition.perItem?.(step);
    const parts = definition.conditions?.(step) ?? [];
    for (const { name, path } of placeholdersIn(step)) {
      const fixed = [
        ...fixedNamesAt(study, placed),
        ...(path[0] === 'action' ? (definition.placeholders ?? []) : []),
        ...(path[0] === perItem?.key
          ? itemNames(repeatsOf(study).find(({ id }) => id === perItem?.repeat))
          : []),
      ];
      const around = parts.filter((part) =>
        part.path.slice(0, -1).every((key, index) => key === path[index]),
      );
      check(
        name,
        [...placed.path, ...path],
        placed,
        fixed,
        around.map(({ condition }) => condition),
      );
    }
  }
  for (const { id, arm, placed } of personasInUse(study)) {
    const at = { ...placed, arms: [arm] };
    for (const { name, path } of placeholdersIn(study.personas[id]))
      check(name, ['personas', id, ...path], at, fixedNamesAt(study, at));
  }
}
