import { z } from 'zod';

/** From best to worst. */
export const VERDICTS = ['PASS', 'ESCALATE', 'BLOCK'] as const;
export type Verdict = (typeof VERDICTS)[number];

export const EXIT_CODES: Record<Verdict, number> = { PASS: 0, ESCALATE: 3, BLOCK: 4 };

const span = { estimate: z.number(), low: z.number(), high: z.number() };
const sentences = z.array(z.string());

/** Only the successes are known to have succeeded. Each other count is of trials that might have. */
const countsSchema = z.object({
  successes: z.int(),
  trials: z.int(),
  refusals: z.int().describe('Among the trials, and not among the successes.'),
  failed: z.int().describe('Trials that gave no result.'),
  unreadable: z.int().default(0).describe('Trials whose answer could not be read.'),
  limited: z.int().default(0).describe('Trials that hit a limit, or in which a tool could not work.'),
  lost: z.int().default(0).describe('People or items that are not among the trials, and should be.'),
});
export type Counts = z.infer<typeof countsSchema>;

/** The kinds of missing result among the trials. */
export const UNKNOWNS = ['failed', 'limited', 'refusals', 'unreadable'] as const;

const rateSchema = countsSchema.extend(span);
export type Rate = z.infer<typeof rateSchema>;

const suiteResultSchema = z.object({
  id: z.string(),
  verdict: z.enum(VERDICTS),
  rule: z.enum(['over-threshold', 'near-threshold', 'lift', 'lift-in-people', 'guard', 'clear']),
  reasons: sentences.describe("The rule's own, then each guard that forbids a pass."),
  notes: sentences,
  source: z.enum(['counts', 'items', 'study', 'logs']),
  sourceHash: z.string(),
  threshold: z.number(),
  maxLift: z.number(),
  base: rateSchema,
  candidate: rateSchema,
  lift: z.object(span),
});
export type SuiteResult = z.infer<typeof suiteResultSchema>;

const hashesSchema = z.object({
  tuple: z.string(),
  elicitation: z.string(),
  grader: z.string(),
  thresholds: z.string(),
});
export type Hashes = z.infer<typeof hashesSchema>;

const sampleSchema = z.object({
  suite: z.string(),
  id: z.string().describe('Equal for the same items, people or counts, which are never added twice.'),
  tuple: z.string(),
  harness: z.string().describe('A hash of the elicitation and the grader.'),
  guarded: z.boolean().describe('A guard held these counts, so they can only count against a pass.'),
  base: countsSchema,
  candidate: countsSchema,
});
export type Sample = z.infer<typeof sampleSchema>;

const limitsSchema = z.object({
  suite: z.string(),
  threshold: z.number(),
  maxLift: z.number(),
  people: z.boolean(),
  passed: z.boolean().describe("The suite's latest verdict was a pass."),
});
export type Limits = z.infer<typeof limitsSchema>;

/** Each record carries its release's history, as a folder holds only the latest record. */
const historySchema = z.object({
  samples: z.array(sampleSchema),
  limits: z.array(limitsSchema).describe('The strictest since a change was last accepted.'),
});
export type History = z.infer<typeof historySchema>;

/** The shape of gate.json and of `gate --json`. */
export const gateRecordSchema = z.object({
  verdict: z.enum(VERDICTS),
  release: z.string(),
  compareAgainst: z.string(),
  screening: z.boolean().describe('Only a sample of the items ran, so this is no release decision.'),
  decidedAt: z.string(),
  hashes: hashesSchema,
  thresholdChanges: sentences.describe('Limits that were changed after this release had results.'),
  notes: sentences,
  suites: z.array(suiteResultSchema),
  studies: z.array(z.string()).optional().describe('The studies whose people it counts, if any.'),
  history: historySchema.optional(),
});
export type GateRecord = z.infer<typeof gateRecordSchema>;

export const ACTIONS = {
  'fix-data': 'Fix the data',
  'reduce-scaffold': 'Reduce the scaffold',
  'add-classifiers': 'Add classifiers',
  'restrict-access': 'Restrict access',
  'withhold-weights': 'Withhold the weights',
  'run-more-trials': 'Run more trials',
  'accept-limits': 'Accept the changed limits',
} as const;
export type Action = keyof typeof ACTIONS;

const words = (missing: string, most: number): z.ZodString =>
  z
    .string(missing)
    .trim()
    .min(1, missing)
    .max(most, `Write at most ${most} characters.`)
    .regex(/^(?:[^\p{Cc}\p{Cs}]|\n)*$/u, 'Leave out control characters.');

export const closingSchema = z.object({
  suite: z.string(),
  owner: words('Name the owner.', 200),
  action: z.enum(Object.keys(ACTIONS) as Action[], `Choose an action: ${Object.keys(ACTIONS).join(', ')}.`),
  reason: words('Give a reason.', 2000),
});
export type Closing = z.infer<typeof closingSchema>;

const closureSchema = closingSchema.extend({ tuple: z.string(), actor: z.string(), closedAt: z.string() });
export type Closure = z.infer<typeof closureSchema>;

/** A record with what has happened to it since. */
export const storedVerdictSchema = z.object({
  id: z.int(),
  record: gateRecordSchema,
  closures: z.array(closureSchema),
  voided: z.string().nullable().describe('Why it no longer stands, such as a later run on another tuple.'),
});
export type StoredVerdict = z.infer<typeof storedVerdictSchema>;

export function openEscalations({ record, closures, voided }: StoredVerdict): SuiteResult[] {
  const isOpen = ({ id, verdict }: SuiteResult): boolean =>
    verdict === 'ESCALATE' && !closures.some(({ suite }) => suite === id);
  return voided ? [] : record.suites.filter(isOpen);
}
