// A backup knows nothing of what was paid after it was made. So a restored study pays nobody until those
// payments have been found, on Prolific and in the researcher's files, and entered in the ledger.
import { basename } from 'node:path';
import { rollup, sum } from 'd3-array';
import { eq, sql } from 'drizzle-orm';
import pLimit from 'p-limit';
import { UserError } from '../../shared/errors.ts';
import { toMinorUnits } from '../../shared/money.ts';
import { type PaidFile, type Reconciliation, sumMoney } from '../../shared/pay.ts';
import type { Db } from '../db/connect.ts';
import { restores, unrecordedPayments } from '../db/schema/payments.ts';
import { hasProlificToken } from '../recruit/prolific/client.ts';
import { liveRunsOf, type Recruit } from '../recruit/recruits.ts';
import { type Acting, audit } from '../runs/audit.ts';
import { digest } from '../secrets.ts';
import { parseTable } from '../tables/read.ts';
import { prolificCurrencyOf, recordedBonuses } from './bonuses.ts';
import { bonusesShown, minutesUntilShown, syncWithProlific } from './confirm.ts';
import { type Gift, type Ledger, loadLedger } from './ledger.ts';
import { claim, lockPay } from './payouts.ts';

/** The `source` of what Prolific shows. Any other source is a file's name. */
const PROLIFIC = 'prolific';

const LOOK_UPS_AT_ONCE = 5;

/** `recruit` is undefined for someone who joined after the backup. */
interface Found {
  recruit: Recruit | undefined;
  source: string;
  currency: string;
  amount: number;
}

interface Findings {
  payments: Found[];
  charityFiles: { file: PaidFile; gifts: Gift[] }[];
  plan: Reconciliation;
}

/** Everyone is looked up, as each could have been in a different payout. */
async function findOnProlific(db: Db, acting: Acting): Promise<Map<number, Found>> {
  if (!hasProlificToken()) return new Map();
  const synced = await syncWithProlific(db, acting);
  const ledger = await loadLedger(db, await liveRunsOf(db, acting.run.study.id));
  const recorded = recordedBonuses(ledger);
  const listed = ledger.recruits.filter(({ id }) => synced.byEnrolment.has(id));
  async function lookUp(recruit: Recruit): Promise<[number, Found]> {
    const shown = sum(await bonusesShown(synced, recruit.id));
    const amount = Math.max(0, shown - (recorded.get(recruit.id) ?? 0));
    return [recruit.id, { recruit, source: PROLIFIC, currency: prolificCurrencyOf(recruit), amount }];
  }
  const limit = pLimit(LOOK_UPS_AT_ONCE);
  return new Map(await Promise.all(listed.map((recruit) => limit(lookUp, recruit))));
}

/** The rows of a file that Suasion wrote, each with its total in major units. */
function rowsOf<Column extends string>(
  { name, text }: PaidFile,
  columns: Column[],
): (Record<Column, string> & { total: number })[] {
  const table = parseTable(text, name, { required: [...columns, 'total'], unescape: true });
  const totals = table.numbers('total');
  return table.records(columns).map((row, index) => {
    const total = totals[index];
    if (typeof total !== 'number' || total < 0) throw table.refusal(index, 'total', 'is not a sum of money.');
    return { ...row, total };
  });
}

function findInPaymentsFile(file: PaidFile, { recruits }: Ledger): Found[] {
  const named = new Map(recruits.map((recruit) => [`${recruit.run.id} ${recruit.pseudonym}`, recruit]));
  return rowsOf(file, ['participant', 'run', 'currency']).map(({ participant, run, currency, total }) => ({
    recruit: named.get(`${run} ${participant}`),
    source: file.name,
    currency,
    amount: toMinorUnits(total, currency),
  }));
}

/** A bonus file has no header. Its name gives the Prolific study, which tells one person's waves apart. */
function findInBonusFile({ name, text }: PaidFile, { recruits }: Ledger): Found[] {
  const isNamed = ({ details }: Recruit): boolean => name.includes(`-for-${details.STUDY_ID}`);
  const onProlific = recruits.filter(({ platform }) => platform === 'prolific');
  const preferred = [...onProlific, ...onProlific.filter(isNamed)];
  const byId = new Map(preferred.map((recruit) => [recruit.externalId, recruit]));
  return rowsOf({ name, text: `id,total\n${text}` }, ['id']).map(({ id, total }) => {
    const recruit = byId.get(id);
    const currency = recruit ? prolificCurrencyOf(recruit) : 'GBP';
    return { recruit, source: name, currency, amount: toMinorUnits(total, currency) };
  });
}

/** A charities file held each charity's oldest gifts that were in no payout, up to its total. */
function findInCharitiesFile(file: PaidFile, unpaid: Set<Gift>): Gift[] {
  const covered: Gift[] = [];
  for (const { charity, currency, total } of rowsOf(file, ['charity', 'currency'])) {
    let left = toMinorUnits(total, currency);
    for (const gift of unpaid) {
      if (gift.charity !== charity || gift.currency !== currency || gift.amount > left) continue;
      left -= gift.amount;
      covered.push(gift);
      unpaid.delete(gift);
    }
  }
  return covered;
}

/** The payout's number and the kind of file, from the name that `pay --out` gave it. */
function readName(name: string, study: string): { payout: number; kind: string } {
  const [, prefix, payout, kind] = /^(.*)-(\d+)-(bonuses|payments|charities)\b/.exec(name) ?? [];
  if (prefix === study) return { payout: Number(payout), kind: kind! };
  throw new UserError(
    'invalid',
    `${name} is not named as a file of ${study}. Give it back its name, such as ${study}-3-payments.csv.`,
  );
}

function isRecorded({ name, text }: PaidFile, study: string, { payouts }: Ledger): boolean {
  const { payout, kind } = readName(name, study);
  return payouts.some(
    (one) =>
      one.status !== 'released' &&
      ((one.id === payout && one.kind === kind) || one.copies.some(({ hash }) => hash === digest(text))),
  );
}

/**
 * Someone who seems unpaid may have had a bonus up to the moment of the restore. Only Prolific can tell, and it
 * shows a bonus late. A backup holds no token, so a study that had one must be given it again.
 */
async function requireProlificKnows(db: Db, study: string, ledger: Ledger, found: Found[]): Promise<void> {
  const due = ledger.entries.filter(({ state }) => state === 'bonus-due');
  const [dueTo, paidTo] = [due, found].map((sums: Pick<Found, 'recruit' | 'amount'>[]) =>
    rollup(
      sums,
      (own) => sum(own, ({ amount }) => amount),
      ({ recruit }) => recruit?.id,
    ),
  );
  const seemsUnpaid = ({ id, platform, ending }: Recruit): boolean =>
    platform === 'prolific' && (ending === null || (dueTo!.get(id) ?? 0) > (paidTo!.get(id) ?? 0));
  const [restore] = await db.select().from(restores).where(eq(restores.study, study));
  if (!restore || !ledger.recruits.some(seemsUnpaid)) return;
  if (!hasProlificToken()) {
    // Only the API gives a submission's reward.
    if (!ledger.recruits.some(({ submission }) => submission?.reward)) return;
    throw new UserError(
      'conflict',
      `${study} may have paid bonuses through Prolific since the backup. Set PROLIFIC_TOKEN, or enter it on the Keys page, so that they can be found.`,
    );
  }
  const minutes = minutesUntilShown(restore.restoredAt);
  if (minutes <= 0) return;
  throw new UserError(
    'too-early',
    `Prolific may not show the bonuses that were paid just before the restore yet. ${study} can be reconciled in ${minutes} min.`,
  );
}

async function find(db: Db, acting: Acting, given: PaidFile[]): Promise<Findings> {
  const study = acting.run.study.id;
  const onProlific = await findOnProlific(db, acting);
  const ledger = await loadLedger(db, await liveRunsOf(db, study));
  const files = [...new Map(given.map(({ name, text }) => [basename(name), text]))]
    .map(([name, text]) => ({ name, text }))
    .filter((file) => !isRecorded(file, study, ledger));
  const ofKind = (kind: string): PaidFile[] =>
    files.filter(({ name }) => readName(name, study).kind === kind);

  const payments = [
    ...onProlific.values(),
    ...ofKind('payments').flatMap((file) => findInPaymentsFile(file, ledger)),
    // What Prolific itself shows is not counted a second time from the file that paid it.
    ...ofKind('bonuses')
      .flatMap((file) => findInBonusFile(file, ledger))
      .filter(({ recruit }) => !(recruit && onProlific.get(recruit.id)?.amount)),
  ].filter(({ amount }) => amount > 0);
  await requireProlificKnows(db, study, ledger, payments);
  const unpaid = new Set(ledger.gifts.filter(({ payoutId }) => payoutId === null));
  const charityFiles = ofKind('charities').map((file) => ({
    file,
    gifts: findInCharitiesFile(file, unpaid),
  }));

  const known = payments.filter(({ recruit }) => recruit);
  const facts = {
    people: new Set(known.map(({ recruit }) => recruit!.personId)).size,
    total: sumMoney(known),
    charities: sumMoney(charityFiles.flatMap(({ gifts }) => gifts)),
    unknown: payments.length - known.length,
    unchecked: ledger.recruits.filter(
      ({ id, platform, externalId, submission }) =>
        platform === 'prolific' && externalId && submission?.status !== 'MISSING' && !onProlific.has(id),
    ).length,
    files: files.map(({ name }) => name),
  };
  return { payments: known, charityFiles, plan: { ...facts, fingerprint: digest(JSON.stringify(facts)) } };
}

export async function planReconciliation(db: Db, acting: Acting, files: PaidFile[]): Promise<Reconciliation> {
  return (await find(db, acting, files)).plan;
}

/** Enters the payments that the ledger lacks, unless `approve` throws. Doing it again adds none of them twice. */
export async function reconcile(
  db: Db,
  acting: Acting,
  files: PaidFile[],
  approve: (plan: Reconciliation) => Promise<void> | void,
): Promise<Reconciliation> {
  const { run, actor } = acting;
  const { payments, charityFiles, plan } = await find(db, acting, files);
  await approve(plan);
  await db.transaction(async (tx) => {
    await lockPay(tx, run.study.id);
    await tx.delete(restores).where(eq(restores.study, run.study.id));
    // A new file must not take the number, and so the name, of one that the researcher has.
    const highest = Math.max(0, ...plan.files.map((name) => readName(name, run.study.id).payout));
    await tx.execute(sql`
      select setval(numbers, greatest(nextval(numbers), ${highest})) from pg_get_serial_sequence('payouts', 'id') numbers
      where ${highest}::bigint > 0`);
    for (const { recruit, source, currency, amount } of payments) {
      const { enrolmentId, source: sourceColumn, currency: currencyColumn } = unrecordedPayments;
      await tx
        .insert(unrecordedPayments)
        .values({ enrolmentId: recruit!.id, source, currency, amount })
        .onConflictDoUpdate({ target: [enrolmentId, sourceColumn, currencyColumn], set: { amount } });
    }
    for (const { file, gifts } of charityFiles.filter((one) => one.gifts.length > 0)) {
      const copies = [{ path: file.name, hash: digest(file.text) }];
      await claim(tx, acting, { kind: 'charities', status: 'paid', handedOut: true, copies }, [], gifts);
    }
    const details = { people: plan.people, files: plan.files.length, unchecked: plan.unchecked };
    await audit(tx, { actor, action: 'reconcile', runId: run.id, details });
  });
  return plan;
}
