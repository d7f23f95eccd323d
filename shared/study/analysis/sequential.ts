import { z } from 'zod';

export const MOST_LOOKS = 10;

export const spendingSchema = z.enum(['obrien-fleming', 'pocock']);
export type Spending = z.infer<typeof spendingSchema>;

export const SPENDING_NAMES: Record<Spending, string> = {
  'obrien-fleming': "O'Brien–Fleming",
  pocock: 'Pocock',
};

export const sequentialSchema = z.strictObject({
  looks: z
    .int()
    .min(2)
    .max(MOST_LOOKS)
    .describe('The number of analyses, which are equally spaced. The last is the final one.'),
  spending: spendingSchema
    .default('obrien-fleming')
    .describe(
      'The alpha-spending function. O’Brien–Fleming stops early only for a very clear result. Pocock stops sooner, but needs a larger sample.',
    ),
});
export type Sequential = z.infer<typeof sequentialSchema>;
