import { z } from 'zod';
import { idSchema, textSchema } from '../study/primitives.ts';
import type { ChatProgress } from './chat.ts';
import { defineStep, type MeasureInfo, stepBaseSchema } from './kind.ts';

/** One model call, whose result later pages, prompts and conditions can use. */
export const generate = defineStep({
  schema: stepBaseSchema.extend({
    kind: z.literal('generate').describe('One text from a model, for later pages and prompts to use.'),
    persona: idSchema.describe(
      'The persona that writes the text, always with its own model. Its prompt is the system prompt.',
    ),
    prompt: textSchema.describe('What the model is asked. Earlier answers in it are marked as data.'),
    text: textSchema.optional().describe('Shown while the person waits. The page moves on by itself.'),
    score: z
      .strictObject({
        min: z.number().describe('The lowest score.'),
        max: z.number().describe('The highest score.'),
      })
      .optional()
      .describe('The model must answer with nothing but a number in this range.'),
  }),
  measures({ score }) {
    const text: MeasureInfo = { name: 'text', type: 'text' };
    return score ? [text, { name: 'score', type: 'number', range: [score.min, score.max] }] : [text];
  },
  check({ score, maxSeconds, role }, report) {
    if (score && score.min >= score.max) report(['score', 'min'], '`min` is not below `max`.', 'Lower it.');
    if (maxSeconds)
      report(['maxSeconds'], 'Later pages need the text, so this step cannot be cut short.', 'Remove it.');
    if (role === 'persuader')
      report(['role'], 'Only participants take this step.', 'Remove `role: persuader`.');
  },
});
export type GenerateStep = z.infer<typeof generate.schema>;

/** Its `messages` are always empty: the text reaches the browser only where a later page uses it. */
export interface GenerateView extends ChatProgress {
  kind: 'generate';
  text?: string;
}

export interface Generated {
  text: string;
  score?: number;
}

/** The number that a reply consists of, if it is in range. A sentence with a number in it could mean anything. */
export function scoreIn(reply: string, { min, max }: { min: number; max: number }): number | undefined {
  const digits = /^[\s*`"]*(-?\d+(?:\.\d+)?)[\s*`".]*$/.exec(reply)?.[1];
  const score = Number(digits);
  return score >= min && score <= max ? score : undefined;
}
