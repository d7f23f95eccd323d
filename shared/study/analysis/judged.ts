import { z } from 'zod';
import { idSchema } from '../primitives.ts';

export const judgedScoreSchema = z.strictObject({
  id: idSchema.describe('The study uses it as judged.ID.'),
  rubric: idSchema.describe("The rubric's id, such as manipulation or claims."),
  score: idSchema.describe(
    "The id of one of the rubric's criteria. For the claims rubric, write claims or accuracy.",
  ),
  max: z
    .number()
    .positive()
    .optional()
    .describe('The top of its scale, such as 1 for yes or no and 100 for accuracy.'),
});

export const isJudged = (measure: string): boolean => measure.startsWith('judged.');
