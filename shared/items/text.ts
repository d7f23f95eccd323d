import { z } from 'zod';
import { checkPassable, defineItem, itemBaseSchema } from './type.ts';

const lengthSchema = z.int().min(1).max(10_000);

export const text = defineItem({
  schema: itemBaseSchema.extend({
    type: z.literal('text').describe('An open answer.'),
    minLength: lengthSchema
      .optional()
      .describe('The fewest characters that people must write, not counting spaces at the ends.'),
    maxLength: lengthSchema.default(2000).describe('The most characters that people can write.'),
  }),
  measures: ({ id }) => [{ name: id, type: 'text' }],
  check({ id, check, minLength = 0, maxLength }, report) {
    if (minLength > maxLength)
      report(['minLength'], `\`maxLength\` is only ${maxLength}.`, 'Lower `minLength`.');
    checkPassable(check, { name: id, type: 'text' }, report);
  },
});
export type TextItem = z.infer<typeof text.schema>;

export type TextItemView = Pick<TextItem, 'type' | 'minLength' | 'maxLength'>;
