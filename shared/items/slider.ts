import { z } from 'zod';
import { labelSchema } from '../study/primitives.ts';
import { checkNumber, numberMeasure } from './number.ts';
import { defineItem, itemBaseSchema } from './type.ts';

export const slider = defineItem({
  schema: itemBaseSchema.extend({
    type: z.literal('slider').describe('A slider, which has no value until it is touched.'),
    min: z.number().default(0).describe('The number at the low end.'),
    max: z.number().default(100).describe('The number at the high end.'),
    step: z.number().positive().default(1).describe('The smallest move of the slider.'),
    labels: z.tuple([labelSchema, labelSchema]).describe('The labels of the low and the high end.'),
    toward: labelSchema
      .optional()
      .describe('If the ends are swapped at random, the label that gets the highest score.'),
  }),
  measures: (item) => [numberMeasure(item)],
  check(item, report) {
    checkNumber(item, report);
    if (item.toward?.includes('{{') === false && !item.labels.includes(item.toward)) {
      report(['toward'], `"${item.toward}" is not one of the two labels.`, 'Copy one of them exactly.');
    }
  },
});
export type SliderItem = z.infer<typeof slider.schema>;

export type SliderView = Pick<SliderItem, 'type' | 'min' | 'max' | 'step' | 'labels'>;
