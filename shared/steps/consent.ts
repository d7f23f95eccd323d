import { z } from 'zod';
import { textSchema } from '../study/primitives.ts';
import { defineStep, stepBaseSchema } from './kind.ts';

export const consent = defineStep({
  schema: stepBaseSchema.extend({
    kind: z.literal('consent').describe('The consent form, which comes first in every wave.'),
    text: textSchema.describe('The information sheet. The model providers are named below it.'),
    statements: z
      .array(textSchema)
      .max(20)
      .default([])
      .describe('The statements that people confirm when they agree.'),
  }),
  check(step, report) {
    if (step.arms) report(['arms'], 'People consent before they are assigned to an arm.', 'Remove `arms`.');
    if (step.minSeconds) report(['minSeconds'], 'Consent cannot be timed.', 'Remove `minSeconds`.');
  },
});
export type ConsentStep = z.infer<typeof consent.schema>;

/** `version` ties the agreement to the text that was on the screen. */
export const consentAnswerSchema = z.strictObject({ agree: z.boolean(), version: z.string().max(64) });
export type ConsentAnswer = z.infer<typeof consentAnswerSchema>;

export interface ConsentView {
  kind: 'consent';
  text: string;
  statements: string[];
  /** The companies or servers that may receive the person's messages, over all arms. */
  recipients: string[];
  version: string;
}
