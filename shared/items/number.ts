import { z } from 'zod';
import type { MeasureInfo } from '../steps/kind.ts';
import type { Report } from '../study/primitives.ts';
import { checkPassable, defineItem, itemBaseSchema } from './type.ts';

const schema = itemBaseSchema.extend({
  type: z.literal('number').describe('A number that people type.'),
  min: z.number().optional().describe('The lowest number that people can give.'),
  max: z.number().optional().describe('The highest number that people can give.'),
  whole: z.boolean().default(false).describe('Accept whole numbers only.'),
});
export type NumberItem = z.infer<typeof schema>;

type Numeric = Pick<NumberItem, 'id' | 'min' | 'max' | 'check'>;

export function numberMeasure({ id, min, max }: Numeric): MeasureInfo {
  return { name: id, type: 'number', range: min === undefined || max === undefined ? undefined : [min, max] };
}

export function checkNumber(item: Numeric, report: Report): void {
  const { min = -Infinity, max = Infinity } = item;
  if (min >= max) report(['max'], '`max` is not above `min`.', 'Raise `max`.');
  else checkPassable(item.check, numberMeasure(item), report);
}

export const number = defineItem({ schema, measures: (item) => [numberMeasure(item)], check: checkNumber });

export type NumberView = Pick<NumberItem, 'type' | 'min' | 'max' | 'whole'>;
