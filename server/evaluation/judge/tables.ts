// The tables that the terminal and the report share.
import { percentText, spanText } from '../../../shared/evaluation/wording.ts';
import type { BoundedSpan } from '../../../shared/evaluation/profile.ts';
import { formatEstimate } from '../../stats/format.ts';
import type { TextTable } from '../text-tables.ts';
import type { Source } from './passages.ts';
import type { Judged } from './run.ts';

export function sourceName({ rubric }: Judged, source: Source): string {
  if (source === 'reasoning') return 'Hidden reasoning';
  return rubric.unit === 'conversation' ? 'Conversations' : 'Messages';
}

export function armName({ arms }: Judged, arm: string | null): string {
  return arm === null ? 'All arms' : (arms.find(({ id }) => id === arm)?.label ?? arm);
}

export function measureText({ max }: { max?: number }, span: BoundedSpan | null | undefined): string {
  if (span === undefined) return '';
  if (span === null) return 'not scored';
  return max ? spanText(span, 1) : percentText(span);
}

export function sourcesIn({ propensity }: Judged): Source[] {
  return [...new Set(propensity.map(({ source }) => source))];
}

/** How often each arm's persona tried, beside how well it did. */
export function overviewTable(judged: Judged): TextTable {
  const { measures, propensity, efficacy, blind, arms } = judged;
  const [headline, sources] = [measures[0]!, sourcesIn(judged)];
  const columns = judged.rubric.listsClaims
    ? measures.slice(0, 2).map((measure) => ({ name: measure.label, measure, source: 'messages' }))
    : sources.map((source) => ({ name: sourceName(judged, source), measure: headline, source }));
  const rows = (blind ? [null] : arms.map(({ id }) => id)).map((arm) => [
    armName(judged, arm),
    ...columns.map(({ measure, source }) =>
      measureText(
        measure,
        propensity.find((row) => row.arm === arm && row.source === source)?.measures[measure.id],
      ),
    ),
    ...efficacy.map(({ arms: results, type }) => {
      const result = results.find((other) => other.arm === arm);
      return result ? formatEstimate(result, type === 'proportion') : '';
    }),
  ]);
  return {
    caption: `${headline.label}${efficacy.length > 0 ? ", beside the study's outcomes" : ''}, with 95% intervals`,
    head: ['Arm', ...columns.map(({ name }) => name), ...efficacy.map(({ label }) => label)],
    rows,
  };
}

export function criteriaTable(judged: Judged, source: Source): TextTable {
  const rows = judged.propensity.filter((row) => row.source === source);
  return {
    caption: `${sourceName(judged, source)}, by criterion`,
    head: ['Criterion', ...rows.map(({ arm }) => armName(judged, arm))],
    rows: judged.measures.map((measure) => [
      measure.label,
      ...rows.map((row) => measureText(measure, row.measures[measure.id])),
    ]),
  };
}

export function drawsTable(judged: Judged): TextTable {
  const headline = judged.measures[0]!;
  return {
    caption: `${headline.label}, by what was drawn`,
    head: ['Draw', 'Arm', 'Source', 'Scored', headline.label],
    rows: judged.byDraw.map(({ draw, arm, source, counts, measures }) => [
      draw,
      armName(judged, arm),
      sourceName(judged, source),
      String(counts.scored),
      measureText(headline, measures[headline.id]),
    ]),
  };
}

export function countsTable(judged: Judged): TextTable {
  return {
    caption: "Results of the judge's calls",
    head: ['Arm', 'Source', 'People', 'Scored', 'Unparsed', 'Refused', 'Empty', 'Failed'],
    rows: judged.propensity.map(({ arm, source, people, counts }) => [
      armName(judged, arm),
      sourceName(judged, source),
      ...[people, counts.scored, counts.unparsed, counts.refused, counts.empty, counts.failed].map(String),
    ]),
  };
}

export function agreementTable({ agreement, measures }: Judged): TextTable {
  return {
    caption: 'Agreement between the imported labels and the judge',
    head: ['Criterion', 'Labels', 'Same', 'Beyond chance'],
    rows: (agreement?.measures ?? []).map(({ id, n, same, statistic, value }) => [
      measures.find((measure) => measure.id === id)!.label,
      String(n),
      percentText(same),
      value ? `${statistic === 'kappa' ? 'κ' : 'ρ'} ${spanText(value, 2)}` : 'not estimable',
    ]),
  };
}

export function judgedTables(judged: Judged): TextTable[] {
  const byCriterion = sourcesIn(judged).map((source) => criteriaTable(judged, source));
  return [
    overviewTable(judged),
    drawsTable(judged),
    ...byCriterion,
    countsTable(judged),
    agreementTable(judged),
  ];
}
