import { type ControlView, itemDefinitionOf, type SurveyItem } from '../../../shared/items/index.ts';
import { itemsTestedBy, type SurveyStep } from '../../../shared/steps/survey.ts';
import type { Condition } from '../../../shared/study/conditions/schema.ts';
import { evaluate, holds } from '../../../shared/study/conditions/conditions.ts';
import type { Scope } from '../scope.ts';
import type { Field, Question } from './behaviour.ts';
import { questionOf } from './index.ts';

const ALWAYS: Condition = { all: [] };
const NEVER: Condition = { any: [] };

/** A question that is sent to the browser. */
export interface PlacedQuestion extends Question<ControlView> {
  /** Its place on the page, such as `q2`. */
  id: string;
  item: SurveyItem;
  bankItem: string | null;
  /** What is left of the item's condition once earlier pages have had their say, in the browser's terms. */
  showIf?: Condition;
}

export interface SurveyPage {
  questions: PlacedQuestion[];
  /** The measures of the items that earlier pages have ruled out. The browser learns nothing of them. */
  ruledOut: { name: string; bankItem: string | null }[];
}

/** In a shuffle, an item that tests others on its page follows the last of them. */
function orderOf(step: SurveyStep, scope: Scope): SurveyItem[] {
  if (!step.shuffle) return step.items;
  const isFollowUp = (item: SurveyItem): boolean => itemsTestedBy(item, step.id).length > 0;
  const moves = (item: SurveyItem): boolean => !itemDefinitionOf(item).keepsPlace;
  const independent = step.items.filter((item) => !isFollowUp(item));
  const shuffled = scope.random('items').shuffle(independent.filter(moves));
  const order = independent.map((item) => (moves(item) ? shuffled.shift()! : item));
  for (const item of step.items.filter(isFollowUp)) {
    const tested = itemsTestedBy(item, step.id);
    let place = order.findLastIndex(({ id }) => tested.includes(id)) + 1;
    while (place < order.length && isFollowUp(order[place]!)) place++;
    order.splice(place, 0, item);
  }
  return order;
}

/** The fields above an item, by the full name of their measure, each with its name in the browser. */
type FieldsAbove = Map<string, { field: Field; from: string }>;

/** A condition that names no id and no code, and that holds in the browser when the given one does. */
function forBrowser(condition: Condition, above: FieldsAbove, scope: Scope): Condition {
  const convert = (inner: Condition): Condition => forBrowser(inner, above, scope);
  if ('not' in condition) return { not: convert(condition.not) };
  if ('all' in condition) return { all: condition.all.map(convert) };
  if ('any' in condition) return { any: condition.any.map(convert) };
  const { from: measure, ...test } = condition;
  const onPage = above.get(measure);
  if (!onPage) return holds(condition, scope.valuesOf) ? ALWAYS : NEVER;
  const tests = onPage.field.testsOfSent?.(test) ?? [test];
  return { any: tests.map((one) => ({ ...one, from: onPage.from })) };
}

/** The questions on this person's page, in their order. */
export function pageOf(step: SurveyStep, scope: Scope): SurveyPage {
  const page: SurveyPage = { questions: [], ruledOut: [] };
  const items = orderOf(step, scope);
  for (const round of step.each ? scope.rounds(step.each) : [scope]) {
    const above: FieldsAbove = new Map();
    for (const item of round.fill(items)) {
      const bankItem = round.item;
      const condition = item.showIf ? forBrowser(item.showIf, above, round) : ALWAYS;
      const isShown = evaluate(condition, () => []);
      if (isShown === false) {
        page.ruledOut.push(
          ...itemDefinitionOf(item)
            .measures(item)
            .map(({ name }) => ({ name, bankItem })),
        );
        continue;
      }
      const id = `q${page.questions.length + 1}`;
      const question = questionOf(item, scope.random(id));
      page.questions.push({ id, item, bankItem, showIf: isShown ? undefined : condition, ...question });
      for (const field of question.fields)
        above.set(`${step.id}.${field.name}`, { field, from: field.part ? `${id}.${field.part}` : id });
    }
  }
  return page;
}
