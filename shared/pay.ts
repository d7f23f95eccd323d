// What the command line and the console show about pay. Amounts are minor units, and no type here holds a
// recruiter's id.
import { z } from 'zod';
import { formatPeople } from './format.ts';
import { formatMoney } from './money.ts';

const moneySchema = z.record(z.string(), z.int()).describe('Minor units, by currency.');
export type Money = z.infer<typeof moneySchema>;

export function sumMoney(amounts: readonly { currency: string; amount: number }[]): Money {
  const sum: Money = {};
  for (const { currency, amount } of amounts) sum[currency] = (sum[currency] ?? 0) + amount;
  return sum;
}

export function formatSum(money: Money): string {
  const parts = Object.entries(money).map(([currency, amount]) => formatMoney(amount, currency));
  return parts.join(' + ') || 'nothing';
}

/** Where each part of a person's pay stands. */
export const PAY_STATES = {
  'bonus-due': 'To pay as a bonus on Prolific',
  'file-due': 'To pay from a payments file',
  'awaits-approval': "Prolific's reward, once approved",
  'awaits-return': 'Part of the fee, once the submission is returned',
  'no-submission': 'Held: Prolific lists no such submission',
  'part-paid': 'Held: Prolific paid a part itself',
  'other-currency': "Held: not in the Prolific study's currency",
  'shared-browser': 'Held: several unconfirmed ids came from one browser',
  anonymous: 'Held: there is no id to pay',
  'no-id': 'Held: the id has been removed',
  unconfirmed: 'Sent to Prolific, with no answer yet',
  rewarded: "Covered by the recruiter's own reward",
  issued: 'Issued in a file, and not marked as paid',
  paid: 'Paid',
  reconciled: 'Paid outside the recorded payouts',
} as const;
export type PayState = keyof typeof PAY_STATES;

/** What has reached its person. A file that was issued may never have been paid from. */
export const SETTLED: readonly PayState[] = ['rewarded', 'paid', 'reconciled'];

/** What no file or call pays until a researcher has looked at it. */
export const HELD: readonly PayState[] = [
  'no-submission',
  'part-paid',
  'other-currency',
  'shared-browser',
  'anonymous',
];

export const FILE_KINDS = ['bonuses', 'payments', 'charities'] as const;
export type FileKind = (typeof FILE_KINDS)[number];
export type PayoutKind = FileKind | 'api';

export const PAYOUT_KINDS: Record<PayoutKind, string> = {
  bonuses: 'Prolific bonus file',
  payments: 'Payments file',
  charities: 'Charities file',
  api: 'Prolific bonuses by API',
};

const payoutSchema = z.object({
  id: z.int(),
  kind: z.enum([...FILE_KINDS, 'api']),
  status: z
    .enum(['issued', 'unconfirmed', 'paid', 'released'])
    .describe('An unconfirmed call may or may not have paid. The rows of a released payout are owed again.'),
  handedOut: z.boolean().describe('Whether anyone has had its file.'),
  createdAt: z.iso.datetime(),
  total: moneySchema,
});
export type PayoutSummary = z.infer<typeof payoutSchema>;
export type PayoutStatus = PayoutSummary['status'];

export const paySummarySchema = z.object({
  study: z.string(),
  runs: z.array(z.string()),
  hidden: z.boolean().describe('Bonuses and gifts are left out of every sum, as the study is blinded.'),
  restoredFrom: z.iso
    .datetime()
    .nullable()
    .describe('When the restored backup was made. Nothing is paid or issued until the study is reconciled.'),
  underWay: z.int(),
  people: z.array(
    z.object({
      standing: z.enum(Object.keys(PAY_STATES) as PayState[]),
      people: z.int(),
      total: moneySchema,
    }),
  ),
  charities: z.array(
    z.object({ charity: z.string(), name: z.string(), owed: moneySchema, issued: moneySchema }),
  ),
  payouts: z.array(payoutSchema),
});
export type PaySummary = z.infer<typeof paySummarySchema>;

export const quoteSchema = z.object({
  people: z.int(),
  bonuses: moneySchema,
  total: moneySchema.describe("With Prolific's fees and VAT."),
  fingerprint: z.string().describe('Confirming with this pays exactly what was quoted, or nothing.'),
});
export type Quote = z.infer<typeof quoteSchema>;

export const approvalPlanSchema = z.object({
  people: z.int(),
  total: moneySchema,
  unearned: z
    .int()
    .describe('Submissions that await review, but have no right to the reward by the records here.'),
  fingerprint: z.string(),
});
export type ApprovalPlan = z.infer<typeof approvalPlanSchema>;

export const paidFileSchema = z.object({ name: z.string().max(1000), text: z.string() });
export type PaidFile = z.infer<typeof paidFileSchema>;

export const reconciliationSchema = z.object({
  people: z.int().describe('How many have had a payment that is in no payout.'),
  total: moneySchema,
  charities: moneySchema,
  unknown: z.int().describe('Rows of the files that name someone whom the database does not hold.'),
  unchecked: z.int().describe('People from Prolific whom it could not be asked about.'),
  files: z.array(z.string()).describe('The files that were counted. Those of recorded payouts are not.'),
  fingerprint: z.string(),
});
export type Reconciliation = z.infer<typeof reconciliationSchema>;

export const releaseFeeSchema = z
  .object({ currency: z.string(), fee: z.int(), wholeFee: z.int() })
  .nullable()
  .describe('What someone is paid if a researcher ends their study. Null where the study pays no fee.');
export type ReleaseFee = z.infer<typeof releaseFeeSchema>;

export const listingSchema = z.object({
  id: z.string().describe("Prolific's id of the study."),
  runId: z.string().describe('The run whose places it follows.'),
  status: z.string(),
  problem: z.string().nullable(),
});
export type ListingSummary = z.infer<typeof listingSchema>;

export function describeQuote({ people, bonuses, total }: Quote): string {
  return `${formatSum(bonuses)} in bonuses to ${formatPeople(people)}. With Prolific's fees and VAT, that costs ${formatSum(total)}.`;
}

export function describeUnearned({ unearned }: ApprovalPlan): string {
  return `Left for you to review on Prolific: ${formatPeople(unearned)} who did not earn the whole fee here.`;
}

export function describeReconciliation(plan: Reconciliation): string[] {
  const { people, total, charities, unknown, unchecked, files } = plan;
  return [
    people > 0
      ? `Found ${formatSum(total)} paid to ${formatPeople(people)} outside the payouts that are recorded here.`
      : 'Found no payment to a person outside the payouts that are recorded here.',
    Object.keys(charities).length > 0 && `Found ${formatSum(charities)} paid to charities.`,
    files.length > 0 ? `Counted ${files.join(', ')}.` : 'No file was counted.',
    unknown > 0 && `The files also name ${formatPeople(unknown)} whom this database does not hold.`,
    unchecked > 0 &&
      `Prolific could not be asked about ${formatPeople(unchecked)}. Set PROLIFIC_TOKEN, or give their bonus files.`,
    'Anything else that was paid since the backup will be paid again.',
  ].filter((line) => line !== false);
}

export function describeEarlyEnd(terms: ReleaseFee): string {
  if (!terms) return 'The study pays no fee. They are owed any bonus that lay ahead.';
  const [fee, wholeFee] = [terms.fee, terms.wholeFee].map((sum) => formatMoney(sum, terms.currency));
  const part =
    fee === wholeFee ? `the whole fee of ${fee}` : `${fee} of the ${wholeFee} fee, as the study sets it`;
  return `They are owed ${part}, and any bonus that lay ahead.`;
}
