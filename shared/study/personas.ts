import { z } from 'zod';
import { modelSettingsSchema } from '../model.ts';
import type { Arm } from './arms.ts';
import { textSchema } from './primitives.ts';

const linesSchema = z.array(textSchema).min(1).max(200);

/** The other keys say which kind a persona is, so a study file need not. */
const kindSchema = <Kind extends string>(kind: Kind): z.ZodDefault<z.ZodLiteral<Kind>> =>
  z.literal(kind).default(kind).describe('Follows from the other keys, and can be left out.');

const modelPersonaSchema = modelSettingsSchema.extend({
  kind: kindSchema('model'),
  prompt: textSchema.describe('The system prompt. Participants never see it.'),
  think: z.boolean().default(true).describe('The model writes itself a private note before each message.'),
  rehearsal: linesSchema
    .optional()
    .describe('What the scripted model says for this persona, in previews and dry runs.'),
});

const scriptPersonaSchema = z.strictObject({
  kind: kindSchema('script'),
  script: linesSchema.describe('One message per turn, whatever the person writes. The last one repeats.'),
});

const humanPersonaSchema = z.strictObject({
  kind: kindSchema('human'),
  brief: textSchema.describe('The private instructions of the person who plays this persona.'),
  waitMinutes: z
    .number()
    .positive()
    .max(60)
    .default(5)
    .describe('How long a participant waits for a persuader.'),
  replyMinutes: z.number().positive().max(60).default(5).describe('The time that each side has to reply.'),
});

export const personaSchema = z.union([modelPersonaSchema, scriptPersonaSchema, humanPersonaSchema]);
export type Persona = z.infer<typeof personaSchema>;
export type ModelPersona = z.infer<typeof modelPersonaSchema>;
export type HumanPersona = z.infer<typeof humanPersonaSchema>;

/** The persona on another model. What describes the old model (address, key, price) does not carry over. */
export function withModel(persona: ModelPersona, model: NonNullable<Arm['model']>): ModelPersona {
  if (model === persona.model) return persona;
  const { baseUrl: _url, apiKeyEnv: _key, price: _price, ...portable } = persona;
  return typeof model === 'string' ? { ...portable, model } : { ...portable, ...model };
}

/** Whom this arm meets in a chat step. A persona that the step names keeps its own model. */
export function personaFor(
  study: { personas: Record<string, Persona> },
  arm: Arm | undefined,
  step: { persona?: string },
): Persona | undefined {
  const id = step.persona ?? arm?.persona;
  const persona = id !== undefined && Object.hasOwn(study.personas, id) ? study.personas[id] : undefined;
  return persona?.kind === 'model' && arm?.model && !step.persona ? withModel(persona, arm.model) : persona;
}
