import { z } from 'zod';
import { labelSchema } from '../study/primitives.ts';
import { checkPartIds, defineItem, itemBaseSchema, partSchema, withIds } from './type.ts';

export const sum = defineItem({
  schema: itemBaseSchema.omit({ check: true }).extend({
    type: z.literal('sum').describe('A total that people divide in whole numbers. A blank box counts as 0.'),
    options: z
      .array(z.union([labelSchema, partSchema]))
      .min(2)
      .max(30)
      .describe('The things among which people divide the total.'),
    total: z.int().min(1).max(1_000_000_000).default(100).describe('What the numbers must add up to.'),
    shuffle: z.boolean().default(false).describe('Show the options in random order.'),
  }),
  measures: (item) =>
    withIds(item.options).map(({ id, text }) => ({
      name: `${item.id}.${id}`,
      type: 'number',
      range: [0, item.total],
      wording: `${item.text} – ${text}`,
    })),
  check: ({ options }, report) => checkPartIds('options', options, report),
});
export type SumItem = z.infer<typeof sum.schema>;

/** The parts of its answer are the options, by their index here. */
export interface SumView {
  type: 'sum';
  options: string[];
  total: number;
}
