import { sum } from 'd3-array';
import type { Cost, Money } from '../../shared/console/preflight.ts';
import { formatMoney, toMinorUnits } from '../../shared/money.ts';
import type { Role } from '../../shared/steps/kind.ts';
import { armsOf } from '../../shared/study/arms.ts';
import { admissionCap, placesOf, wavesOf } from '../../shared/study/outline.ts';
import { usesHumans } from '../../shared/study/speakers.ts';
import { stakesOf } from '../../shared/study/stakes.ts';
import type { Study } from '../../shared/study/study.ts';
import { feeOwed } from '../../shared/study/fees.ts';
import { LONG_REPLY_TOKENS, modelUseOf, usdOf } from './model-cost.ts';

type Line = Cost['lines'][number];

/** Assumed where the study states no rate. They are on the high side: academic accounts pay less. */
const PLATFORM_FEES: Partial<Record<Study['recruit']['platform'], { name: string; percent: number }>> = {
  prolific: { name: 'Prolific', percent: 42.8 },
  connect: { name: 'Connect', percent: 40 },
};

const count = (value: number): string => value.toLocaleString('en');

export function totalsOf(amounts: Money[]): Money[] {
  return [...new Set(amounts.map(({ currency }) => currency))].map((currency) => ({
    currency,
    amount: sum(amounts, (money) => (money.currency === currency ? money.amount : 0)),
  }));
}

function perHead(label: string, people: number, minor: number, currency: string): Line {
  return {
    label,
    currency,
    amount: people * minor,
    basis: `${count(people)} × ${formatMoney(minor, currency)}`,
  };
}

/** Arms fill evenly only while nobody is replaced, so everyone is priced at the dearest arm. */
function stakeLines(
  study: Study,
  wave: number,
  role: Role,
  people: number,
  part: 'bonus' | 'donation',
): Line[] {
  const byArm = armsOf(study).map(({ id }) => stakesOf(study, { wave, role, arm: id }));
  const label = `${part === 'bonus' ? 'Bonuses' : 'Donations'}${role === 'persuader' ? ' of persuaders' : ''}`;
  return [...new Set(byArm.flat().map(({ currency }) => currency))].map((currency) => {
    const sums = byArm.map((stakes) =>
      sum(stakes, (stake) => (stake.currency === currency ? stake[part] : 0)),
    );
    return perHead(label, people, toMinorUnits(Math.max(...sums), currency), currency);
  });
}

function peopleCost(study: Study, wave: number): Line[] {
  const roles: [Role, number][] = [['participant', admissionCap(study, placesOf(study))]];
  if (usesHumans(study)) roles.push(['persuader', admissionCap(study, study.persuaders)]);
  const { pay } = study;
  const toPeople = roles.flatMap(([role, people]) => [
    ...(pay ? [perHead(`Pay of ${role}s`, people, feeOwed(pay, wave, role, 'completed'), pay.currency)] : []),
    ...stakeLines(study, wave, role, people, 'bonus'),
  ]);
  const platform = PLATFORM_FEES[study.recruit.platform];
  const percent = pay?.platformFeePercent ?? platform?.percent;
  const fees = percent
    ? totalsOf(toPeople).map(({ currency, amount }) => ({
        label: `${platform?.name ?? 'The platform'}'s fee`,
        currency,
        amount: Math.ceil((amount * percent) / 100),
        basis: `${percent}% of pay and bonuses, before tax`,
      }))
    : [];
  return [
    ...toPeople,
    ...fees,
    ...roles.flatMap(([role, people]) => stakeLines(study, wave, role, people, 'donation')),
  ];
}

function modelCost(study: Study, wave: number, people: number): Omit<Cost, 'totals'> {
  const byArm = armsOf(study).map((arm) => modelUseOf(study, wave, arm));
  if (byArm.flat().length === 0) return { lines: [], unpriced: [], notes: [] };
  const usd = Math.max(...byArm.map((uses) => sum(uses, usdOf)));
  const tokens = Math.max(...byArm.map((uses) => sum(uses, ({ input, output }) => input + output)));
  const unpriced = new Set(byArm.flat().flatMap(({ settings }) => (settings.price ? [] : [settings.model])));
  const basis = `${count(people)} × up to ${count(tokens)} tokens`;
  return {
    lines: [{ label: 'Models', currency: 'USD', amount: Math.ceil(100 * people * usd), basis }],
    unpriced: [...unpriced],
    notes: [
      `Model costs are an estimate for chats of full length, with replies of ${count(LONG_REPLY_TOKENS)} tokens unless a limit is set, and no retries.`,
      ...[...unpriced].map(
        (model) =>
          `${model} has no price, so its cost is not included (${basis}). Beside its \`model\`, set \`price: { input, output }\` in USD per million tokens.`,
      ),
    ],
  };
}

/** What one wave can cost if every freed place is filled again, and everyone earns all that they can. */
export function worstCaseCost(study: Study, wave: number): Cost {
  const places = placesOf(study);
  const people = admissionCap(study, places);
  const models = modelCost(study, wave, people);
  const lines = [...peopleCost(study, wave), ...models.lines].filter(({ amount }) => amount > 0);
  const notes = [
    `This allows for ${count(places)} places and ${count(people - places)} replacements for people who leave.`,
    ...(study.pay ? [] : ['The study sets no pay.']),
    ...(wavesOf(study).length > 1 ? [`It covers wave ${wave} only.`] : []),
    ...models.notes,
  ];
  return { lines, totals: totalsOf(lines), unpriced: models.unpriced, notes };
}
