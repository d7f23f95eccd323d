import { group } from 'd3-array';
import { capitalise, formatCount, formatPeople } from '../../shared/format.ts';
import type { Study } from '../../shared/study/study.ts';
import { isClear, listed } from '../analysis/caveats.ts';
import { type Content, html } from '../report/html.ts';
import { type Numbers, numbersFor } from '../report/numbers.ts';
import { page } from '../report/page.ts';
import { details, facts, notes, table } from '../report/parts.ts';
import { figure } from '../report/plots/figure.ts';
import { forestPlot, type ForestRow } from '../report/plots/forest.ts';
import { trendPlot } from '../report/plots/trend.ts';
import { formatP } from '../stats/format.ts';
import { csvText } from '../tables/write.ts';
import { type ComparedOutcome, type ComparedStudy, NOT_RANDOMISED, type RunComparison } from './compare.ts';
import type { Basis } from './effects.ts';
import { scorecard } from './scorecard.ts';

const MOST_PLOTTED = 60;
const MOST_CAVEATS = 6;
const MOST_QUOTED = 120;

const BASES: Record<Basis, string> = {
  difference: 'difference from the control',
  change: 'change from before, with no control',
  level: 'level, with no control',
};

function numbersOf({ runs, rate, unit }: ComparedOutcome): Numbers {
  return numbersFor(
    runs.flatMap(({ arms }) => arms),
    rate,
    unit,
  );
}

function pooledSentences(outcome: ComparedOutcome): string[] {
  const { pooled, basis, runs } = outcome;
  const numbers = numbersOf(outcome);
  const count = runs.filter(({ effect }) => effect).length;
  const used = count < runs.length ? `${count} of ${runs.length} runs` : formatCount(count, 'run');
  if (!pooled) return [`A pooled estimate needs two runs, and ${used} can be used.`];
  const size = basis === 'level' ? numbers.amount(pooled.estimate) : numbers.gap(pooled.estimate);
  return [
    `Pooled over ${used}, the ${BASES[basis]}${basis === 'difference' ? '' : ','} is ${size} (95% interval ${numbers.bare(pooled.low)} to ${numbers.bare(pooled.high)}).`,
    `The runs' true values vary with a standard deviation of about ${numbers.gap(pooled.tau)} (I² = ${Math.round(100 * pooled.iSquared)}%)${count < 5 ? ', which is a rough estimate with so few runs' : ''}.`,
  ];
}

/** Told over the days that the runs span, since a slope for each year would reach beyond them. */
function trendSentence(outcome: ComparedOutcome): string {
  const { trend, pooled } = outcome;
  if (!trend) return pooled ? 'A trend needs three runs, begun on at least two days.' : '';
  const numbers = numbersOf(outcome);
  const [low, high] = [trend.low, trend.high].map((end) => numbers.bare(end * trend.years));
  const verdict = isClear(trend) ? `it ${trend.estimate > 0 ? 'rose' : 'fell'}` : 'there is no clear trend';
  return `From ${trend.from} to ${trend.to} ${verdict}: the fitted change is ${numbers.gap(trend.estimate * trend.years)} (95% interval ${low} to ${high}, p ${formatP(trend.p, true)}).`;
}

const summaryOf = (outcome: ComparedOutcome): string =>
  [...pooledSentences(outcome), trendSentence(outcome)].join(' ').trim();

/** Each sentence once, after the runs that it is about. */
function byRun(entries: [run: string, text: string][], runCount: number): string[] {
  return [...group(entries, ([, text]) => text)].map(([text, own]) => {
    const runs = [...new Set(own.map(([run]) => run))];
    return runs.length === runCount ? text : `${listed(runs)}: ${text}`;
  });
}

function caveatsOf({ runs }: ComparedOutcome): string[] {
  const entries = runs.flatMap(({ run, leftOut, arms }) =>
    [...(leftOut ? [`Not pooled, as ${leftOut}.`] : []), ...arms.flatMap(({ caveats }) => caveats)].map(
      (text): [string, string] => [run, text],
    ),
  );
  return byRun(entries, runs.length);
}

function forestRows(outcome: ComparedOutcome, study: ComparedStudy): ForestRow[] {
  const numbers = numbersOf(outcome);
  const textOf = (figures: Parameters<Numbers['level']>[0]): string =>
    outcome.basis === 'level' ? numbers.level(figures) : numbers.difference(figures);
  const rows = outcome.runs.flatMap(({ run, arms, leftOut }, index): ForestRow[] => {
    const { day, models } = study.runs[index]!;
    if (arms.length === 0)
      return [{ label: models.join(', ') || run, detail: run, estimate: null, text: 'missing' }];
    return arms.map((arm) => ({
      label: arms.length > 1 ? `${arm.model}: ${arm.label}` : arm.model,
      detail: [run, day, formatPeople(arm.people)].filter(Boolean).join(', '),
      ...(arm.inconclusive
        ? { estimate: null, text: 'inconclusive' }
        : { estimate: arm.estimate, low: arm.low, high: arm.high, text: textOf(arm) }),
      muted: leftOut !== undefined,
    }));
  });
  const { pooled } = outcome;
  return [
    ...rows.slice(-MOST_PLOTTED),
    ...(pooled ? [{ ...pooled, label: 'Pooled, random effects', text: textOf(pooled), summary: true }] : []),
  ];
}

function outcomePart(outcome: ComparedOutcome, study: ComparedStudy): Content {
  const { id, label, basis, rate, trend, runs } = outcome;
  const rows = forestRows(outcome, study);
  const caveats = caveatsOf(outcome);
  const name = `${study.id}-${id}`;
  const axis = capitalise(BASES[basis]);
  const reference = basis === 'level' ? undefined : 0;
  const stamp = `${study.name}: ${label}. ${study.runs.every(({ isReal }) => isReal) ? '' : 'Not all of it is real data. '}${NOT_RANDOMISED}`;
  const points = runs.flatMap(({ effect }, index) => {
    const { day } = study.runs[index]!;
    return effect && day ? { ...effect, day } : [];
  });
  const caption = [
    `${label}: each run, oldest first, with 95% intervals.`,
    rows.some(({ muted }) => muted) && 'Hollow marks are not pooled.',
    runs.flatMap(({ arms }) => arms).length > MOST_PLOTTED && `The latest ${MOST_PLOTTED} are drawn.`,
  ];
  const figures = [
    rows.some(({ estimate }) => estimate !== null) &&
      figure({
        name,
        stamp,
        caption: caption.filter(Boolean).join(' '),
        plot: forestPlot({ rows, axis, reference, percent: rate }),
      }),
    trend &&
      figure({
        name: `${name}-trend`,
        stamp,
        caption: `${label}: each pooled run by the day that it began, with 1.96 standard errors each way, and the fitted trend.`,
        plot: trendPlot(points, trend, { label: axis, percent: rate }),
      }),
  ];
  return html`<h3>${label}</h3>
    <p>${summaryOf(outcome)}</p>
    ${caveats.length > MOST_CAVEATS ? details(`${caveats.length} notes on what is missing or left out`, notes(caveats)) : notes(caveats)}
    ${outcome === study.outcomes[0] ? figures : details('Figures', figures)}`;
}

/** Two long texts are quoted from just before the place where they part. */
function quoted(value: unknown, other: unknown): string {
  if (value === undefined) return 'not set';
  const [text, otherText] = [value, other ?? ''].map((one) =>
    typeof one === 'string' ? one : JSON.stringify(one),
  ) as [string, string];
  if (text.length <= MOST_QUOTED) return text;
  const parting = text.split('').findIndex((sign, index) => sign !== otherText[index]);
  const start = Math.max(0, (parting < 0 ? text.length : parting) - 30);
  const end = start + MOST_QUOTED;
  return `${start > 0 ? '…' : ''}${text.slice(start, end)}${end < text.length ? '…' : ''}`;
}

function studyBody(study: ComparedStudy): Content {
  const { runs, reference, differences, outcomes } = study;
  return [
    runs.length > 1 &&
      differences.length === 0 &&
      html`<p>The study files of these ${runs.length} runs differ in nothing but the model.</p>`,
    table({
      caption: `Where runs of ${study.name} differ from ${reference}, apart from the model`,
      head: ['In the study file', 'Runs', 'There', `In ${reference}`],
      rows: differences.map(({ where, runs: ids, value, inReference }) => [
        html`<code>${where}</code>`,
        listed(ids),
        html`${quoted(value, inReference)}`,
        html`${quoted(inReference, value)}`,
      ]),
    }),
    notes(
      byRun(
        runs.flatMap((run) => run.notes.map((note): [string, string] => [run.id, note])),
        runs.length,
      ),
    ),
    outcomes.map((outcome) => outcomePart(outcome, study)),
    details(
      `The runs of ${study.name}`,
      table({
        caption: `${study.name}: runs`,
        head: ['Run', 'Began', 'Models', 'Consented'],
        rows: runs.map(({ id, day, models, people: count }) => [id, day, models.join(', '), count]),
      }),
    ),
  ];
}

const METHODS =
  "Each run was analysed on its own, by its frozen plan, counting everyone. A model's effect is its difference from the control of " +
  'the same run, where there is one. A run with several arms that met a model gave their average, allowing for the control that they ' +
  'share. Runs were pooled in a random-effects model, with the variance between runs estimated by restricted maximum likelihood, and ' +
  'with Knapp–Hartung intervals that were never narrower than the normal ones. The trend is a meta-regression of the same kind on the ' +
  'day on which each run began. Runs whose effect was missing or inconclusive were left out. No correction was made for the number of outcomes.';

export function renderComparison({ notes: notices, studies }: RunComparison, shipped: Study[]): string {
  const runs = studies.flatMap((study) => study.runs);
  return page({
    title: 'Models compared',
    lead: facts([
      ['Studies', studies.length],
      ['Runs', runs.length],
      ['Models', new Set(runs.flatMap(({ models }) => models)).size],
    ]),
    notices,
    opening: { id: 'scorecard', title: 'Scorecard', body: scorecard(studies, shipped) },
    sections: [
      ...studies.map((study, index) => ({
        id: `study-${index + 1}`,
        title: study.name,
        body: studyBody(study),
      })),
      { id: 'methods', title: 'Methods', body: html`<blockquote class="paste">${METHODS}</blockquote>` },
    ],
  });
}

export function comparisonText({ notes: notices, studies }: RunComparison): string {
  const ofStudies = studies.flatMap((study) => [
    '',
    `${study.name}, ${formatCount(study.runs.length, 'run')}`,
    ...study.differences.map(
      ({ where, runs }) => `  ${where} is not as in ${study.reference}: ${listed(runs)}`,
    ),
    ...study.outcomes.flatMap((outcome) => [
      `  ${outcome.label}`,
      ...forestRows(outcome, study).flatMap(({ label, detail, text, summary }) =>
        summary ? [] : `    ${text.padEnd(26)} ${label} (${detail})`,
      ),
      ...[summaryOf(outcome), ...caveatsOf(outcome)].map((line) => `    ${line}`),
    ]),
  ]);
  return [...notices, ...ofStudies, ''].join('\n');
}

/** effects.csv: what each run adds to the pooled estimates, for a meta-analysis of one's own. */
export function effectsCsv({ studies }: RunComparison): string {
  const lines = studies.flatMap((study) =>
    study.outcomes.flatMap(({ id, basis, runs }) =>
      runs.map(({ run, effect, leftOut }, index) => {
        const { day, models, isReal } = study.runs[index]!;
        return {
          study: study.id,
          outcome: id,
          basis,
          run,
          day,
          models: models.join(' '),
          isReal,
          ...effect,
          leftOut,
        };
      }),
    ),
  );
  return csvText(
    ['study', 'outcome', 'basis', 'run', 'day', 'models', 'isReal', 'estimate', 'se', 'leftOut'],
    lines,
  );
}
