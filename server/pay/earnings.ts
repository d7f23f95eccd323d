import { rollups, sum } from 'd3-array';
import type { Ending } from '../../shared/endings.ts';
import { feeOwed } from '../../shared/study/fees.ts';
import type { Queryable } from '../db/connect.ts';
import type { Enrolment } from '../db/schema/enrolments.ts';
import { earnings, gifts } from '../db/schema/ledgers.ts';
import type { Run } from '../runs/run.ts';

/** Minor units, owed to the person or, where one is named, to a charity. */
export interface Debt {
  currency: string;
  amount: number;
  charity?: string;
}

/** One row for the bonuses in each currency, and one for the fee. */
function earningsOf(
  run: Run,
  { id: enrolmentId, role }: Enrolment,
  ending: Ending,
  debts: Debt[],
): (typeof earnings.$inferInsert)[] {
  const bonuses = rollups(
    debts.filter(({ amount, charity }) => amount > 0 && !charity),
    (inCurrency) => sum(inCurrency, ({ amount }) => amount),
    ({ currency }) => currency,
  ).map(([currency, amount]) => ({ enrolmentId, kind: 'bonus' as const, currency, amount }));
  const { pay } = run.study;
  const fee = pay ? feeOwed(pay, run.wave, role, ending) : 0;
  return pay && fee > 0
    ? [...bonuses, { enrolmentId, kind: 'fee', currency: pay.currency, amount: fee }]
    : bonuses;
}

/** Writes what an ending pays, once, in the transaction that ends the enrolments. `debts` has a list for each. */
export async function writeEarnings(
  tx: Queryable,
  run: Run,
  leavers: Enrolment[],
  ending: Ending,
  debts: Debt[][],
): Promise<void> {
  const given = leavers.flatMap(({ id: enrolmentId }, index) =>
    debts[index]!.flatMap(({ charity, currency, amount }) =>
      charity && amount > 0 ? [{ runId: run.id, enrolmentId, charity, currency, amount }] : [],
    ),
  );
  if (given.length > 0) await tx.insert(gifts).values(given);
  const owed = leavers.flatMap((enrolment, index) => earningsOf(run, enrolment, ending, debts[index]!));
  if (owed.length > 0) await tx.insert(earnings).values(owed);
}
