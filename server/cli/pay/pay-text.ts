import { formatPeople } from '../../../shared/format.ts';
import {
  formatSum,
  HELD,
  PAYOUT_KINDS,
  type PaySummary,
  type PayState,
  PAY_STATES,
} from '../../../shared/pay.ts';

export function columns(rows: string[][]): string[] {
  const widths = rows[0]?.map((_, at) => Math.max(...rows.map((row) => row[at]!.length))) ?? [];
  return rows.map((row) => `  ${row.map((cell, at) => cell.padEnd(widths[at]!)).join('  ')}`.trimEnd());
}

function section(title: string, rows: string[][]): string[] {
  return rows.length > 0 ? ['', title, ...columns(rows)] : [];
}

function peopleRows(people: PaySummary['people']): string[][] {
  return people.map((row) => [PAY_STATES[row.standing], formatPeople(row.people), formatSum(row.total)]);
}

function nextSteps({ study, people, charities, payouts, hidden, restoredFrom }: PaySummary): string[][] {
  const has = (...states: PayState[]): boolean => people.some(({ standing }) => states.includes(standing));
  const owesCharity = charities.some(({ owed }) => Object.keys(owed).length > 0);
  const pay = `suasion pay ${study}`;
  if (restoredFrom)
    return [[`${pay} --reconcile [FILES]`, 'name the files that you have paid from since the backup']];
  const steps = [
    hidden && [`${pay} --unblind`, 'show bonuses and gifts, which is logged'],
    has('awaits-approval') && [`suasion approve ${study}`, 'approve those who earned the whole fee'],
    has('bonus-due') && [`${pay} --api`, "pay Prolific's bonuses, after showing the total"],
    (has('bonus-due', 'file-due') || owesCharity) && [`${pay} --out DIR`, 'write files for all that is due'],
    has(...HELD) && [`${pay} --out DIR --with-held`, 'also list the held pay, to check and pay yourself'],
    ...payouts
      .filter(({ status }) => status === 'issued')
      .map(({ id }) => [`${pay} --mark-paid ${id}`, 'once you have paid from its file']),
    ...payouts
      .filter(({ status }) => status === 'unconfirmed')
      .map(({ id }) => [`${pay} --release ${id}`, 'if Prolific shows none of it after an hour']),
  ];
  return steps.filter((step) => step !== false);
}

/** What was left out of the files. */
export function heldText({ people }: PaySummary): string[] {
  return section(
    'Left out, until you add --with-held',
    peopleRows(people.filter(({ standing }) => HELD.includes(standing))),
  );
}

export function payText(summary: PaySummary): string {
  const { study, runs, underWay, people, charities, payouts } = summary;
  return [
    `${study}, over ${runs.join(', ')}`,
    ...(summary.restoredFrom
      ? ['Restored from a backup. Nothing is paid or issued until it is reconciled.']
      : []),
    ...(summary.hidden
      ? ['These are fees alone. Bonuses and gifts are hidden while the study is blinded.']
      : []),
    ...(underWay > 0 ? [`Not counted until they end: ${formatPeople(underWay)} under way.`] : []),
    ...(people.length + charities.length === 0 ? ['Nobody has earned anything yet.'] : []),
    ...section('People', peopleRows(people)),
    ...section(
      'Charities',
      charities.map(({ name, owed, issued }) => [
        name,
        `${formatSum(owed)} owed`,
        `${formatSum(issued)} issued`,
      ]),
    ),
    ...section(
      'Payouts',
      payouts.map(({ id, kind, status, total, createdAt }) => [
        String(id),
        createdAt.slice(0, 10),
        PAYOUT_KINDS[kind],
        status,
        formatSum(total),
      ]),
    ),
    ...section('Next', nextSteps(summary)),
  ].join('\n');
}
