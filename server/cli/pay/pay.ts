import { UserError } from '../../../shared/errors.ts';
import { formatPeople } from '../../../shared/format.ts';
import { describeQuote, describeReconciliation, type FileKind, formatSum } from '../../../shared/pay.ts';
import type { Db } from '../../db/connect.ts';
import { areBonusesHidden, revealBonuses } from '../../pay/blinding.ts';
import { payByApi } from '../../pay/by-api.ts';
import { cancelPayout, markPaid, refresh } from '../../pay/confirm.ts';
import { writePaymentFiles } from '../../pay/copies.ts';
import { requireReconciled } from '../../pay/payouts.ts';
import { reconcile } from '../../pay/reconcile.ts';
import { summarisePay } from '../../pay/summary.ts';
import { ProlificError } from '../../recruit/prolific/client.ts';
import { importSubmissions } from '../../recruit/prolific/submissions.ts';
import { liveRunsOf } from '../../recruit/recruits.ts';
import type { Acting } from '../../runs/audit.ts';
import { MAX_TABLE_MEGABYTES, readTableText } from '../../tables/read.ts';
import { actOn } from '../acting.ts';
import { atTerminal, confirm } from '../confirm.ts';
import { heldText, payText } from './pay-text.ts';

export interface PayOptions {
  data: string;
  out?: string;
  only?: FileKind;
  withHeld?: boolean;
  again?: number;
  api?: boolean;
  release?: number;
  markPaid?: number;
  /** The files that were paid from, or true for none. */
  reconcile?: string[] | true;
  submissions?: string;
  unblind?: boolean;
  yes?: boolean;
  json?: boolean;
}

async function writeFiles(db: Db, acting: Acting, folder: string, options: PayOptions): Promise<void> {
  const study = acting.run.study.id;
  const { payouts, paths, problems } = await writePaymentFiles(db, acting, folder, options);
  for (const path of paths) console.log(path);
  if (problems.length > 0) throw new UserError('conflict', problems.join('\n'));
  if (options.again)
    return console.error('This is a copy. Pay from only one of the two files, or people will be paid twice.');
  if (payouts.length === 0) console.error('Nothing is due, so no file was written.');
  else {
    console.error(
      "These sums will not come up again. The files contain recruiters' ids, so keep them private.",
    );
    console.error('Once you have paid from a file, say so:');
    for (const payout of payouts) console.error(`  suasion pay ${study} --mark-paid ${payout}`);
  }
  for (const line of heldText(await summarisePay(db, study))) console.error(line);
}

async function payNow(db: Db, acting: Acting, { yes }: PayOptions): Promise<void> {
  const paid = await payByApi(db, acting, (quote) =>
    confirm(describeQuote(quote), 'Pay now? It cannot be undone.', yes),
  );
  console.log(
    paid.people > 0
      ? `Prolific is paying ${formatSum(paid.bonuses)} to ${formatPeople(paid.people)}.`
      : 'No bonus is due on Prolific.',
  );
}

async function reconcileWith(db: Db, acting: Acting, paths: string[], { yes }: PayOptions): Promise<void> {
  const files = await Promise.all(
    paths.map(async (name) => ({ name, text: await readTableText(name, MAX_TABLE_MEGABYTES) })),
  );
  await reconcile(db, acting, files, (plan) =>
    confirm(describeReconciliation(plan).join('\n'), 'Is that everything that was paid?', yes),
  );
}

async function show(db: Db, acting: Acting, { json }: PayOptions): Promise<void> {
  await refresh(db, acting).catch((error: unknown) => {
    if (!(error instanceof ProlificError)) throw error;
    console.error(`${error.message} These figures use the statuses that it last reported.`);
  });
  const summary = await summarisePay(db, acting.run.study.id, {
    hidden: await areBonusesHidden(db, acting.run),
  });
  console.log(json ? JSON.stringify(summary, null, 2) : payText(summary));
}

/** A script is told, and a person is asked. */
async function unblind(db: Db, acting: Acting, options: PayOptions): Promise<void> {
  if (!(await areBonusesHidden(db, acting.run))) return;
  await confirm(
    `Bonuses and gifts show what people chose, and ${acting.run.study.id} is still recruiting. ` +
      'Seeing them unblinds it, which is logged and stated in the report.',
    'Go on?',
    options.yes || options.unblind || !atTerminal(),
  );
  await revealBonuses(db, acting);
}

export async function pay(study: string, options: PayOptions): Promise<void> {
  const { out, api, again, only, withHeld, submissions, reconcile: paidFiles } = options;
  if (out === undefined && (again ?? only ?? withHeld))
    throw new UserError('invalid', 'Say where to write with --out DIR.');
  await actOn(study, options, async (db, acting) => {
    const { id } = acting.run.study;
    if (submissions !== undefined) {
      const count = await importSubmissions(db, await liveRunsOf(db, id), submissions);
      console.error(`${submissions} gave the status of ${formatPeople(count)}.`);
    }
    const pays = out !== undefined || api;
    if (pays) await requireReconciled(db, id);
    if (pays || options.json || options.unblind) await unblind(db, acting, options);

    if (out !== undefined) return writeFiles(db, acting, out, options);
    if (api) return payNow(db, acting, options);
    if (paidFiles) await reconcileWith(db, acting, paidFiles === true ? [] : paidFiles, options);
    if (options.release) {
      const facts = `Everyone in payout ${options.release} will be owed again. Anyone who was paid from it would be paid twice.`;
      await confirm(facts, 'Release it?', options.yes);
      await cancelPayout(db, acting, options.release);
    }
    if (options.markPaid) await markPaid(db, acting, options.markPaid);
    return show(db, acting, options);
  });
}
