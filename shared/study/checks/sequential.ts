import { armsOf } from '../arms.ts';
import { measuresIn } from '../references.ts';
import { isJudged } from '../analysis/judged.ts';
import { predictorsOf } from '../analysis/predictors.ts';
import type { Report } from '../primitives.ts';
import { analysableMeasuresOf } from '../analysis/scales.ts';
import type { Study } from '../study.ts';
import { timingOf } from '../timing.ts';

const FEWEST_PER_LOOK = 10;

/** A look needs a difference between arms to test, and everything for it while the first wave recruits. */
export function checkSequential(study: Study, report: Report): void {
  const { sequential } = study.analysis;
  if (!sequential) return;
  const path = ['analysis', 'sequential'];
  const [catalogue, timing, arms] = [analysableMeasuresOf(study), timingOf(study), armsOf(study)];
  const primary = study.outcomes.filter((outcome) => outcome.primary);
  const comparesArms = primary.some(({ from }) => {
    const groups = arms.filter(({ id }) => catalogue.get(from)?.arms.includes(id)).map(({ group }) => group);
    return new Set(groups).size < groups.length;
  });
  if (!comparesArms)
    report(
      path,
      'No primary outcome is compared between arms, so an interim analysis has nothing to test.',
      'Set `primary: true` on an outcome that is measured in two or more arms.',
    );
  if (study.perArm < FEWEST_PER_LOOK * sequential.looks)
    report(
      [...path, 'looks'],
      `Each interim analysis would add fewer than ${FEWEST_PER_LOOK} people to an arm.`,
      'Lower `looks`, or raise `perArm`.',
    );
  for (const outcome of primary) {
    const needed = [
      outcome.from,
      ...('baseline' in outcome && outcome.baseline ? [outcome.baseline] : []),
      ...predictorsOf(outcome).map(({ name }) => name),
      ...(outcome.where ? measuresIn([outcome.where]) : []),
    ].flatMap((name) => timing.sourcesOf(name));
    const late = needed.find(
      (name) => name.startsWith('merged.') || isJudged(name) || (catalogue.get(name)?.wave ?? 1) > 1,
    );
    if (late)
      report(
        path,
        `The primary outcome "${outcome.id}" needs "${late}", which is not known while the first wave recruits.`,
        'Make that outcome secondary, or remove `sequential`.',
      );
  }
}
