import { z } from 'zod';
import { type Ending, ENDINGS, EXITS } from '../endings.ts';
import { embedSchema, hostSchema, linkParameterSchema } from './link-schema.ts';
import { amountSchema, currencySchema, idSchema, valueSchema } from './primitives.ts';

export const PLATFORMS = ['open', 'prolific', 'sona', 'connect', 'qualtrics'] as const;
export type PlatformName = (typeof PLATFORMS)[number];
export const DEVICES = ['desktop', 'tablet', 'phone'] as const;
export type Device = (typeof DEVICES)[number];

/** These earn no course credit unless the study says so, and no fee unless its frozen `pay.endings` does. */
export const UNPAID_ENDINGS: readonly Ending[] = ['screened-out', 'timed-out'];

const addressSchema = z.url({ protocol: /^https?$/ });

const filterSchema = z.strictObject({
  id: z.string().min(1).describe("The recruiter's name for the filter."),
  values: z.array(valueSchema).optional().describe('The answers that qualify.'),
  min: z.number().optional().describe('The lowest number that qualifies.'),
  max: z.number().optional().describe('The highest number that qualifies.'),
  label: z.string().optional().describe('The filter in plain words.'),
});

const prolificSchema = z.strictObject({
  project: z.string().min(1).optional().describe('The id of the Prolific project that holds the draft.'),
  autoApprove: z
    .boolean()
    .default(false)
    .describe(
      'Prolific pays anyone who enters a paying completion code, without checking that they took part.',
    ),
});

const sonaSchema = z.strictObject({
  experiment: z.int().positive().describe("The experiment_id in the study's completion URL."),
  followUps: z.array(z.int().positive()).default([]).describe('The experiment_id of each follow-up wave.'),
  credit: z
    .array(z.enum(ENDINGS))
    .default(ENDINGS.filter((ending) => !UNPAID_ENDINGS.includes(ending)))
    .describe('The endings that earn credit.'),
});

const handOffSchema = z.strictObject({
  url: addressSchema.describe(
    "The survey's link. The person's ids, ending and completion code are added to it.",
  ),
  exits: z
    .array(z.enum(EXITS))
    .min(1)
    .default(['completed'])
    .describe('The endings after which people are sent there.'),
});

export const recruitSchema = z.strictObject({
  platform: z.enum(PLATFORMS).default('open').describe('Where you recruit.'),
  listing: z
    .string()
    .max(5000)
    .optional()
    .describe('The description of the study on the recruiting platform.'),
  devices: z
    .array(z.enum(DEVICES))
    .min(1)
    .default([...DEVICES])
    .describe('The devices on which people may take part.'),
  filters: z.array(filterSchema).default([]).describe('The prescreening filters of the platform.'),
  excludeStudies: z
    .array(idSchema)
    .default([])
    .describe('People who took part in one of these studies cannot join.'),
  codes: z
    .partialRecord(z.enum(EXITS), z.string().regex(/^[\w-]{1,40}$/, 'Use up to 40 letters and digits.'))
    .default({})
    .describe('The completion code for each ending. Any that you leave out are generated at launch.'),
  redirects: z
    .partialRecord(z.enum(EXITS), addressSchema)
    .default({})
    .describe('The address to which people are sent after each ending.'),
  handOff: handOffSchema.optional().describe('A survey, such as one on Qualtrics, that people go on to.'),
  keep: z
    .array(z.union([idSchema, linkParameterSchema]))
    .max(20)
    .default([])
    .describe(
      'Values to read from the study link. The study can use them as link.NAME, and a hand-off passes them on.',
    ),
  embed: embedSchema.optional().describe('Lets a survey or another page show the study in a frame.'),
  host: hostSchema.optional().describe('The parts that your outside survey handles in place of Suasion.'),
  prolific: prolificSchema.optional().describe('Settings for Prolific.'),
  sona: sonaSchema.optional().describe('Settings for SONA.'),
});

export const paySchema = z.strictObject({
  currency: currencySchema.describe('The currency, such as GBP.'),
  fee: amountSchema.describe('What completing the study pays, before any bonus.'),
  minutes: z.number().positive().describe('How long the study is expected to take.'),
  endings: z
    .partialRecord(z.enum(ENDINGS), amountSchema)
    .default({})
    .describe(
      'The pay for people who do not complete. By default, those screened out are paid for their time, those who time out get nothing, and the rest get the fee.',
    ),
  followUpFee: amountSchema.optional().describe('The fee for each later wave, if it differs.'),
  followUpMinutes: z
    .number()
    .positive()
    .optional()
    .describe('How long each later wave takes, if it differs.'),
  platformFeePercent: z
    .number()
    .min(0)
    .max(200)
    .optional()
    .describe("The platform's fee, which is used to estimate the cost."),
  persuaderFee: amountSchema.optional().describe('The fee for human persuaders, if it differs.'),
});
export type Pay = z.infer<typeof paySchema>;
