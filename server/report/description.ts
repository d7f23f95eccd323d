import { sum } from 'd3-array';
import type { RunCost } from '../../shared/dataset.ts';
import type { Characteristic, Description } from '../../shared/description.ts';
import { formatPeople } from '../../shared/format.ts';
import { formatMoney } from '../../shared/money.ts';
import { listed } from '../analysis/caveats.ts';
import { formatPercent } from '../stats/format.ts';
import { type Content, html } from './html.ts';
import type { Setting } from './numbers.ts';
import { details, MOST_ROWS, notes, table } from './parts.ts';

const MOST_COLUMNS = 8;
const OWED = { fee: 'Fees', bonus: 'Bonuses', donation: 'Donations' } as const;

const short = (value: number): string =>
  (Math.abs(value) < 1000 ? Number(value.toPrecision(3)) : Math.round(value)).toString().replace('-', '−');

function summaryCell({ answer }: Characteristic, { n, mean, sd }: Characteristic['everyone']): string {
  if (mean === null) return '';
  if (answer !== undefined) return `${formatPercent(mean)} (${Math.round(mean * n)})`;
  return short(mean) + (sd === null ? '' : ` (SD\u00a0${short(sd)})`);
}

const nameOf = ({ wording, answer }: Characteristic): string =>
  answer === undefined ? wording : `${wording} ${answer}`;

/** Who took part, and whether the arms were alike before they parted. */
export function samplePart(
  { days, minutes, characteristics }: Description,
  { armName, results }: Setting,
): Content {
  const before = characteristics.filter(({ arms }) => arms.length > 0);
  const arms = results.arms.length <= MOST_COLUMNS ? results.arms : [];
  const sentences = [
    days &&
      (days[0] === days[1] ? `People joined on ${days[0]}.` : `People joined from ${days[0]} to ${days[1]}.`),
    minutes &&
      `Those who completed took a median of ${short(minutes.median)} minutes (${short(minutes.least)} to ${short(minutes.most)}).`,
    characteristics.length === 0 &&
      'There are no answers to background questions, so the people cannot be described.',
  ];
  return [
    html`<p>${sentences.filter(Boolean).join(' ')}</p>`,
    details('Who took part', [
      table({
        caption: 'Answers to background questions, among all who were assigned',
        head: ['Question', 'Mean or share', 'Answered'],
        rows: characteristics.map((one) => [nameOf(one), summaryCell(one, one.everyone), one.everyone.n]),
      }),
    ]),
    details('Balance by arm', [
      table({
        caption: 'Answers given before the treatment',
        head: ['Question', ...arms.map(({ id }) => armName(id)), 'Largest difference, in SDs'],
        rows: before.map((one) => [
          nameOf(one),
          ...arms.map((_, index) => summaryCell(one, one.arms[index]!)),
          one.imbalance?.toFixed(2),
        ]),
      }),
      before.length > 0 &&
        notes([
          'With random assignment, these differences are due to chance, so they are not tested. Expect larger ones when arms are small or many.',
        ]),
    ]),
  ];
}

export function chatLengthTable({ chats }: Description, { armName }: Setting): Content {
  return table({
    caption: 'Chat length: replies to one person, over all their chats',
    head: ['Arm', 'People who chatted', 'Median', 'Fewest', 'Most'],
    rows: chats.map(({ arm, people: count, replies }) => [
      armName(arm),
      count,
      replies.median,
      replies.least,
      replies.most,
    ]),
  });
}

export function promptsPart({ personas, vars }: Description, { armName }: Setting): Content {
  const prompts = personas.slice(0, MOST_ROWS).map(({ id, arms, model, settings, text }) => {
    const sampling = Object.entries({ temperature: "the provider's default", ...settings }).map(
      ([name, value]) => `${name}: ${value}`,
    );
    return html`<h3>${id}</h3>
      <p>
        In ${listed(arms.map((arm) => `“${armName(arm)}”`))}.
        ${model ? html`<code>${model}</code>, with ${sampling.join(', ')}.` : 'No arm uses a model.'}
      </p>
      <blockquote><pre>${text}</pre></blockquote>`;
  });
  return details('Prompts and sampling settings', [
    prompts,
    personas.length > 0 &&
      table({
        caption: 'What each arm puts in the placeholders',
        head: ['Arm', 'Placeholder', 'Text'],
        rows: Object.entries(vars).flatMap(([arm, own]) =>
          Object.entries(own).map(([name, text]) => [
            armName(arm),
            html`<code>${name}</code>`,
            html`${text}`,
          ]),
        ),
      }),
  ]);
}

function modelLine({
  model,
  calls,
  inputTokens,
  outputTokens,
  usd,
  unpriced,
}: RunCost['models'][number]): string[] {
  const [input, output] = [inputTokens, outputTokens].map(
    (tokens) => tokens?.toLocaleString('en') ?? 'unknown',
  );
  const amount =
    usd === null
      ? 'not known'
      : `${unpriced > 0 ? 'at least ' : ''}${formatMoney(Math.round(100 * usd), 'USD')}`;
  return [
    `${model ?? 'Model'}: ${calls.toLocaleString('en')} calls, ${input} tokens in and ${output} out`,
    amount,
  ];
}

/** An export that does not record its cost has no such part. */
export function costPart({ results }: Setting): Content {
  const runs = results.run?.runs ?? [];
  const rows = runs.flatMap(({ id, cost }) =>
    [
      ...(cost?.owed ?? []).map(({ kind, amount, currency }) => [OWED[kind], formatMoney(amount, currency)]),
      ...(cost?.models ?? []).map(modelLine),
    ].map((row) => [...row, runs.length > 1 && id]),
  );
  const completed = sum(results.flow?.arms ?? [], (arm) => arm.completed);
  return (
    rows.length > 0 &&
    details('Cost', [
      table({
        caption: `What the study cost, with ${formatPeople(completed)} completing it`,
        head: ['For', 'Amount', 'Run'],
        rows,
      }),
      notes([
        "Amounts are those earned, whether or not they have been paid. The recruiting platform's fee and tax are not included.",
        "A model's cost is its tokens at the price in the study file.",
      ]),
    ])
  );
}
