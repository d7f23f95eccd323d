import { z } from 'zod';
import { memoize } from '../memoize.ts';
import { modelSettingsSchema } from '../model.ts';
import { idSchema, textSchema, varsSchema } from './primitives.ts';

const treatmentSchema = z.strictObject({
  id: idSchema,
  label: textSchema.optional().describe('The name in reports. Participants never see it.'),
  persona: idSchema.optional().describe('The chat partner of the people in this arm.'),
  model: z
    .union([modelSettingsSchema.shape.model, modelSettingsSchema])
    .optional()
    .describe(
      "Replaces the persona's model, so that arms can share a prompt. The persona's address, key and price do not carry over.",
    ),
  weight: z
    .int()
    .min(1)
    .max(20)
    .default(1)
    .describe('For unequal allocation. With 2, the arm gets twice as many people.'),
  vars: varsSchema.default({}).describe('Texts that steps and prompts use as {{arm.NAME}}.'),
});

export const armSchema = treatmentSchema.extend({
  control: z.boolean().default(false).describe('The other arms of its group are compared with this one.'),
  group: idSchema.optional().describe('Arms are compared only with others of the same group.'),
  note: textSchema.optional().describe('A caveat that reports show beside the arm.'),
});

export const factorSchema = z.strictObject({
  id: idSchema,
  levels: z.array(treatmentSchema).min(2).max(30).describe('The levels of the factor.'),
});

/** `levels` maps each factor to this arm's level of it, and is empty for an arm that was listed by hand. */
export type Arm = z.infer<typeof armSchema> & { levels: Record<string, string> };

interface Design {
  arms: z.infer<typeof armSchema>[];
  factors: z.infer<typeof factorSchema>[];
}

export const MAX_ARMS = 500;

/** How many arms crossing gives, without building them. */
export function countCells(factors: readonly { levels: readonly unknown[] }[]): number {
  return factors.reduce((cells, { levels }) => cells * levels.length, 1);
}

/** Whatever is worked out for one arm asks for them all, so they are built once. */
const cross = memoize((factors: Design['factors']): Arm[] => {
  const blank: Arm = { id: '', weight: 1, vars: {}, control: false, levels: {} };
  const cells = factors.reduce<Arm[]>(
    (arms, factor) =>
      arms.flatMap((arm) =>
        factor.levels.map((level) => ({
          ...arm,
          id: arm.id ? `${arm.id}-${level.id}` : level.id,
          label: (arm.label ? `${arm.label}, ` : '') + (level.label ?? level.id),
          persona: level.persona ?? arm.persona,
          model: level.model ?? arm.model,
          weight: arm.weight * level.weight,
          vars: { ...arm.vars, ...level.vars },
          levels: { ...arm.levels, [factor.id]: level.id },
        })),
      ),
    [blank],
  );
  return factors.length > 0 ? cells : [];
});

/** The arms that were listed, and one for each crossing of the factors' levels. */
export function armsOf({ arms, factors }: Design): Arm[] {
  return [...arms.map((arm) => ({ levels: {}, ...arm })), ...cross(factors)];
}

/** The names by which a step's `arms` can pick this arm. */
export function namesOf(arm: Arm): string[] {
  return [arm.id, ...Object.values(arm.levels), ...(arm.group ? [arm.group] : [])];
}

export function isShownTo(step: { arms?: string[] } | undefined, arm: Arm): boolean {
  return !step?.arms || namesOf(arm).some((name) => step.arms?.includes(name));
}
