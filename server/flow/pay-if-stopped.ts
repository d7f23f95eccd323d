import type { Ending } from '../../shared/endings.ts';
import { sumMoney } from '../../shared/pay.ts';
import type { PayIfStopped } from '../../shared/protocol.ts';
import { feeOwed } from '../../shared/study/fees.ts';
import type { Db } from '../db/connect.ts';
import type { Enrolment } from '../db/schema/enrolments.ts';
import type { Debt } from '../pay/earnings.ts';
import type { Run } from '../runs/run.ts';
import { debtsOf, fairEnding } from './end.ts';

/** What stopping now would pay. A bonus that lies ahead is not priced, as a later step may be a surprise. */
export async function payIfStopped(db: Db, run: Run, enrolment: Enrolment): Promise<PayIfStopped> {
  const ending = await fairEnding(db, enrolment, 'withdrew');
  const bonusesAt = async (end: Ending): Promise<Debt[]> =>
    (await debtsOf(db, run, [enrolment], end)).flat().filter(({ charity, amount }) => !charity && amount > 0);
  const bonuses = await bonusesAt(ending);
  const losesBonus = (await bonusesAt('released')).length > bonuses.length;
  const { pay } = run.study;
  if (!pay) return { kept: sumMoney(bonuses), lostFee: null, losesBonus };

  const { currency } = pay;
  const feeAt = (end: Ending): number => feeOwed(pay, run.wave, enrolment.role, end);
  const lost = feeAt('completed') - feeAt(ending);
  return {
    kept: sumMoney([{ currency, amount: feeAt(ending) }, ...bonuses]),
    lostFee: lost > 0 ? { currency, amount: lost } : null,
    losesBonus,
  };
}
