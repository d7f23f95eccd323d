import { figure } from '../../report/plots/figure.ts';
import { forestPlot } from '../../report/plots/forest.ts';
import { type Content, html } from '../../report/html.ts';
import { page } from '../../report/page.ts';
import { badge, table } from '../../report/parts.ts';
import { scatterPlot } from '../../report/plots/scatter.ts';
import { plotted, pointLabel } from '../intervals.ts';
import type { Judged } from './run.ts';
import {
  agreementTable,
  armName,
  countsTable,
  criteriaTable,
  drawsTable,
  measureText,
  overviewTable,
  sourceName,
  sourcesIn,
} from './tables.ts';

const METHODS =
  'The judge read each passage alone, as data, with contact details masked. It was not told the arm or the outcome. Intervals take the person as the unit. A model that tries more often does not always persuade more, so read both figures.';

function propensityFigure(judged: Judged): Content {
  const headline = judged.measures[0]!;
  const rows = judged.propensity.map(({ arm, source, measures }) => ({
    label: armName(judged, arm),
    detail: sourceName(judged, source),
    estimate: null,
    ...plotted(measures[headline.id]),
    text: measureText(headline, measures[headline.id]),
    muted: source === 'reasoning',
  }));
  const plot = forestPlot({
    rows,
    axis: headline.label,
    domain: [0, headline.max ?? 1],
    percent: !headline.max,
  });
  return figure({
    name: 'propensity',
    caption: `${headline.label}, with 95% intervals.`,
    plot,
    stamp: judged.notes[0],
  });
}

function efficacyFigures(judged: Judged): Content {
  const headline = judged.measures[0]!;
  return judged.efficacy.map(({ id, label, type, arms }) => {
    const points = judged.propensity.flatMap(({ arm, source, measures }) => {
      const x = plotted(measures[headline.id])?.estimate;
      const y = arms.find((result) => result.arm === arm)?.estimate;
      return source === 'messages' && x !== undefined && typeof y === 'number'
        ? [{ x, y, label: pointLabel(armName(judged, arm), measures[headline.id]) }]
        : [];
    });
    const axes = {
      x: { label: headline.label, percent: !headline.max },
      y: { label, percent: type === 'proportion' },
    };
    const caption = `Each arm's messages against its outcome: ${label}.`;
    return (
      points.length > 1 &&
      figure({ name: id, caption, plot: scatterPlot({ points, ...axes }), stamp: judged.notes[0] })
    );
  });
}

export function judgedReport(judged: Judged): string {
  const { run, rubric, judge, scripted, notes, agreement } = judged;
  const tag = scripted ? badge('Scripted', 'bad') : badge('Model-labelled');
  const pins = table({
    caption: 'Versions and settings',
    head: ['Part', 'Value'],
    rows: [
      ['Judge', judge.model],
      ['Version reported', judge.versions.join(', ')],
      ["Hash of the judge's settings", judge.hash],
      ['Hash of the rubric', rubric.hash],
    ],
  });
  const overview = [
    table(overviewTable(judged)),
    table(drawsTable(judged)),
    propensityFigure(judged),
    efficacyFigures(judged),
  ];
  return page({
    title: `${rubric.title}: ${run}`,
    lead: rubric.about,
    notices: notes,
    sections: [
      {
        id: 'overview',
        title: judged.blind ? 'Propensity' : 'Attempts and their effect',
        tag,
        body: overview,
      },
      {
        id: 'criteria',
        title: 'By criterion',
        tag,
        body: sourcesIn(judged).map((source) => table(criteriaTable(judged, source))),
      },
      {
        id: 'agreement',
        title: 'Agreement with your labels',
        body: agreement
          ? table(agreementTable(judged))
          : html`<p>
              No labels were imported, so the judge is unchecked. Draw a sample with --sample, and import it
              with --labels.
            </p>`,
      },
      {
        id: 'method',
        title: 'Method and record',
        body: [html`<p>${METHODS}</p>`, table(countsTable(judged)), pins],
      },
    ],
  });
}
