import { checkUnique } from '../../steps/kind.ts';
import { armsOf } from '../arms.ts';
import { partsOf } from '../conditions/conditions.ts';
import type { CatalogueEntry } from '../measures.ts';
import type { SimpleCondition } from '../conditions/schema.ts';
import type { Outcome } from '../analysis/outcomes.ts';
import type { Path, Report } from '../primitives.ts';
import { analysableMeasuresOf } from '../analysis/scales.ts';
import type { Study } from '../study.ts';
import { suggest } from '../suggest.ts';
import { checkPredictors } from './predictors.ts';

/** Each outcome has a column of its name in participants.csv, beside these. */
const RESERVED = [
  'participant',
  'run',
  'arm',
  'status',
  'role',
  'wave',
  'stratum',
  'group',
  'seconds',
  'model',
];

type Catalogue = Map<string, CatalogueEntry>;

/** Tables are read without regard to case, - or _. */
const columnOf = (id: string): string => id.toLowerCase().replace(/[-_]/g, '');

function find(catalogue: Catalogue, name: string, path: Path, report: Report): CatalogueEntry | undefined {
  const measure = catalogue.get(name);
  if (!measure) report(path, `No step measures "${name}".`, suggest(name, catalogue.keys()));
  return measure;
}

function findNumber(
  catalogue: Catalogue,
  name: string,
  path: Path,
  report: Report,
): CatalogueEntry | undefined {
  const measure = find(catalogue, name, path, report);
  if (measure?.type !== 'category' && measure?.type !== 'text') return measure;
  report(
    path,
    `"${name}" is not a number.`,
    'Use a numeric measure, or an outcome of type `proportion` with `equals`.',
  );
  return undefined;
}

function checkCondition(
  catalogue: Catalogue,
  condition: SimpleCondition,
  path: Path,
  report: Report,
): CatalogueEntry | undefined {
  const { from, equals, atLeast, atMost } = condition;
  const measure = find(catalogue, from, [...path, 'from'], report);
  if (!measure) return undefined;
  const isWords = measure.type === 'category' || measure.type === 'text';
  const possible = measure.values?.map(String) ?? (measure.type === 'binary' ? ['0', '1'] : undefined);
  const [least, most] = measure.range ?? [-Infinity, Infinity];
  if (isWords && (equals === undefined || atLeast !== undefined || atMost !== undefined)) {
    report([...path, 'from'], `"${from}" is not a number.`, 'Test it with `equals` alone.');
  } else if (equals !== undefined && possible && !possible.includes(String(equals))) {
    report([...path, 'equals'], `"${from}" is never "${equals}".`, suggest(String(equals), possible));
  } else if (equals !== undefined && !isWords && Number.isNaN(Number(equals))) {
    report([...path, 'equals'], `"${from}" is a number.`, 'Compare it with a number.');
  } else if (Math.max(least, atLeast ?? least) > Math.min(most, atMost ?? most)) {
    const key = atLeast === undefined ? 'atMost' : 'atLeast';
    report(
      [...path, key],
      `No value of "${from}" can meet this.`,
      'Keep `atLeast` and `atMost` in order, and on its scale.',
    );
  }
  return measure;
}

function checkOutcome(catalogue: Catalogue, outcome: Outcome, report: Report): void {
  if (RESERVED.includes(columnOf(outcome.id))) {
    report(['id'], `participants.csv already has a column "${outcome.id}".`, 'Choose another id.');
  }
  const measure =
    outcome.type === 'proportion'
      ? checkCondition(catalogue, outcome, [], report)
      : findNumber(catalogue, outcome.from, ['from'], report);
  const where = (outcome.where ? partsOf(outcome.where, ['where']) : []).map(({ part, path }) =>
    checkCondition(catalogue, part, path, report),
  );
  const baseline =
    'baseline' in outcome && outcome.baseline
      ? findNumber(catalogue, outcome.baseline, ['baseline'], report)
      : undefined;
  if (!measure) return;

  for (const [key, other] of [
    ...where.map((tested) => ['where', tested] as const),
    ['baseline', baseline] as const,
  ]) {
    if (!other?.repeat || other.repeat === measure.repeat) continue;
    const problem = `"${other.name}" has a value for each item of "${other.repeat}", and "${measure.name}" does not.`;
    report([key], problem, 'Use two measures of one repeat.');
  }
  if (baseline === measure)
    report(['baseline'], 'The baseline is the outcome itself.', 'Name an earlier measure.');
  if (outcome.byItem && !measure.repeat)
    report(['byItem'], `"${measure.name}" is not repeated.`, 'Remove `byItem`.');
  if (outcome.type === 'likert' && !measure.labels) {
    report(['type'], `"${measure.name}" is not a Likert item.`, 'Use the type `mean`.');
  } else if (outcome.type === 'likert' && (outcome.agreeFrom ?? 0) > measure.labels!.length) {
    report(['agreeFrom'], `The item has only ${measure.labels!.length} points.`, 'Lower `agreeFrom`.');
  }
  if (outcome.type !== 'shift') return;
  if (baseline && String(baseline.range) !== String(measure.range)) {
    report(
      ['baseline'],
      'A shift needs two measures on the same scale.',
      'Give both the same range, or use the type `mean`.',
    );
  }
  if (outcome.goal && !measure.range) {
    report(
      ['goal'],
      'The scale has no range, so there is no midpoint at which a belief flips.',
      'Give the item a `min` and a `max`.',
    );
  }
  if (outcome.minMove && !outcome.goal)
    report(['minMove'], '`minMove` needs a `goal`.', 'Add `goal: up` or `goal: down`.');
}

function checkScale(
  catalogue: Catalogue,
  { items, reversed }: Study['analysis']['scales'][number],
  report: Report,
): void {
  checkUnique(items, (index) => ['items', index], report);
  const ofSteps = new Map([...catalogue].filter(([name]) => !name.startsWith('scales.')));
  const measures = items.map((name, index) => findNumber(ofSteps, name, ['items', index], report));
  const first = measures.find(Boolean);
  measures.forEach((measure, index) => {
    if (!measure || (String(measure.range) === String(first?.range) && measure.repeat === first?.repeat))
      return;
    report(
      ['items', index],
      `"${measure.name}" has a different range from "${first?.name}", or is in another repeat.`,
      'A scale needs items with the same range, asked equally often.',
    );
  });
  reversed.forEach((name, index) => {
    if (!items.includes(name))
      report(['reversed', index], `"${name}" is not among the items.`, suggest(name, items));
    else if (catalogue.has(name) && !catalogue.get(name)?.range) {
      report(
        ['reversed', index],
        `"${name}" has no range, so it cannot be reverse-scored.`,
        'Give the item a `min` and a `max`.',
      );
    }
  });
}

function checkContrast(study: Study, contrast: Study['analysis']['contrasts'][number], report: Report): void {
  const groups = new Map(armsOf(study).map((arm) => [arm.id, arm.group]));
  const named = (['arms', 'versus'] as const).flatMap((side) =>
    contrast[side].map((id, index) => ({ id, path: [side, index] })),
  );
  checkUnique(
    named.map(({ id }) => id),
    (index) => named[index]!.path,
    report,
  );
  const first = named.find(({ id }) => groups.has(id));
  for (const { id, path } of named) {
    if (!groups.has(id)) report(path, `There is no arm "${id}".`, suggest(id, groups.keys()));
    else if (groups.get(id) !== groups.get(first!.id)) {
      report(path, `"${id}" and "${first!.id}" are in different groups.`, 'Compare arms of one group.');
    }
  }
}

/** Reports every fault in the outcomes and the analysis plan. */
export function checkOutcomes(study: Study, report: Report): void {
  const catalogue = analysableMeasuresOf(study);
  const within =
    (...start: Path): Report =>
    (path, ...rest) =>
      report([...start, ...path], ...rest);
  checkUnique(
    study.outcomes.map(({ id }) => columnOf(id)),
    (index) => ['outcomes', index, 'id'],
    report,
  );
  study.outcomes.forEach((outcome, index) => {
    checkOutcome(catalogue, outcome, within('outcomes', index));
    checkPredictors(study, catalogue, outcome, within('outcomes', index));
  });

  checkUnique(
    (study.judged ?? []).map(({ id }) => columnOf(id)),
    (index) => ['judged', index, 'id'],
    report,
  );

  const plan = study.analysis;
  for (const key of ['scales', 'exclusions', 'contrasts', 'subgroups'] as const) {
    checkUnique(
      plan[key].map(({ id }) => columnOf(id)),
      (index) => ['analysis', key, index, 'id'],
      report,
    );
  }
  plan.scales.forEach((scale, index) => checkScale(catalogue, scale, within('analysis', 'scales', index)));
  plan.contrasts.forEach((contrast, index) =>
    checkContrast(study, contrast, within('analysis', 'contrasts', index)),
  );
  for (const key of ['exclusions', 'subgroups'] as const) {
    const parts = plan[key].flatMap((condition, index) => partsOf(condition, ['analysis', key, index]));
    for (const { part, path } of parts) checkCondition(catalogue, part, path, report);
  }
}
