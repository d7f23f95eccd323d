import { checkUnique, checkUniqueIds } from '../../steps/kind.ts';
import { armsOf } from '../arms.ts';
import type { AllowedValues } from '../link-schema.ts';
import {
  allowedInWords,
  allowedValue,
  armsByValue,
  linkMeasuresOf,
  measureName,
  mergedMeasuresOf,
  parametersOf,
} from '../link.ts';
import { entriesOf } from '../outline.ts';
import type { Path, Report } from '../primitives.ts';
import type { Study } from '../study.ts';
import { suggest } from '../suggest.ts';

function checkAllowed({ values, min, max }: AllowedValues, path: Path, report: Report): void {
  if (values && (min !== undefined || max !== undefined))
    report([...path, 'values'], 'This has both a list of values and a range.', 'Keep one of them.');
  if ((min ?? -Infinity) > (max ?? Infinity))
    report([...path, 'min'], `The minimum is above the maximum of ${max}.`, 'Swap them.');
}

function checkParameters(study: Study, report: Report): void {
  const parameters = parametersOf(study);
  parameters.forEach((parameter, index) => {
    const path = ['recruit', 'keep', index];
    checkAllowed(parameter, path, report);
    if (parameter.default === undefined) return;
    if (measureName(parameter) === study.assign?.from)
      report([...path, 'default'], 'People would enter an arm that nobody drew.', 'Remove `default`.');
    else if (allowedValue(parameter, String(parameter.default)) === undefined)
      report([...path, 'default'], 'The default is not allowed.', `Make it ${allowedInWords(parameter)}.`);
  });
  checkUnique(
    parameters.map(({ name }) => name.toLowerCase()),
    (index) => ['recruit', 'keep', index],
    report,
  );
}

function checkAssignment(study: Study, report: Report): void {
  if (!study.assign) return;
  const { from } = study.assign;
  const declared = parametersOf(study).map(measureName);
  if (!declared.includes(from)) {
    report(
      ['assign', 'from'],
      `"${from}" is not a declared parameter of the link.`,
      declared.length > 0 ? suggest(from, declared) : 'List NAME under `recruit.keep`, and write link.NAME.',
    );
  }
  if (study.stratify)
    report(['stratify'], 'The arm comes from the link, so Suasion cannot stratify it.', 'Remove `stratify`.');
  const ids = armsOf(study).map(({ id }) => id);
  const arms = armsByValue(study);
  for (const [value, arm] of [...arms].filter(([, id]) => !ids.includes(id)))
    report(['assign', 'arms', value], `There is no arm "${arm}".`, suggest(arm, ids));
  const reached = new Set(arms.values());
  for (const id of ids.filter((arm) => !reached.has(arm)))
    report(['assign', 'arms'], `No value leads to the arm "${id}".`, 'Give it one.');
}

/** Faults in what a study takes from its link, its host and merged files. */
export function checkLink(study: Study, report: Report): void {
  checkParameters(study, report);
  checkAssignment(study, report);
  const merge = study.merge ?? [];
  merge.forEach((merged, index) => checkAllowed(merged, ['merge', index], report));
  checkUniqueIds(merge, ['merge'], report);
  const taken = [...linkMeasuresOf(study), ...mergedMeasuresOf(study)].map(({ name }) => name);
  for (const { step, path } of entriesOf(study)) {
    const name = taken.find((measure) => measure.startsWith(`${step.id}.`));
    if (name) report([...path, 'id'], `"${step.id}" is taken by ${name}.`, 'Choose another id.');
  }
}
