import { z } from 'zod';
import { conditionSchema, conditionSchemaWith, measureNameSchema, testShape } from '../conditions/schema.ts';
import { idSchema, textSchema } from '../primitives.ts';
import { sequentialSchema } from './sequential.ts';

const publishedSchema = z.strictObject({
  label: textSchema.describe('What the figure describes, such as a model.'),
  estimate: z.number().describe("The figure, on the outcome's scale. A proportion is from 0 to 1."),
  margin: z.number().optional().describe('Half the width of the published 95% interval.'),
  source: textSchema.describe('Where it was published.'),
});

const outcomeBaseSchema = z.strictObject({
  id: idSchema,
  label: textSchema.optional().describe('The name in reports.'),
  from: measureNameSchema,
  primary: z
    .boolean()
    .default(false)
    .describe("The tests of all primary outcomes are corrected together, by Holm's method."),
  where: conditionSchema
    .optional()
    .describe('Analyse only the people, or the items of a repeat, that meet this condition.'),
  covariates: z
    .array(measureNameSchema)
    .min(1)
    .max(30)
    .optional()
    .describe('Measures from before the treatment to adjust for.'),
  cluster: z
    .string()
    .min(1)
    .optional()
    .describe(
      'A measure to cluster by, such as link.school, or none. The default is the item that a repeat drew from its bank.',
    ),
  moderator: measureNameSchema
    .optional()
    .describe('A number from before the treatment. The report shows how the effect changes with it.'),
  byDraw: measureNameSchema
    .optional()
    .describe(
      'A within-person factor that a repeat draws, such as questions.stance. Its levels are compared.',
    ),
  byItem: z.boolean().default(false).describe("Also give the estimate for each item of the repeat's bank."),
  published: z.array(publishedSchema).default([]).describe('Published results to show beside yours.'),
  publishedFor: z
    .record(z.string(), textSchema)
    .optional()
    .describe(
      'Settings of the published study, such as gift.bonus: £20. If yours differ, its figures are left out.',
    ),
});

export const outcomeSchema = z.discriminatedUnion('type', [
  outcomeBaseSchema.extend({
    type: z.literal('mean').describe('The mean of a number.'),
    baseline: measureNameSchema.optional().describe('A pretest to adjust for, as in an ANCOVA.'),
  }),
  outcomeBaseSchema.extend({
    type: z
      .literal('proportion')
      .describe('The proportion who pass a test. With no test, it counts values above 0.'),
    ...testShape,
  }),
  outcomeBaseSchema.extend({
    type: z
      .literal('likert')
      .describe('The mean, the distribution and the proportion who agree, for a rating scale.'),
    agreeFrom: z
      .int()
      .min(2)
      .optional()
      .describe(
        'The lowest point that counts as agreeing, such as 4 of 5. Points are counted from 1, whatever their codes.',
      ),
  }),
  outcomeBaseSchema.extend({
    type: z.literal('shift').describe('The change from a pretest on the same scale.'),
    baseline: measureNameSchema.describe('The pretest, which is subtracted from the later answer.'),
    goal: z
      .enum(['up', 'down'])
      .optional()
      .describe(
        'The direction in which the persona argues. The report then gives the proportions whose belief strengthened or flipped.',
      ),
    minMove: z.number().positive().optional().describe('The smallest change that counts as strengthening.'),
  }),
]);
export type Outcome = z.infer<typeof outcomeSchema>;

/** The mean of several items, which outcomes use as the measure `scales.ID`. */
const scaleSchema = z.strictObject({
  id: idSchema,
  items: z.array(measureNameSchema).min(2).describe('The measures to average.'),
  reversed: z.array(measureNameSchema).default([]).describe('The items that are reverse-scored.'),
});

export const analysisPlanSchema = z.strictObject({
  seed: z.int().min(0).default(1).describe('The random seed of the bootstrap.'),
  resamples: z.int().min(1000).max(100_000).default(10_000).describe('The number of bootstrap resamples.'),
  method: z
    .enum(['studentized', 'percentile', 'bca'])
    .default('studentized')
    .describe('The kind of bootstrap interval for means.'),
  scales: z
    .array(scaleSchema)
    .default([])
    .describe('Means of several items, each of which is the measure scales.ID.'),
  exclusions: z
    .array(
      conditionSchemaWith({ id: idSchema, reason: textSchema.describe('The reason that the report gives.') }),
    )
    .default([])
    .describe(
      'Who is left out of a second analysis, which is reported beside the main one. They are still paid.',
    ),
  contrasts: z
    .array(
      z.strictObject({
        id: idSchema,
        arms: z.array(idSchema).min(1).describe('The arms on one side.'),
        versus: z.array(idSchema).min(1).describe('The arms on the other side.'),
      }),
    )
    .default([])
    .describe('Planned comparisons of the average of some arms with the average of others.'),
  subgroups: z
    .array(
      conditionSchemaWith({ id: idSchema, label: textSchema.optional().describe('The name in reports.') }),
    )
    .default([])
    .describe('Groups of people for whom the effects are also estimated.'),
  sequential: sequentialSchema
    .optional()
    .describe('Tests the primary outcomes at planned points, and stops recruiting once the result is clear.'),
});
export type AnalysisPlan = z.infer<typeof analysisPlanSchema>;
