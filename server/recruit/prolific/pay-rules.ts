import { BLAMELESS_ENDINGS, type Ending } from '../../../shared/endings.ts';
import { formatMoney } from '../../../shared/money.ts';
import type { Role } from '../../../shared/steps/kind.ts';
import { feeOwed, minutesOf } from '../../../shared/study/fees.ts';
import { outlineOf } from '../../../shared/study/outline.ts';
import { screenOutsOf } from '../../../shared/study/screen-outs.ts';
import type { Study } from '../../../shared/study/study.ts';

/** The least that Prolific allows for an hour, in minor units. Paying less can freeze the account. */
const HOURLY_MINIMUM: Record<string, number> = { GBP: 600, USD: 800 };

/** Each way in which a wave, or one that follows it, would pay less than Prolific's rules ask. */
export function breachesOfPayRules(study: Study, fromWave: number): string[] {
  const { pay } = study;
  if (!pay) return ["Prolific pays everyone. Give the study `pay`, with the fee that is Prolific's reward."];
  const hourly = HOURLY_MINIMUM[pay.currency] ?? 0;
  const money = (amount: number): string => formatMoney(amount, pay.currency);
  const leastFor = (minutes: number): number => Math.ceil((hourly * minutes) / 60);
  const paid = (wave: number, role: Role, ending: Ending): number => feeOwed(pay, wave, role, ending);
  const rule = `Prolific asks for at least ${money(hourly)} an hour`;

  const fees = outlineOf(study)
    .filter(({ wave }) => wave >= fromWave)
    .flatMap(({ wave, role }) => {
      const [fee, minutes] = [paid(wave, role, 'completed'), minutesOf(pay, wave)];
      const key = role === 'persuader' ? 'persuaderFee' : wave > 1 ? 'followUpFee' : 'fee';
      const unpaid = BLAMELESS_ENDINGS.filter((ending) => fee > 0 && paid(wave, role, ending) === 0).map(
        (ending) =>
          `Those who end as ${ending} did nothing wrong, and get nothing. Raise pay.endings.${ending}.`,
      );
      if (fee >= leastFor(minutes)) return unpaid;
      return [
        `${money(fee)} for ${minutes} min is too little: ${rule}. Raise pay.${key} to ${money(leastFor(minutes))}.`,
        ...unpaid,
      ];
    });

  const screenOuts = screenOutsOf(study, pay)
    .filter(({ wave }) => wave >= fromWave)
    .flatMap(({ step, wave, role, minutes, owesWholeFee }) => {
      const [gets, fee] = [paid(wave, role, 'screened-out'), paid(wave, role, 'completed')];
      if (owesWholeFee && gets < fee) {
        return (
          `One failed attention check in "${step}" costs people their fee, which Prolific does not allow in a study ` +
          'of 5 minutes or more. Give the check `onFail: flag`, or remove pay.endings.screened-out.'
        );
      }
      // A fee that is itself too low has been named already.
      if (gets >= leastFor(minutes) || fee < leastFor(minutesOf(pay, wave))) return [];
      return (
        `Those who are screened out at "${step}" get ${money(gets)} for up to ${minutes} min: ${rule}. ` +
        `Raise pay.endings.screened-out to ${money(leastFor(minutes))}, or remove it.`
      );
    });
  return [...new Set([...fees, ...screenOuts])];
}
