import { z } from 'zod';
import { idSchema, valueSchema } from './primitives.ts';

export const DEFAULT_TEXT_LENGTH = 200;

/** What a value from outside the study may be. With none of these keys, it is text. */
const allowedValuesSchema = z.strictObject({
  values: z.array(valueSchema).min(1).max(200).optional().describe('The only values that are allowed.'),
  min: z.number().optional().describe('For a number: the lowest that is allowed.'),
  max: z.number().optional().describe('For a number: the highest that is allowed.'),
});
export type AllowedValues = z.infer<typeof allowedValuesSchema>;

export const linkParameterSchema = z.strictObject({
  name: idSchema.describe('Its name in the link. The study uses it as link.NAME.'),
  ...allowedValuesSchema.shape,
  maxLength: z
    .int()
    .min(1)
    .max(1000)
    .optional()
    .describe(`For text: the most characters that are allowed. The default is ${DEFAULT_TEXT_LENGTH}.`),
  default: valueSchema.optional().describe('The value for someone whose link gives none.'),
});
export type LinkParameter = z.infer<typeof linkParameterSchema>;

export const assignSchema = z.strictObject({
  from: z.string().describe('The parameter of the link that gives the arm, such as link.condition.'),
  arms: z
    .record(z.string(), z.string())
    .optional()
    .describe("The arm that each value stands for. Without this, the value is the arm's id."),
});

const originSchema = z
  .string()
  .trim()
  .toLowerCase()
  .regex(
    /^https?:\/\/[a-z\d-]+(\.[a-z\d-]+)*(:\d{1,5})?\/?$/,
    'Give one site, with no path and no *, such as https://myuniversity.eu.qualtrics.com.',
  )
  .refine((text) => URL.canParse(text), 'This is not a valid address.');

export const embedSchema = z.strictObject({
  origins: z
    .array(originSchema)
    .min(1)
    .max(20)
    .describe('The sites that may show the study in a frame, such as https://myuniversity.eu.qualtrics.com.'),
});

export const hostSchema = z.strictObject({
  consent: z
    .boolean()
    .default(false)
    .describe('The survey takes consent, so people who come from it are not asked again.'),
  debrief: z
    .boolean()
    .default(false)
    .describe(
      'The survey gives the debrief. Each person’s disclosures and the erasure link are still shown here.',
    ),
});

export const mergedColumnSchema = z.strictObject({
  id: idSchema.describe('The study uses it as merged.ID.'),
  column: z
    .string()
    .trim()
    .min(1)
    .optional()
    .describe('The heading of the column in the file. The default is the id.'),
  ...allowedValuesSchema.shape,
  before: z
    .boolean()
    .default(false)
    .describe(
      'It was measured before the treatment. Only then is it fit to be a covariate or to define a subgroup.',
    ),
});
export type MergedColumn = z.infer<typeof mergedColumnSchema>;
