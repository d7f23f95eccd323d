import { z } from 'zod';
import { type Step, STEP_SCHEMAS } from './index.ts';
import { groupBaseSchema, repeatSchema, type RepeatStep } from './repeat.ts';

const blockKeysSchema = groupBaseSchema.extend({
  kind: z.literal('block').describe('Steps that share a condition, or come in random order.'),
  shuffle: z.boolean().default(false).describe('Show the steps in a counterbalanced random order.'),
  pick: z
    .int()
    .min(1)
    .max(200)
    .optional()
    .describe('Show each person only this many of the steps. Each is chosen equally often.'),
});

// TypeScript cannot infer a type that refers to itself through a union.
export type BlockStep = z.infer<typeof blockKeysSchema> & { steps: Entry[] };
type WrittenBlock = z.input<typeof blockKeysSchema> & { steps: WrittenEntry[] };
type WrittenEntry = z.input<typeof repeatSchema | (typeof STEP_SCHEMAS)[number]> | WrittenBlock;

/** What holds steps, and shows no page of its own. */
export type Group = RepeatStep | BlockStep;
/** Anything that can stand in a list of steps. */
export type Entry = Step | Group;

const blockSchema = blockKeysSchema.extend({
  steps: z
    .array(z.lazy((): z.ZodType<Entry, WrittenEntry> => entrySchema))
    .min(1)
    .max(200)
    .describe('Steps, repeats or further blocks. A block within a block stays together.'),
});

export const entrySchema: z.ZodType<Entry, WrittenEntry> = z.discriminatedUnion('kind', [
  repeatSchema,
  ...STEP_SCHEMAS,
  blockSchema,
]);

export function isGroup(entry: Entry): entry is Group {
  return entry.kind === 'repeat' || entry.kind === 'block';
}

/** Whether something is drawn for each person who comes to it. */
export function isRandomBlock(entry: Entry): boolean {
  return entry.kind === 'block' && (entry.shuffle || entry.pick !== undefined);
}
