import { checkUnique } from '../../steps/kind.ts';
import { differsByArm } from '../itinerary.ts';
import { type CatalogueEntry, drawnAt } from '../measures.ts';
import type { Outcome } from '../analysis/outcomes.ts';
import { outlineOf, repeatsOf } from '../outline.ts';
import { predictorsOf } from '../analysis/predictors.ts';
import type { Report } from '../primitives.ts';
import type { Study } from '../study.ts';
import { suggest } from '../suggest.ts';
import { timingOf } from '../timing.ts';

type Fault = [problem: string, fix: string];

/** In a repeat with several rounds, the first round's treatment comes before the second round's questions. */
function followsTreatment(study: Study, { name, repeat }: CatalogueEntry): boolean {
  return (
    timingOf(study).isAfterTreatment(name) ||
    outlineOf(study).some(
      (placed) =>
        placed.repeat &&
        placed.repeat.id === repeat &&
        placed.repeat.sample > 1 &&
        differsByArm(study, placed),
    )
  );
}

function faultOf(
  study: Study,
  key: unknown,
  predictor: CatalogueEntry,
  measure: CatalogueEntry,
): Fault | undefined {
  const { name, type, repeat } = predictor;
  const draws = repeatsOf(study).flatMap((step) => drawnAt(step).map((draw) => `${step.id}.${draw.name}`));
  if (repeat && repeat !== measure.repeat)
    return [
      `"${name}" has a value for each item of "${repeat}", and "${measure.name}" does not.`,
      'Use two measures of one repeat.',
    ];
  if (key === 'byDraw' && !draws.includes(name)) return [`No repeat draws "${name}".`, suggest(name, draws)];
  if (type === 'text')
    return [`"${name}" is free text.`, 'Use a number, or a measure whose values are listed.'];
  if (key === 'moderator' && type === 'category')
    return [`"${name}" is not a number.`, 'To compare effects between categories, use `analysis.subgroups`.'];
  if (!draws.includes(name) && followsTreatment(study, predictor))
    return [
      `"${name}" is measured after the treatment began, so adjusting for it can create or hide an effect.`,
      'Ask it before people are assigned to arms, or leave it out.',
    ];
  return undefined;
}

/** Checks an outcome's covariates, moderator, cluster and draw. */
export function checkPredictors(
  study: Study,
  catalogue: Map<string, CatalogueEntry>,
  outcome: Outcome,
  report: Report,
): void {
  const measure = catalogue.get(outcome.from);
  const baseline = 'baseline' in outcome ? outcome.baseline : undefined;
  checkUnique(outcome.covariates ?? [], (index) => ['covariates', index], report);
  for (const { name, path } of predictorsOf(outcome)) {
    const predictor = catalogue.get(name);
    if (!predictor) report(path, `No step measures "${name}".`, suggest(name, catalogue.keys()));
    else if (name === outcome.from)
      report(path, `"${name}" is the outcome itself.`, 'Name an earlier measure.');
    else if (name === baseline && path[0] === 'covariates')
      report(path, `"${name}" is the baseline, which is adjusted for already.`, 'Remove it here.');
    else {
      const fault = measure && faultOf(study, path[0], predictor, measure);
      if (fault) report(path, ...fault);
    }
  }
}
