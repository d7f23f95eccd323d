import { z } from 'zod';
import { mediaListSchema } from '../media/schema.ts';
import { modelSettingsSchema } from '../model.ts';
import { entrySchema } from '../steps/block.ts';
import { armSchema, factorSchema } from './arms.ts';
import { conditionSchema } from './conditions/schema.ts';
import { judgedScoreSchema } from './analysis/judged.ts';
import { assignSchema, mergedColumnSchema } from './link-schema.ts';
import { analysisPlanSchema, outcomeSchema } from './analysis/outcomes.ts';
import { personaSchema } from './personas.ts';
import { idSchema, textSchema } from './primitives.ts';
import { paySchema, recruitSchema } from './recruit.ts';

const limitsSchema = z.strictObject({
  idleMinutes: z
    .number()
    .positive()
    .max(10_080)
    .default(30)
    .describe('Someone who does nothing for this long times out, which frees their place.'),
  replacements: z
    .int()
    .min(0)
    .optional()
    .describe('How many people who drop out are replaced. The default is half the places, and at least 10.'),
  tokens: z
    .int()
    .positive()
    .optional()
    .describe('Nobody new is admitted once the models have used this many tokens.'),
  spendUsd: z
    .number()
    .positive()
    .optional()
    .describe('Nobody new is admitted once the models have cost this much. Each model needs a `price`.'),
  messageLength: z.int().min(1).max(10_000).default(2000).describe('The most characters in a chat message.'),
  messagesPerMinute: z
    .int()
    .min(1)
    .max(100_000)
    .default(20)
    .describe('How fast one person may send messages in a chat.'),
  speedingSeconds: z
    .number()
    .positive()
    .optional()
    .describe(
      'Someone who finishes faster is flagged. The default is a fifth of `pay.minutes`, except in arms that skip the chat.',
    ),
});

const stratifySchema = z.strictObject({
  from: z.string().describe('An answer given before people are assigned to arms, such as before.attitude.'),
  cuts: z
    .array(z.number())
    .max(20)
    .default([])
    .describe('For a number, the values at which a new stratum begins.'),
});

const quotaSchema = z.strictObject({
  id: idSchema,
  where: conditionSchema.describe(
    'Who counts towards the quota, by answers given before people are assigned to arms.',
  ),
  places: z.int().min(0).max(1_000_000).describe('How many such people to take. Any more are screened out.'),
});
export type Quota = z.infer<typeof quotaSchema>;

const waveSchema = z.strictObject({
  wave: z.int().min(2).max(20).describe('The number of a follow-up wave.'),
  needs: z
    .int()
    .min(1)
    .optional()
    .describe('The earlier wave that a person must have completed. The default is the one before.'),
  afterDays: z.number().min(0).max(3650).default(0).describe('How many days must have passed since then.'),
});

export const studySchema = z.strictObject({
  id: idSchema,
  name: textSchema.optional().describe('What researchers call the study. Participants never see it.'),
  about: textSchema.optional().describe('A note for researchers, shown in the report.'),
  title: textSchema
    .default('Research study')
    .describe('The name that participants see. It should not give away your hypothesis.'),
  contact: textSchema.optional().describe('How to reach the researchers, for use as {{study.contact}}.'),
  language: z
    .string()
    .regex(
      /^[a-z]{2,3}(-[A-Z][a-z]{3})?(-([A-Z]{2}|\d{3}))?$/,
      'Use a language tag, such as en, de or pt-BR.',
    )
    .default('en')
    .describe('The language of buttons and notices, such as en, de or es.'),
  interface: z
    .record(z.string(), textSchema)
    .default({})
    .describe('Your own wording for buttons and notices.'),
  arms: z.array(armSchema).max(200).default([]).describe('The experimental conditions.'),
  factors: z
    .array(factorSchema)
    .max(5)
    .default([])
    .describe('Each combination of their levels becomes another arm.'),
  perArm: z.int().min(1).max(1_000_000).default(100).describe('The sample size of each arm.'),
  persuaders: z
    .int()
    .min(1)
    .max(10_000)
    .default(10)
    .describe('How many human persuaders to recruit, if the study uses them.'),
  stratify: stratifySchema
    .optional()
    .describe('Stratified randomisation, which balances the arms on an earlier answer.'),
  assign: assignSchema
    .optional()
    .describe('Takes the arm from the study link, when an outside survey does the randomising.'),
  quotas: z
    .array(quotaSchema)
    .max(100)
    .optional()
    .describe('Limits on how many people of one kind take part.'),
  personas: z.record(idSchema, personaSchema).default({}).describe('The chat partners, each under its id.'),
  minReplySeconds: z
    .number()
    .min(0)
    .max(60)
    .optional()
    .describe(
      'Delays faster replies, so that speed does not differ between arms. The default is 5 if a model is compared with another model or a script, and otherwise 0.',
    ),
  screening: modelSettingsSchema
    .extend({ instructions: textSchema.describe('What a reply must not do.') })
    .optional()
    .describe('A model that checks each reply before it is shown.'),
  steps: z.array(entrySchema).min(1).max(200).describe('The pages, in order.'),
  waves: z.array(waveSchema).max(19).optional().describe('Who may enter each follow-up wave, and when.'),
  merge: z
    .array(mergedColumnSchema)
    .max(200)
    .optional()
    .describe(
      'Columns from an outside survey or from Prolific that the analysis uses. You give the files when you export.',
    ),
  judged: z
    .array(judgedScoreSchema)
    .max(100)
    .optional()
    .describe("The judge's scores that the analysis uses. Each person gets the mean of their scores."),
  outcomes: z.array(outcomeSchema).max(200).default([]).describe('The dependent variables.'),
  analysis: analysisPlanSchema.prefault({}).describe('The analysis plan, which is frozen at launch.'),
  recruit: recruitSchema.prefault({}).describe('Where participants come from, and where they go afterwards.'),
  pay: paySchema.optional().describe('What participants are paid.'),
  limits: limitsSchema.prefault({}).describe('Limits on time, cost and messages.'),
  media: mediaListSchema.optional(),
});

export type Study = z.infer<typeof studySchema>;
/** A study as it is written, before defaults. */
export type StudyFile = z.input<typeof studySchema>;
