import { z } from 'zod';
import { idSchema, textSchema } from '../study/primitives.ts';
import { checkUniqueIds, defineStep, stepBaseSchema } from './kind.ts';

export const ranking = defineStep({
  schema: stepBaseSchema.extend({
    kind: z.literal('ranking').describe('Options that people put in order.'),
    text: textSchema.describe('The question. Say what rank 1 means.'),
    options: z
      .array(z.strictObject({ id: idSchema, text: textSchema.describe('What participants read.') }))
      .min(2)
      .max(20)
      .describe('The things to rank.'),
    shuffle: z.boolean().default(true).describe('Show the options in random order.'),
  }),
  measures: ({ options }) =>
    options.map(({ id }) => ({
      name: id,
      type: 'number',
      range: [1, options.length],
      values: options.map((_, index) => index + 1),
    })),
  settings: ({ options }) => Object.fromEntries(options.map(({ id, text }) => [`${id}.wording`, text])),
  check({ options }, report) {
    checkUniqueIds(options, ['options'], report);
  },
});
export type RankingStep = z.infer<typeof ranking.schema>;

/** Each option's rank from 1, in the order of the view. */
export const rankingAnswerSchema = z.strictObject({ ranks: z.array(z.int()).max(20) });
export type RankingAnswer = z.infer<typeof rankingAnswerSchema>;

export interface RankingView {
  kind: 'ranking';
  text: string;
  options: string[];
}
