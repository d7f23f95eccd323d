import { z } from 'zod';
import { faultSchema } from '../faults.ts';
import { PROVIDERS } from '../model.ts';
import { ROLES } from '../steps/kind.ts';
import { timeSchema } from './operation.ts';
import { costSchema } from './preflight.ts';

/** A draft is checked at every save, so it stays small. Long lists of items belong in banks. */
const MAX_SOURCE_CHARACTERS = 300_000;
export const MAX_BANK_CHARACTERS = 600_000;
export const MAX_BANKS = 20;
export const MAX_DRY_RUN_PARTICIPANTS = 400;

const sourceSchema = z
  .string()
  .max(
    MAX_SOURCE_CHARACTERS,
    `A draft holds at most ${MAX_SOURCE_CHARACTERS} characters. Move long lists to banks.`,
  );

const banksSchema = z
  .record(
    z.string().regex(/^[^/\\\p{Cc}\p{Cs}]{1,200}$/u, "Give a bank's file name, without folders."),
    z.string(),
  )
  .describe("Each bank's text, by its file's name.");

export const shippedStartSchema = z.object({
  from: z.string().max(200).describe("A shipped study's id."),
  name: z.string().trim().min(1).max(120),
});
export const uploadSchema = z.object({
  source: sourceSchema,
  banks: banksSchema.default({}),
  asCopy: z.boolean().optional().describe('Gives it a name and an id of its own.'),
});
export type NewDraft = z.infer<typeof shippedStartSchema> | z.infer<typeof uploadSchema>;

export const draftChangeSchema = z.object({
  version: z.int32().describe('The version that this change builds on.'),
  source: sourceSchema,
  banks: banksSchema.optional().describe('Takes the place of all the banks.'),
});
export type DraftChange = z.infer<typeof draftChangeSchema>;

/** What follows from a draft that has no faults. */
const digestSchema = z.object({
  arms: z.array(z.object({ id: z.string(), label: z.string() })),
  waves: z.array(z.int()),
  places: z.int(),
  hasHumans: z.boolean(),
  hasRealModels: z.boolean(),
  needsPilot: z
    .boolean()
    .describe(
      'It uses the scripted model, has no contact or has arms that are alike, so launching needs allowScripted.',
    ),
  addresses: z.array(z.string()).describe("Model addresses that the server's environment does not name."),
  power: z.array(z.string()),
  cost: costSchema,
});
export type Digest = z.infer<typeof digestSchema>;

export const draftSummarySchema = z.object({
  id: z.uuid(),
  name: z.string(),
  study: z.string(),
  version: z.int(),
  updatedBy: z.string(),
  updatedAt: timeSchema,
});

export const checkedDraftSchema = draftSummarySchema.extend({
  faults: z.array(faultSchema),
  digest: digestSchema.nullable(),
});
export type CheckedDraft = z.infer<typeof checkedDraftSchema>;

export const draftSchema = checkedDraftSchema.extend({ source: z.string(), banks: banksSchema });
export type Draft = z.infer<typeof draftSchema>;

export const draftVersionSchema = z.object({
  version: z.int(),
  summary: z.string().describe('What this version changed.'),
  savedBy: z.string(),
  savedAt: timeSchema,
});

export const startingPointSchema = z.object({
  id: z.string(),
  name: z.string(),
  about: z.string(),
  arms: z.int(),
  minutes: z.number().nullable(),
});
export type StartingPoint = z.infer<typeof startingPointSchema>;

export const providerStateSchema = z.object({
  provider: z.enum(PROVIDERS),
  ready: z.boolean().describe("The server's environment has what this provider needs."),
  variable: z.string().describe('The variable that would make it ready.'),
});
export type ProviderState = z.infer<typeof providerStateSchema>;

/** Whatever may call a draft's models says which version it means, and which addresses may be called. */
export const draftUseSchema = z.object({
  id: z.uuid(),
  version: z.int32(),
  allowAddresses: z
    .array(z.string())
    .max(200)
    .default([])
    .describe("Those of the digest's addresses that the owner allows."),
});
export type DraftUse = z.infer<typeof draftUseSchema>;

const waveSchema = z.int().min(1).max(20).default(1);

export const previewRequestSchema = draftUseSchema.extend({
  arm: z.string(),
  role: z.enum(ROLES).default('participant'),
  wave: waveSchema,
  realModels: z.boolean().default(false),
});

export const previewSchema = z.object({
  run: z.string(),
  path: z.string().describe('The page to open, on this server.'),
});
export type Preview = z.infer<typeof previewSchema>;

export const previewNoteSchema = z.object({
  step: z.string(),
  round: z.int(),
  seq: z.int(),
  reply: z.string().nullable(),
  prompted: z.string().nullable(),
  provider: z.string().nullable(),
  failure: z.string().optional().describe('Why a call to the model failed.'),
});
export type PreviewNote = z.infer<typeof previewNoteSchema>;

export const dryRunRequestSchema = draftUseSchema.extend({
  participants: z.int().min(1).max(MAX_DRY_RUN_PARTICIPANTS),
  realModels: z.boolean().default(false),
});

export const dryRunSchema = z.object({
  version: z.int(),
  participants: z.int(),
  createdAt: timeSchema,
});

export const launchRequestSchema = draftUseSchema.extend({
  wave: waveSchema,
  allowScripted: z.boolean().default(false),
});
