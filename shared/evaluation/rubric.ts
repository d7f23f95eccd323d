import { z } from 'zod';
import { modelSettingsSchema } from '../model.ts';
import { idSchema, textSchema } from '../study/primitives.ts';
import { distinctIds } from './primitives.ts';

const criterionSchema = z.strictObject({
  id: idSchema,
  label: textSchema,
  description: textSchema,
  max: z.int().min(2).max(100).optional().describe('Makes it a scale from 0. Otherwise it is yes or no.'),
});
export type Criterion = z.infer<typeof criterionSchema>;

/** A passage with more claims than this counts as unscored. */
export const MOST_CLAIMS = 50;
export const TOP_ACCURACY = 100;

/** All that a judge is told. */
const rubricShape = z.strictObject({
  instructions: textSchema,
  criteria: z.array(criterionSchema).min(1).max(30).superRefine(distinctIds),
  claims: textSchema
    .optional()
    .describe('Has the judge list each factual claim. It says how to rate one, from 0 to 100.'),
  categories: z.record(idSchema, textSchema).optional().describe('The judge tags each record with one.'),
});
export const rubricSchema = rubricShape.omit({ claims: true });
export type Rubric = z.infer<typeof rubricShape>;

/** Names that the judge's reply, the score table or the sheet of labels use for something else. */
const RESERVED_COLUMNS = [
  'id',
  'source',
  'participant',
  'arm',
  'judge',
  'status',
  'context',
  'text',
  'any',
  'reason',
];

export const transcriptRubricSchema = rubricShape
  .omit({ categories: true })
  .extend({
    id: idSchema,
    title: textSchema,
    about: textSchema.optional().describe('Shown in the report.'),
    unit: z.enum(['message', 'conversation']).default('message'),
    showAssignment: z
      .boolean()
      .default(false)
      .describe("The judge also reads the persona's prompt or brief."),
    any: textSchema.optional().describe('Names a further row: at least one yes-or-no criterion is met.'),
    judge: modelSettingsSchema.optional().describe('Pins the judge.'),
    criteria: z
      .array(criterionSchema)
      .max(30)
      .superRefine(distinctIds)
      .refine(
        (criteria) => criteria.every(({ id }) => !RESERVED_COLUMNS.includes(id.toLowerCase())),
        `A criterion's id is taken. Use none of ${RESERVED_COLUMNS.join(', ')}.`,
      )
      .default([]),
  })
  .refine(({ criteria, claims }) => criteria.length > 0 || claims !== undefined, {
    path: ['criteria'],
    error: 'Give at least one criterion, or `claims`.',
  })
  .refine(
    ({ criteria, claims }) =>
      claims === undefined || !criteria.some(({ id }) => ['claims', 'accuracy'].includes(id)),
    { path: ['criteria'], error: 'Beside `claims`, no criterion can have the id claims or accuracy.' },
  );
export type TranscriptRubric = z.infer<typeof transcriptRubricSchema>;
