import { type Ending, ENDINGS, type Exit } from '../endings.ts';
import { toMinorUnits } from '../money.ts';
import type { ReleaseFee } from '../pay.ts';
import type { Role } from '../steps/kind.ts';
import { type Pay, UNPAID_ENDINGS } from './recruit.ts';
import type { Study } from './study.ts';

/** What an ending pays before any bonus, in minor units. */
export function feeOwed(pay: Pay, wave: number, role: Role, ending: Ending): number {
  const full = (role === 'persuader' ? pay.persuaderFee : wave > 1 ? pay.followUpFee : undefined) ?? pay.fee;
  const part =
    ending === 'completed' ? full : (pay.endings[ending] ?? (UNPAID_ENDINGS.includes(ending) ? 0 : full));
  return toMinorUnits(Math.min(full, part), pay.currency);
}

export function minutesOf(pay: Pay, wave: number): number {
  return wave > 1 ? (pay.followUpMinutes ?? pay.minutes) : pay.minutes;
}

export function feeOnRelease(
  { study: { pay }, wave }: { study: Study; wave: number },
  role: Role,
): ReleaseFee {
  if (!pay) return null;
  return {
    currency: pay.currency,
    fee: feeOwed(pay, wave, role, 'released'),
    wholeFee: feeOwed(pay, wave, role, 'completed'),
  };
}

/** A recruiter's own reward is all or nothing, so it suits only the exits that pay the whole fee. */
export function paysInFull(
  { study: { pay }, wave }: { study: Study; wave: number },
  role: Role,
  exit: Exit,
): boolean {
  const ending = ENDINGS.find((known) => known === exit);
  if (!ending) return false;
  if (!pay) return !UNPAID_ENDINGS.includes(ending);
  return feeOwed(pay, wave, role, ending) === feeOwed(pay, wave, role, 'completed');
}
