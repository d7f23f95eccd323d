import { z } from 'zod';
import { valueSchema } from '../primitives.ts';

export const measureNameSchema = z.string().min(1).describe('A measure, such as gift.fraction.');

export const testShape = {
  equals: valueSchema.optional().describe('The value must be exactly this.'),
  atLeast: z.number().optional().describe('The value must be this or more.'),
  atMost: z.number().optional().describe('The value must be this or less.'),
};

/** Holds when the measure passes every test given. With no test, it holds when the measure is above 0. */
export const simpleConditionSchema = z.strictObject({ from: measureNameSchema, ...testShape });
export type SimpleCondition = z.infer<typeof simpleConditionSchema>;

// TypeScript cannot infer a type that refers to itself through a union.
export type Condition = SimpleCondition | { all: Condition[] } | { any: Condition[] } | { not: Condition };

export const conditionSchema: z.ZodType<Condition, Condition> = z.lazy(() => anyConditionSchema);

// Built once: `describe` copies a lazy schema, and each copy would build a union with another copy in it.
const anyConditionSchema = conditionSchemaWith({});

type ConditionWith<Shape extends z.ZodRawShape> = Condition & z.infer<z.ZodObject<Shape>>;

/** A condition with further keys beside its own, such as an id. */
export function conditionSchemaWith<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodType<ConditionWith<Shape>, ConditionWith<Shape>> {
  const parts = z.array(conditionSchema).min(1).max(100);
  const union: z.ZodType = z.union([
    simpleConditionSchema.extend(shape),
    z.strictObject({ all: parts.describe('All of these must be true.') }).extend(shape),
    z.strictObject({ any: parts.describe('At least one of these must be true.') }).extend(shape),
    z.strictObject({ not: conditionSchema.describe('This must be false.') }).extend(shape),
  ]);
  return union as z.ZodType<ConditionWith<Shape>, ConditionWith<Shape>>;
}
