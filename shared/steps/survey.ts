import { z } from 'zod';
import { type ControlView, itemDefinitionOf, type SurveyItem, surveyItemSchema } from '../items/index.ts';
import { PLAYED, playedMeasures, playedSchema, playToEndSchema } from '../media/schema.ts';
import type { Condition } from '../study/conditions/schema.ts';
import { partsOf } from '../study/conditions/conditions.ts';
import { idSchema, reportBelow, textSchema, type Value, valueSchema } from '../study/primitives.ts';
import { checkUniqueIds, defineStep, stepBaseSchema } from './kind.ts';

/** The ids of the items on its own page that an item's `showIf` tests. */
export function itemsTestedBy({ showIf }: SurveyItem, stepId: string): string[] {
  return (showIf ? partsOf(showIf) : []).flatMap(({ part }) => {
    const [step, item = ''] = part.from.split('.');
    return step === stepId ? [item] : [];
  });
}

export const survey = defineStep({
  schema: stepBaseSchema.extend({
    kind: z.literal('survey').describe('A page of questions.'),
    text: textSchema.optional().describe('Shown above the questions.'),
    items: z.array(surveyItemSchema).min(1).max(200).describe('The questions on the page.'),
    shuffle: z
      .boolean()
      .default(false)
      .describe('Show the questions in random order. Notes keep their place.'),
    each: idSchema
      .optional()
      .describe('The id of a repeat. The questions are asked about each of its items, all on one page.'),
    playToEnd: playToEndSchema,
  }),
  measures: (step) => [
    ...step.items.flatMap((item) =>
      itemDefinitionOf(item)
        .measures(item)
        .map((measure) => ({ wording: item.text, showIf: item.showIf, ...measure })),
    ),
    ...playedMeasures(step),
  ],
  perItem: (step) => (step.each ? { key: 'items', repeat: step.each } : undefined),
  conditions: ({ items }) =>
    items.flatMap(({ showIf }, index) =>
      showIf ? [{ condition: showIf, path: ['items', index, 'showIf'] }] : [],
    ),
  check({ id, items, playToEnd }, report) {
    checkUniqueIds(items, ['items'], report);
    items.forEach((item, index) => {
      const reportHere = reportBelow(['items', index], report);
      itemDefinitionOf(item).check?.(item, reportHere);
      if (playToEnd !== undefined && item.id === PLAYED)
        reportHere(['id'], `"${PLAYED}" is taken by the page's clips.`, 'Choose another id.');
      const notAbove = items.slice(index).map((other) => other.id);
      for (const tested of itemsTestedBy(item, id).filter((other) => notAbove.includes(other)))
        reportHere(['showIf'], `"${tested}" is not asked before this item.`, 'Test an item above it.');
    });
  },
});
export type SurveyStep = z.infer<typeof survey.schema>;

/** How a piece of text was entered. It is exported as it is, and never decides anything. */
export const typingSchema = z.strictObject({
  pastes: z.int().min(0).max(10_000),
  tabSwitches: z.int().min(0).max(10_000),
  ms: z.int().min(0).max(2_000_000_000),
});
export type Typing = z.infer<typeof typingSchema>;

/** The maps go by the ids in the view. An item that was not touched is left out. */
export const surveyAnswerSchema = z.strictObject({
  values: z.record(z.string(), valueSchema),
  parts: z.record(z.string(), z.record(z.string(), valueSchema)).optional(),
  typing: z.record(z.string(), typingSchema).optional(),
  played: playedSchema.optional(),
});
export type SurveyAnswer = z.infer<typeof surveyAnswerSchema>;

/** What someone entered for one item. */
export interface ItemAnswer {
  value?: Value;
  /** For an item that asks for several values, such as the rows of a matrix. */
  parts?: Record<string, Value>;
  typing?: Typing;
}

/** An item on someone's page. Its `id` is its place there, as its own could hint at its purpose. */
export type SurveyItemView<View = ControlView> = View & {
  id: string;
  text: string;
  required: boolean;
  /** Tests items above it, as `shownAmong` describes. */
  showIf?: Condition;
};

export interface SurveyView {
  kind: 'survey';
  text?: string;
  items: SurveyItemView[];
  playToEnd?: boolean;
}
