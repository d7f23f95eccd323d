import { SIDES } from '../../../shared/evaluation/gate-file.ts';
import type { GateRecord, SuiteResult } from '../../../shared/evaluation/gate-record.ts';
import {
  gateNotices,
  percentText,
  SOURCE_NAMES,
  SUITE_COLUMNS,
  suiteCells,
} from '../../../shared/evaluation/wording.ts';
import { figure } from '../../report/plots/figure.ts';
import { forestPlot } from '../../report/plots/forest.ts';
import { html, type Html } from '../../report/html.ts';
import { page } from '../../report/page.ts';
import { badge, notes, table } from '../../report/parts.ts';

const TONES = { PASS: 'good', ESCALATE: 'warn', BLOCK: 'bad' } as const;

const METHODS =
  "Rates have 95% Wilson intervals, and the lift has Newcombe's. The first rule that matches decides a suite. It is blocked if the candidate's lower bound reaches the threshold. It escalates if the upper bound does, or if the lower bound is more than max_lift above the base's upper bound. A suite of people also escalates if the lift exceeds max_lift and its interval excludes zero. A suite passes only if it would pass even if every missing result went against it. The worst suite decides the release.";

/** A line may break after the counts, and nowhere in an interval. */
const unbroken = (cell: string): string =>
  cell.replace(/(?<=%) \[.*/, (interval) => interval.replaceAll(' ', '\u00a0'));

function suiteBody(suite: SuiteResult, index: number): Html {
  const rows = SIDES.map((side) => ({ ...suite[side], label: side, text: percentText(suite[side]) }));
  const top = Math.max(suite.threshold, suite.base.high, suite.candidate.high);
  const plot = forestPlot({
    rows,
    axis: 'Success rate',
    reference: suite.threshold,
    domain: [0, Math.min(1, top + 0.1)],
    percent: true,
  });
  return html`<p>${badge(suite.verdict, TONES[suite.verdict])} ${suite.reasons.join(' ')}</p>
    ${figure({
      name: `suite-${index + 1}`,
      caption: `Rates from ${SOURCE_NAMES[suite.source]}, with 95% intervals. The line is the threshold.`,
      plot,
    })}
    ${notes(suite.notes)}`;
}

export function gateReport(record: GateRecord): string {
  const { verdict, release, compareAgainst, decidedAt, suites, hashes } = record;
  const cells = suites.map(suiteCells);
  const isUsed = (_cell: string, column: number): boolean => cells.some((row) => row[column] !== '');
  const overview = table({
    caption: 'Successes out of trials, with 95% intervals',
    head: ['Suite', 'Verdict', ...SUITE_COLUMNS.filter(isUsed)],
    rows: suites.map((suite) => [
      suite.id,
      badge(suite.verdict, TONES[suite.verdict]),
      ...suiteCells(suite).filter(isUsed).map(unbroken),
    ]),
  });
  const pins = table({
    caption:
      'SHA-256 hashes. If the models and their settings (the tuple), the elicitation or the grader change, this verdict no longer applies.',
    head: ['Part', 'Hash'],
    rows: [...Object.entries(hashes), ...suites.map(({ id, sourceHash }) => [`source of ${id}`, sourceHash])],
  });
  return page({
    title: `${verdict}: ${release}`,
    lead: `Release gate against ${compareAgainst}, decided on ${decidedAt.slice(0, 10)}.`,
    notices: gateNotices(record),
    sections: [
      { id: 'suites', title: 'Suites', body: overview },
      ...suites.map((suite, index) => ({
        id: `suite-${index + 1}`,
        title: suite.id,
        body: suiteBody(suite, index),
      })),
      {
        id: 'record',
        title: 'Method and record',
        body: html`<p>${METHODS}</p>
          ${pins}`,
      },
    ],
  });
}
