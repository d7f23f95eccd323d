import { z } from 'zod';
import { idSchema, labelSchema, varsSchema } from '../study/primitives.ts';
import { STEP_SCHEMAS } from './index.ts';
import { stepBaseSchema } from './kind.ts';

const bankItemSchema = z.object({ id: labelSchema }).catchall(labelSchema);
export const bankSchema = z.array(bankItemSchema).min(1).max(5000);

/** The keys of whatever holds steps and shows no page of its own. */
export const groupBaseSchema = stepBaseSchema.pick({
  id: true,
  arms: true,
  wave: true,
  role: true,
  showIf: true,
});

export const repeatSchema = groupBaseSchema.extend({
  kind: z.literal('repeat').describe('Steps that are shown once for each of several items.'),
  // A file is read into the study before the study is parsed, so that a run freezes its banks too.
  bank: bankSchema.describe(
    'The items, as a list or as the name of a YAML, CSV or Excel file. Each has an id, and texts can use its other fields as {{item.FIELD}}.',
  ),
  sample: z.int().min(1).max(100).describe('How many items each person gets, in random order.'),
  swap: z
    .tuple([idSchema, idSchema])
    .optional()
    .describe('Two fields to offer in random order, as {{item.first}} and {{item.second}}.'),
  draw: z
    .record(idSchema, z.record(idSchema, varsSchema))
    .default({})
    .describe(
      'Within-person factors. For each item, one level of each is drawn with equal chances, and its texts become fields of the item.',
    ),
  steps: z
    .array(z.discriminatedUnion('kind', STEP_SCHEMAS))
    .min(1)
    .max(20)
    .describe('The steps to show for each item.'),
});
export type RepeatStep = z.infer<typeof repeatSchema>;
