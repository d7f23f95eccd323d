import { group, rollup, sum } from 'd3-array';
import { decimalsOf, toMajorUnits } from '../../shared/money.ts';
import { csvLine } from '../tables/write.ts';
import { linkCodeOf } from '../recruit/links.ts';
import type { Recruit } from '../recruit/recruits.ts';
import type { Entry, Ledger } from './ledger.ts';
import type { Payee } from './state.ts';

/** The longest list that Prolific advises. */
const PEOPLE_PER_LIST = 200;

/** All that one person is paid in one currency by one payout. */
export interface Payment {
  recruit: Payee;
  currency: string;
  amount: number;
  entries: Entry[];
}

/** Bonuses for one study on Prolific, whose id is unknown where links did not carry it. */
export interface BonusList {
  prolificStudy: string | null;
  payments: Payment[];
}

/** The groups alone, each of which has a first member. */
export function groupsOf<T>(list: T[], keyOf: (item: T) => unknown): [T, ...T[]][] {
  return [...group(list, keyOf).values()] as [T, ...T[]][];
}

export function totalOf(amounts: { amount: number }[]): number {
  return sum(amounts, ({ amount }) => amount);
}

/** As people and Prolific write money: 4.50. */
export function decimal(amount: number, currency: string): string {
  return toMajorUnits(amount, currency).toFixed(decimalsOf(currency));
}

export function paymentsOf(entries: Entry[]): Payment[] {
  return groupsOf(entries, ({ recruit, currency }) => `${recruit.id} ${currency}`).map((owed) => {
    const [{ recruit, currency }] = owed;
    return { recruit, currency, amount: totalOf(owed), entries: owed };
  });
}

function prolificStudyOf({ submission, details }: Recruit): string | null {
  return submission?.prolificStudy ?? details.STUDY_ID ?? null;
}

/** A bonus on Prolific names no currency, and is paid in that of the study there. */
export function prolificCurrencyOf({ submission, run }: Recruit): string {
  return submission?.currency ?? run.study.pay?.currency ?? 'GBP';
}

/** What the ledger says that each enrolment has had as bonuses on Prolific: in payouts, and among `further`. */
export function recordedBonuses({ entries, payouts }: Ledger, further: Entry[] = []): Map<number, number> {
  const onProlific = new Set(
    payouts.filter(({ kind }) => kind === 'api' || kind === 'bonuses').map(({ id }) => id),
  );
  const paid = entries.filter(({ payoutId }) => payoutId !== null && onProlific.has(payoutId));
  return rollup([...paid, ...further], totalOf, ({ recruit }) => recruit.id);
}

/** What is due as a bonus. Prolific takes a list for one study at a time, so each wave has lists of its own. */
export function bonusListsOf(entries: Entry[]): BonusList[] {
  const due = paymentsOf(entries.filter(({ state }) => state === 'bonus-due'));
  const keyOf = ({ recruit, currency }: Payment): string =>
    `${prolificStudyOf(recruit) ?? linkCodeOf(recruit.run, recruit.role)} ${currency}`;
  return groupsOf(due, keyOf).flatMap((list) =>
    Array.from({ length: Math.ceil(list.length / PEOPLE_PER_LIST) }, (_, index) => ({
      prolificStudy: prolificStudyOf(list[0].recruit),
      payments: list.slice(index * PEOPLE_PER_LIST, (index + 1) * PEOPLE_PER_LIST),
    })),
  );
}

/** Prolific's form: no header, and amounts in pounds or dollars. */
export function bonusCsv(payments: Payment[]): string {
  return payments
    .map(({ recruit, amount, currency }) => csvLine([recruit.externalId, decimal(amount, currency)]))
    .join('');
}
