import { z } from 'zod';
import { playedMeasures, playedSchema, playToEndSchema } from '../media/schema.ts';
import { textSchema } from '../study/primitives.ts';
import { defineStep, stepBaseSchema } from './kind.ts';

export const text = defineStep({
  schema: stepBaseSchema.extend({
    kind: z.literal('text').describe('A page to read, watch or listen to.'),
    text: textSchema.describe('What the page shows.'),
    playToEnd: playToEndSchema,
  }),
  measures: playedMeasures,
});
export type TextStep = z.infer<typeof text.schema>;

/** The answer to any step that only has a Continue button. */
export const continueAnswerSchema = z.strictObject({});
export type ContinueAnswer = z.infer<typeof continueAnswerSchema>;

export const textAnswerSchema = z.strictObject({ played: playedSchema.optional() });
export type TextAnswer = z.infer<typeof textAnswerSchema>;

export interface TextView {
  kind: 'text';
  text: string;
  playToEnd?: boolean;
}
