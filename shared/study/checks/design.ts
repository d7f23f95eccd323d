import { isScripted, modelFaults, type ModelSettings } from '../../model.ts';
import { isPayable } from '../../money.ts';
import { checkUnique, checkUniqueIds } from '../../steps/kind.ts';
import { armsOf } from '../arms.ts';
import { assignmentPosition, itineraryOf } from '../itinerary.ts';
import { measuresOf } from '../measures.ts';
import type { Path, Report } from '../primitives.ts';
import { modelsOf } from '../speakers.ts';
import type { Study } from '../study.ts';
import { suggest } from '../suggest.ts';

function checkModel(settings: ModelSettings, path: Path, report: Report): void {
  for (const { key, message } of modelFaults(settings)) report([...path, key], message, '');
}

function checkArms(study: Study, report: Report): void {
  const arms = armsOf(study);
  if (arms.length === 0) report(['arms'], 'The study has no arm.', 'List at least one under `arms`.');
  const pathOf = (index: number): (string | number)[] =>
    index < study.arms.length ? ['arms', index, 'id'] : ['factors'];
  checkUnique(
    arms.map((arm) => arm.id),
    pathOf,
    report,
  );
  checkUniqueIds(study.factors, ['factors'], report);

  const controlled = new Set<string | undefined>();
  study.arms.forEach((arm, index) => {
    if (!arm.control) return;
    if (controlled.has(arm.group)) {
      report(
        ['arms', index, 'control'],
        'Another arm is already the control.',
        'Keep one, and list other comparisons under `analysis.contrasts`.',
      );
    }
    controlled.add(arm.group);
  });

  const treatments = [
    ...study.arms.map((arm, index) => ({ ...arm, path: ['arms', index] })),
    ...study.factors.flatMap((factor, outer) =>
      factor.levels.map((level, index) => ({ ...level, path: ['factors', outer, 'levels', index] })),
    ),
  ];
  for (const { persona, model, path } of treatments) {
    if (persona !== undefined && !Object.hasOwn(study.personas, persona)) {
      report(
        [...path, 'persona'],
        `There is no persona "${persona}".`,
        suggest(persona, Object.keys(study.personas)),
      );
    }
    if (typeof model === 'object') checkModel(model, [...path, 'model'], report);
  }
  arms.forEach((arm, index) => {
    const persona = study.personas[arm.persona ?? ''];
    if (arm.model && (arm.persona === undefined || (persona && persona.kind !== 'model'))) {
      report(
        pathOf(index),
        `Arm "${arm.id}" names a model that would never be used.`,
        'Give it a persona with a prompt.',
      );
    }
  });
}

function checkStrata(study: Study, report: Report): void {
  if (!study.stratify) return;
  const { from, cuts } = study.stratify;
  const earlier = itineraryOf(study, { wave: 1, role: 'participant', arm: null })
    .slice(0, assignmentPosition(study))
    .map(({ step }) => `${step.id}.`);
  const usable = [...measuresOf(study).values()].filter(
    ({ name, type, repeat }) => type !== 'text' && !repeat && earlier.some((step) => name.startsWith(step)),
  );
  const measure = usable.find(({ name }) => name === from);
  if (!measure) {
    const mend = suggest(
      from,
      usable.map(({ name }) => name),
    );
    report(
      ['stratify', 'from'],
      `"${from}" is not an answer given before people are assigned to arms.`,
      mend,
    );
  } else if (measure.type === 'number' && !measure.values && cuts.length === 0) {
    report(['stratify'], 'Each number would be a stratum of its own.', 'Add `cuts`, such as [50].');
  }
}

function checkMoney(study: Study, report: Report): void {
  const unpriced = modelsOf(study).find((model) => !model.price && !isScripted(model));
  if (study.limits.spendUsd !== undefined && unpriced) {
    report(
      ['limits', 'spendUsd'],
      `The cost of ${unpriced.model} is unknown.`,
      'Give it a `price`, or limit `tokens`.',
    );
  }
  if (!study.pay) return;
  const { currency, fee, followUpFee, persuaderFee, endings } = study.pay;
  for (const [key, amount] of Object.entries({ fee, followUpFee, persuaderFee, ...endings })) {
    if (amount === undefined || isPayable(amount, currency)) continue;
    report(
      key in endings ? ['pay', 'endings', key] : ['pay', key],
      `${amount} cannot be paid in ${currency}.`,
      'Round it.',
    );
  }
}

/** Faults in arms, personas, strata and money. */
export function checkDesign(study: Study, report: Report): void {
  checkArms(study, report);
  for (const [id, persona] of Object.entries(study.personas)) {
    if (persona.kind === 'model') checkModel(persona, ['personas', id], report);
  }
  if (study.screening) checkModel(study.screening, ['screening'], report);
  checkStrata(study, report);
  checkMoney(study, report);
}
