// A pay call that got no answer may have paid. Its rows stay out of every other payout until Prolific shows
// the money, or a researcher cancels it after it has had time to.
import { sum } from 'd3-array';
import { and, eq } from 'drizzle-orm';
import { UserError } from '../../shared/errors.ts';
import type { Db } from '../db/connect.ts';
import { payouts, type SampledBonus } from '../db/schema/payments.ts';
import { getSubmission } from '../recruit/prolific/api.ts';
import { hasProlificToken } from '../recruit/prolific/client.ts';
import { type Synced, syncSubmissions } from '../recruit/prolific/submissions.ts';
import { liveRunsOf } from '../recruit/recruits.ts';
import type { Payment } from './bonuses.ts';
import type { Payout } from './ledger.ts';
import { findPayout, closePayout, requireReconciled } from './payouts.ts';
import type { Acting } from '../runs/audit.ts';

/** Prolific pays "in the following minutes". */
const MINUTES_TO_SHOW = 60;

/** How long it may still take until Prolific shows a bonus that was paid at this time. */
export function minutesUntilShown(paidAt: Date): number {
  return MINUTES_TO_SHOW - Math.floor((Date.now() - paidAt.getTime()) / 60_000);
}

/** A list is paid by one call, so a few of its people tell whether that call arrived. */
const SAMPLE_SIZE = 5;

/** Each bonus that Prolific shows on an enrolment's submission, in minor units. */
export async function bonusesShown({ byEnrolment }: Synced, enrolmentId: number): Promise<number[]> {
  const listed = byEnrolment.get(enrolmentId);
  const submission = listed && (await getSubmission(listed.id));
  if (!submission)
    throw new UserError(
      'unavailable',
      'Prolific does not show a submission of this study. Check PROLIFIC_TOKEN.',
    );
  return (submission.bonus_payments ?? []).map(Math.round);
}

const countOf = (bonuses: number[], amount: number): number =>
  bonuses.filter((paid) => paid === amount).length;

/**
 * Notes the bonuses that a few people of a list have before it is paid. The last person is among them, in case
 * Prolific stops part-way. It refuses if one seems to have this bonus already, as when a data folder was put
 * back from a copy. `recorded` is what the ledger says that each has had.
 */
export async function sampleBonuses(
  synced: Synced,
  payments: Payment[],
  recorded: Map<number, number>,
): Promise<SampledBonus[]> {
  const chosen = new Set([...payments.slice(0, SAMPLE_SIZE - 1), ...payments.slice(-1)]);
  return Promise.all(
    [...chosen].map(async ({ recruit: { id, run }, amount, entries }) => {
      const shown = await bonusesShown(synced, id);
      const unrecorded = sum(shown) - (recorded.get(id) ?? 0);
      const due = [amount, ...entries.map((entry) => entry.amount)];
      if (due.some((part) => shown.includes(part) && unrecorded >= part)) {
        throw new UserError(
          'conflict',
          'Prolific shows that someone has had a bonus which is still due here, so this list was not paid. ' +
            `To count what it shows as paid, run: suasion pay ${run.study.id} --reconcile. ` +
            'If that money was for something else, pay from a bonus file.',
        );
      }
      return { enrolmentId: id, amount, before: countOf(shown, amount) };
    }),
  );
}

function whoWasPaid(synced: Synced, { sample }: Payout): Promise<boolean[]> {
  return Promise.all(
    sample.map(
      async ({ enrolmentId, amount, before }) =>
        countOf(await bonusesShown(synced, enrolmentId), amount) > before,
    ),
  );
}

/** Fetches the submissions' statuses, and confirms the pay calls whose money has shown. It needs the token. */
export async function syncWithProlific(db: Db, acting: Acting): Promise<Synced> {
  const study = acting.run.study.id;
  const synced = await syncSubmissions(db, await liveRunsOf(db, study));
  const open = await db
    .select()
    .from(payouts)
    .where(and(eq(payouts.study, study), eq(payouts.status, 'unconfirmed')));
  for (const payout of open.filter(({ sample }) =>
    sample.every((one) => synced.byEnrolment.has(one.enrolmentId)),
  )) {
    if ((await whoWasPaid(synced, payout)).every(Boolean)) await closePayout(db, acting, payout, 'paid');
  }
  return synced;
}

/** Brings the ledger up to date, where there is a token to do it with. */
export async function refresh(db: Db, acting: Acting): Promise<void> {
  if (hasProlificToken()) await syncWithProlific(db, acting);
}

async function checkUnpaid(db: Db, acting: Acting, payout: Payout): Promise<void> {
  const minutes = minutesUntilShown(payout.createdAt);
  if ((await whoWasPaid(await syncWithProlific(db, acting), payout)).some(Boolean)) {
    throw new UserError(
      'conflict',
      `Prolific shows bonuses from payout ${payout.id}, so it cannot be released.`,
    );
  }
  if (minutes > 0) {
    throw new UserError(
      'too-early',
      `Prolific may still pay payout ${payout.id}. It can be released in ${minutes} min.`,
    );
  }
}

/** Closes a payout that is issued or unconfirmed. */
async function closeOpen(db: Db, acting: Acting, payout: Payout, status: 'paid' | 'released'): Promise<void> {
  const isOpen = payout.status === 'unconfirmed' || payout.status === 'issued';
  if (isOpen && (await closePayout(db, acting, payout, status))) return;
  const now = await findPayout(db, payout.study, payout.id);
  throw new UserError('conflict', `Payout ${payout.id} has been ${now.status} already.`);
}

/** Makes a payout's rows owed again: a file that nobody paid from, or a pay call that never arrived. */
export async function cancelPayout(db: Db, acting: Acting, id: number): Promise<void> {
  await requireReconciled(db, acting.run.study.id);
  const payout = await findPayout(db, acting.run.study.id, id);
  if (payout.status === 'unconfirmed') await checkUnpaid(db, acting, payout);
  await closeOpen(db, acting, payout, 'released');
}

/** For a file that has been paid from, or a pay call that the researcher has settled with Prolific's support. */
export async function markPaid(db: Db, acting: Acting, id: number): Promise<void> {
  await closeOpen(db, acting, await findPayout(db, acting.run.study.id, id), 'paid');
}
