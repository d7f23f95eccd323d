import { z } from 'zod';
import { checkUnique, type MeasureInfo } from '../steps/kind.ts';
import { conditionSchema } from '../study/conditions/schema.ts';
import { passes } from '../study/conditions/conditions.ts';
import { idSchema, type Report, textSchema, valueSchema } from '../study/primitives.ts';

export const checkSchema = z.strictObject({
  type: z.enum(['attention', 'comprehension', 'eligibility']).describe('What the check is for.'),
  accept: z
    .array(valueSchema)
    .min(1)
    .optional()
    .describe(
      'The recorded values that pass, in upper or lower case. With several ticks, exactly these must be ticked.',
    ),
  atLeast: z.number().optional().describe('The lowest number that passes.'),
  atMost: z.number().optional().describe('The highest number that passes.'),
  onFail: z
    .enum(['flag', 'retry', 'screen-out'])
    .default('flag')
    .describe('Whether to flag the person in the export, ask again, or screen them out.'),
});
export type Check = z.infer<typeof checkSchema>;

/** The keys that survey items share. */
export const itemBaseSchema = z.strictObject({
  id: idSchema.describe('Names the answer in the export. Participants never see it.'),
  text: textSchema.describe('The question, as participants read it.'),
  required: z.boolean().default(true).describe('People cannot go on without answering.'),
  check: checkSchema.optional().describe('Makes this an attention, comprehension or eligibility check.'),
  showIf: conditionSchema.optional().describe('Ask only those whose earlier answers meet this condition.'),
});

/** A row or an option, where it is written with more than its text. */
export const partSchema = z.strictObject({
  id: idSchema.optional().describe('Names it in the export. Participants never see it.'),
  text: textSchema.describe('What participants read.'),
});
type Part = z.infer<typeof partSchema>;

export const codesSchema = z
  .array(z.number())
  .max(301)
  .optional()
  .describe('The number to record for each answer, in the order in which you list them.');

/** What the study file and the checker know about a type of survey item. */
export interface ItemDefinition<Schema extends z.ZodObject> {
  schema: Schema;
  /** Each is named by the item's id, or by that, a dot and the id of a part. */
  measures(item: z.infer<Schema>): MeasureInfo[];
  /** Finds the faults that the schema cannot. Paths are relative to the item. */
  check?(item: z.infer<Schema>, report: Report): void;
  /** It stays where it is written when its page is shuffled. */
  keepsPlace?: boolean;
  /** For a type whose parts have checks of their own. */
  checksOfParts?(item: z.infer<Schema>): Check[];
  /** The measures that count toward straight-lining. */
  ratings?(item: z.infer<Schema>): string[];
}

export function defineItem<Schema extends z.ZodObject>(
  definition: ItemDefinition<Schema>,
): ItemDefinition<Schema> {
  return definition;
}

/** Rows or options, each with an id. Those that were given none are numbered by their place, from 1. */
export function withIds<Written extends Part>(
  parts: (string | Written)[],
): (Partial<Written> & Required<Part>)[] {
  return parts.map((part, index) => {
    const written = (typeof part === 'string' ? { text: part } : part) as Written;
    return { ...written, id: written.id ?? String(index + 1) };
  });
}

/** Reports ids that would give two things one name. {{step.item.label}} is the label of the chosen answer. */
export function checkPartIds(
  key: string,
  parts: (string | Part)[],
  report: Report,
  reserved = ['label'],
): void {
  const ids = withIds(parts).map(({ id }) => id);
  checkUnique(ids, (index) => [key, index, 'id'], report);
  ids.forEach((id, index) => {
    if (reserved.includes(id)) report([key, index, 'id'], `"${id}" is reserved.`, 'Choose another id.');
  });
}

export function checkCodes(codes: number[] | undefined, answers: number, report: Report): void {
  if (codes && codes.length !== answers)
    report(['codes'], `There are ${codes.length} codes for ${answers} answers.`, 'Give one code for each.');
}

/** Reports a check that tests nothing, or that nobody can pass. */
export function checkPassable(check: Check | undefined, measure: MeasureInfo, report: Report): void {
  if (!check) return;
  const { accept, atLeast, atMost } = check;
  const { type, values, range: [min, max] = [-Infinity, Infinity] } = measure;
  const possible = values?.map(String);
  accept?.forEach((answer, index) => {
    if (!possible || possible.includes(String(answer))) return;
    report(
      ['check', 'accept', index],
      `Nobody can answer "${answer}".`,
      `Use one of: ${possible.join(', ')}.`,
    );
  });
  if (atLeast === undefined && atMost === undefined) {
    if (!accept)
      report(['check'], 'The check does not say which answers pass.', 'Add `accept`, `atLeast` or `atMost`.');
    return;
  }
  const path = ['check', atLeast === undefined ? 'atMost' : 'atLeast'];
  const lowestPassing = Math.max(min, atLeast ?? min);
  const answers = accept ?? values;
  const isPassable = answers
    ? answers.some((value) => passes(value, check))
    : lowestPassing <= Math.min(max, atMost ?? max);
  if (type !== 'number')
    report(path, 'The answer is not a number.', 'List the answers that pass in `accept`.');
  else if (!isPassable)
    report(path, 'Nobody can pass this check.', 'Keep `atLeast` and `atMost` in order, and on the scale.');
}
