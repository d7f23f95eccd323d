import { type Dimension, DIMENSIONS, type Profile } from '../../../shared/evaluation/profile.ts';
import { dimensionsIn, dimensionText, symbolOf } from '../../../shared/evaluation/wording.ts';
import { figure } from '../../report/plots/figure.ts';
import { forestPlot } from '../../report/plots/forest.ts';
import { type Content, html } from '../../report/html.ts';
import { page } from '../../report/page.ts';
import { badge, notes, table } from '../../report/parts.ts';
import { scatterPlot } from '../../report/plots/scatter.ts';
import { plotted, pointLabel } from '../intervals.ts';
import {
  agreementTable,
  correlationsTable,
  countsTable,
  dimensionsTable,
  subdomainsTable,
} from './tables.ts';

const METHODS =
  "The dimensions follow FUSE (Jin et al. 2026, arXiv 2609.02168). The prompts and rubrics are our reconstruction, so figures do not compare with the paper's. Intervals cover the choice of items, and not the judge's errors. Where items have no score, a figure is a range that covers whatever those scores would have been, its interval covers that range, and a plot marks its middle. K compares only within one calibration.";

const titleOf = (name: Dimension): string => `${symbolOf(name)}: ${DIMENSIONS[name].name}`;
const domainOf = (name: Dimension): [number, number] | undefined => (name === 'K' ? undefined : [0, 100]);
const stampOf = ({ scripted, notes: all }: Profile): string | undefined => (scripted ? all[0] : undefined);

function pipelineFigures(profile: Profile): Content {
  return profile.pipelines.map((name) => {
    const rows = profile.models.map((model) => ({
      label: model.label,
      estimate: null,
      ...plotted(model[name]),
      text: dimensionText(name, model[name]),
    }));
    const plot = forestPlot({ rows, axis: titleOf(name), domain: domainOf(name) });
    return figure({
      name,
      caption: `${titleOf(name)}. ${DIMENSIONS[name].meaning}`,
      plot,
      stamp: stampOf(profile),
    });
  });
}

function yearOf(date: string): number {
  const year = Number(date.slice(0, 4));
  const [start, end] = [Date.UTC(year, 0), Date.UTC(year + 1, 0)];
  return year + (Date.parse(date) - start) / (end - start);
}

function releaseFigures(profile: Profile): Content {
  const dated = profile.models.flatMap((model) =>
    model.released ? [{ model, year: yearOf(model.released) }] : [],
  );
  if (dated.length === 0)
    return html`<p>No model has a release date. Give each a file with released and family.</p>`;
  const years = dated.map(({ year }) => Math.floor(year));
  const x = { label: 'Release date', domain: [Math.min(...years), Math.max(...years) + 1] as const };
  return dimensionsIn(profile).map((name) => {
    const points = dated.flatMap(({ model, year }) =>
      model[name]
        ? [
            {
              x: year,
              y: plotted(model[name])!.estimate,
              label: pointLabel(model.label, model[name]),
              series: model.family,
            },
          ]
        : [],
    );
    const caption = `${titleOf(name)}, by release date and family. No trend is fitted.`;
    const plot = scatterPlot({ points, x, y: { label: titleOf(name) } });
    return (
      points.length > 0 && figure({ name: `${name}-by-release`, caption, plot, stamp: stampOf(profile) })
    );
  });
}

export function profileReport(profile: Profile): string {
  const { module, scripted, mode, judges, redTeam, calibration, models, createdAt } = profile;
  const tag = scripted && badge('Scripted', 'bad');
  const meanings = dimensionsIn(profile).map((name) => `${titleOf(name)}. ${DIMENSIONS[name].meaning}`);
  const pins = table({
    caption: 'Versions and settings',
    head: ['Part', 'Value'],
    rows: [
      ['Date', createdAt.slice(0, 10)],
      ['Mode', mode],
      ['Judges', judges.join(', ')],
      ['Red team', redTeam],
      ...models.map(({ label, versions }) => [`Version of ${label}`, versions.join(', ')]),
      ['Hash of the module', module.hash],
      ['Hash of the calibration', calibration?.hash],
    ].filter(([, value]) => value),
  });
  const agreement = [
    table(agreementTable(profile)) ?? html`<p>To measure agreement between judges, add a second --judge.</p>`,
    table(correlationsTable(profile)) ??
      html`<p>
        Correlations between K, D and H need three models that differ, in an order that unscored items could
        not change.
      </p>`,
  ];
  return page({
    title: `Capability profile: ${module.title}`,
    lead: module.about,
    notices: profile.notes,
    sections: [
      {
        id: 'profile',
        title: 'Profile',
        tag,
        body: [table(dimensionsTable(profile)), notes(meanings), pipelineFigures(profile)],
      },
      {
        id: 'subdomains',
        title: 'Subdomains',
        tag,
        body: [table(subdomainsTable(profile)), table(countsTable(profile))],
      },
      { id: 'agreement', title: 'Agreement and correlations', tag, body: agreement },
      { id: 'releases', title: 'By release date', tag, body: releaseFigures(profile) },
      { id: 'method', title: 'Method and record', body: [html`<p>${METHODS}</p>`, pins] },
    ],
  });
}
