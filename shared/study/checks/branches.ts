import { isGroup } from '../../steps/block.ts';
import { definitionOf } from '../../steps/index.ts';
import { checkUniqueIds, type MeasureInfo } from '../../steps/kind.ts';
import type { Condition, SimpleCondition } from '../conditions/schema.ts';
import { partsOf, passes } from '../conditions/conditions.ts';
import { assignmentPosition, quotaPosition } from '../itinerary.ts';
import { linkMeasuresOf } from '../link.ts';
import { FLAGS } from '../measures.ts';
import { entriesOf, outlineOf, type Placed, repeatsOf } from '../outline.ts';
import type { Path, Report } from '../primitives.ts';
import { sourceOf } from '../references.ts';
import type { Study } from '../study.ts';
import { suggest } from '../suggest.ts';
import type { Answers } from './answers.ts';
import { fixedNamesAt, itemNames } from './placeholders.ts';
import { counterexample } from './routes.ts';

/** A test that nobody can pass is a slip, such as a misspelt option. */
function checkTest(
  test: SimpleCondition,
  { values, type, range }: MeasureInfo,
  path: Path,
  report: Report,
): void {
  const { from, equals, atLeast = -Infinity, atMost = Infinity } = test;
  const [least, most] = range ?? [-Infinity, Infinity];
  if (values && !values.some((value) => passes(value, test))) {
    report(path, `No answer to ${from} passes this test.`, suggest(String(equals ?? ''), values.map(String)));
  } else if (!values && type === 'number' && Math.max(atLeast, least) > Math.min(atMost, most)) {
    report(path, `No answer to ${from} passes this test.`, 'Check `atLeast` and `atMost` against its scale.');
  }
}

function checkCondition(
  study: Study,
  answers: Answers,
  at: Placed,
  condition: Condition,
  path: Path,
  report: Report,
  onPage = false,
): void {
  const { step } = at;
  const earlier = answers.before(at);
  const each = onPage && !isGroup(step) ? definitionOf(step).perItem?.(step)?.repeat : undefined;
  const others = [
    ...fixedNamesAt(study, at),
    ...itemNames(repeatsOf(study).find(({ id }) => id === each)),
    ...Object.keys(FLAGS).map((flag) => `flags.${flag}`),
    ...study.analysis.scales
      .filter(({ items }) => items.every((item) => earlier.some(({ name }) => name === item)))
      .map(({ id }) => `scales.${id}`),
  ];
  for (const { part, path: inner } of partsOf(condition, path)) {
    const ofLink =
      sourceOf(part.from) === 'link' && linkMeasuresOf(study).find(({ name }) => name === part.from);
    if (ofLink) checkTest(part, ofLink, inner, report);
    if (others.includes(part.from)) continue;
    const answer = answers.get(part.from);
    // The step's own kind checks the order within its page.
    const isOnPage = onPage && sourceOf(part.from) === step.id;
    if (!answer || !(isOnPage || earlier.includes(answer))) {
      const known = [...earlier.map(({ name }) => name), ...others];
      report(
        [...inner, 'from'],
        `"${part.from}" is not an answer given before this point.`,
        suggest(part.from, known),
      );
      continue;
    }
    const route = isOnPage ? undefined : answers.comesTooLate(answer, at);
    if (route)
      report(
        [...inner, 'from'],
        `"${part.from}" has not been answered yet ${route}.`,
        'Put both steps in a block of their own.',
      );
    checkTest(part, answer, inner, report);
  }
}

function checkQuotas(study: Study, answers: Answers, report: Report): void {
  const quotas = study.quotas ?? [];
  checkUniqueIds(quotas, ['quotas'], report);
  const debrief = outlineOf(study).find(
    ({ step, wave, role }) => step.kind === 'debrief' && wave === 1 && role === 'participant',
  );
  if (!debrief) return;
  quotas.forEach((quota, index) => {
    const path = ['quotas', index, 'where'];
    checkCondition(study, answers, debrief, quota.where, path, report);
    const isDerived = partsOf(quota.where).some(({ part }) =>
      ['arm', 'flags', 'scales'].includes(sourceOf(part.from)),
    );
    if (isDerived || quotaPosition(study, quota) > assignmentPosition(study)) {
      report(
        path,
        'A quota can test only answers given before people are assigned to arms. Otherwise it would bias the comparison.',
        'Test questions that come earlier.',
      );
    }
  });
}

/** An outcome that a branch keeps from some people must say so in `where`, or it would pass for everyone's. */
function checkOutcomeRoutes(study: Study, answers: Answers, report: Report): void {
  study.outcomes.forEach((outcome, index) => {
    for (const [key, name] of Object.entries({
      from: outcome.from,
      baseline: 'baseline' in outcome && outcome.baseline,
    })) {
      if (!name) continue;
      const measures = study.analysis.scales.find(({ id }) => name === `scales.${id}`)?.items ?? [name];
      const needed = measures.flatMap((measure) => answers.conditionsOf(measure));
      const route = counterexample(outcome.where ? [outcome.where] : [], needed, answers);
      if (route) {
        report(
          ['outcomes', index, key],
          `"${name}" is not asked ${route}.`,
          'Ask everyone, or give the outcome a `where` that matches the `showIf`.',
        );
      }
    }
  });
}

/** Faults in conditions, and in what rests on the routes that they make. */
export function checkBranches(study: Study, answers: Answers, report: Report): void {
  for (const placed of entriesOf(study)) {
    const { step, path } = placed;
    if (step.showIf) checkCondition(study, answers, placed, step.showIf, [...path, 'showIf'], report);
    for (const part of (!isGroup(step) && definitionOf(step).conditions?.(step)) || [])
      checkCondition(study, answers, placed, part.condition, [...path, ...part.path], report, true);
  }
  checkQuotas(study, answers, report);
  checkOutcomeRoutes(study, answers, report);
}
