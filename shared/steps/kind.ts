import { z } from 'zod';
import { type Condition, conditionSchema } from '../study/conditions/schema.ts';
import { idSchema, type Path, type Report, textSchema, type Value } from '../study/primitives.ts';

export const ROLES = ['participant', 'persuader'] as const;
export type Role = (typeof ROLES)[number];

/** The keys that every step has. */
export const stepBaseSchema = z.strictObject({
  id: idSchema,
  title: textSchema.optional().describe('The heading of the page.'),
  arms: z
    .array(idSchema)
    .min(1)
    .optional()
    .describe('Show the step only to these arms, factor levels or groups of arms.'),
  wave: z.int().min(1).max(20).default(1).describe('The wave in which the step is shown.'),
  role: z
    .enum(ROLES)
    .default('participant')
    .describe('Who takes this step. Human persuaders have steps of their own.'),
  minSeconds: z
    .number()
    .min(0)
    .max(3600)
    .default(0)
    .describe('People cannot go on before this time has passed.'),
  maxSeconds: z
    .number()
    .min(1)
    .max(7200)
    .optional()
    .describe('The page counts down from this time, then saves what was entered and moves on.'),
  showIf: conditionSchema.optional().describe('Show the step only to people who meet this condition.'),
  disclosure: textSchema
    .optional()
    .describe('A text to add to the debrief of everyone who reached this step, even if they stopped there.'),
});

/** Something that a step measures, which outcomes, exclusions and later texts can refer to. */
export interface MeasureInfo {
  /** The part after the step's id: `fraction` in `gift.fraction`. */
  name: string;
  type: 'number' | 'binary' | 'category' | 'text';
  /** The ends of the scale, where it has them. */
  range?: [number, number];
  /** The question that it answers, for the codebook. */
  wording?: string;
  /** The words behind each of `values`, such as the points of a Likert scale. */
  labels?: string[];
  /** Every value that it can take, where these are few. */
  values?: Value[];
  unit?: string;
  /** The value for someone who was assigned but left no record, such as 0 for an action not taken. */
  whenMissing?: number;
  /** It is measured only where this holds, even for those who are shown its step. */
  showIf?: Condition;
}

/** What the study file and the checker know about a kind of step. */
export interface StepDefinition<Schema extends z.ZodObject> {
  schema: Schema;
  measures?(step: z.infer<Schema>): MeasureInfo[];
  /** Finds the faults that the schema cannot. Paths are relative to the step. */
  check?(step: z.infer<Schema>, report: Report): void;
  /** Names the key whose content is shown once for each item of a repeat. */
  perItem?(step: z.infer<Schema>): { key: string; repeat: string } | undefined;
  /** The `showIf` of each part of the step that has one, with the path to that key. */
  conditions?(step: z.infer<Schema>): { condition: Condition; path: Path }[];
  /** Settings that any text can refer to as {{STEP.NAME}}, as they read in the study's language. */
  settings?(step: z.infer<Schema>, language: string): Record<string, string>;
  /** Placeholders that only this kind of step can fill. */
  placeholders?: string[];
}

export function defineStep<Schema extends z.ZodObject>(
  definition: StepDefinition<Schema>,
): StepDefinition<Schema> {
  return definition;
}

/** Reports each entry that repeats an earlier one. */
export function checkUnique(
  values: readonly Value[],
  pathOf: (index: number) => (string | number)[],
  report: Report,
): void {
  const seen = new Set<Value>();
  values.forEach((value, index) => {
    if (seen.has(value)) report(pathOf(index), `"${value}" is used twice.`, 'Change or remove one of them.');
    seen.add(value);
  });
}

/** Reports each entry of the list at `path` whose id an earlier entry has. */
export function checkUniqueIds(entries: readonly { id: string }[], path: Path, report: Report): void {
  checkUnique(
    entries.map(({ id }) => id),
    (index) => [...path, index, 'id'],
    report,
  );
}
