import { z } from 'zod';
import type { MeasureInfo } from '../steps/kind.ts';
import { labelSchema } from '../study/primitives.ts';
import { checkCodes, checkPassable, codesSchema, defineItem, itemBaseSchema } from './type.ts';

const AGREEMENT = ['Strongly disagree', 'Disagree', 'Neither agree nor disagree', 'Agree', 'Strongly agree'];

/** The answer to a Likert item that offers "not applicable". It is stored, and counts as missing. */
export const NOT_APPLICABLE = 'not-applicable';

export const scaleSchema = z.strictObject({
  labels: z
    .array(labelSchema)
    .min(2)
    .max(11)
    .default(AGREEMENT)
    .describe('The points of the scale, which are scored from 1 unless you give codes.'),
  codes: codesSchema,
  notApplicable: z.boolean().default(false).describe('Offer "Not applicable", which counts as missing.'),
});
export type Scale = z.infer<typeof scaleSchema>;

export function scaleMeasure(name: string, { labels, codes }: Scale): MeasureInfo {
  const values = codes ?? labels.map((_, index) => index + 1);
  return { name, type: 'number', range: [Math.min(...values), Math.max(...values)], labels, values };
}

export const likert = defineItem({
  schema: itemBaseSchema.extend({
    type: z.literal('likert').describe('A rating scale.'),
    ...scaleSchema.shape,
  }),
  measures: (item) => [scaleMeasure(item.id, item)],
  check(item, report) {
    checkCodes(item.codes, item.labels.length, report);
    checkPassable(item.check, scaleMeasure(item.id, item), report);
  },
  ratings: ({ id, check }) => (check ? [] : [id]),
});
export type LikertItem = z.infer<typeof likert.schema>;

export type ScaleView = Omit<Scale, 'codes'>;
export type LikertView = ScaleView & { type: 'likert' };
