import { sum } from 'd3-array';
import { formatCount } from '../../shared/format.ts';
import type { Results } from '../../shared/results.ts';
import { costPart, promptsPart } from './description.ts';
import { anchorOf, leadingOutcomes, findings } from './findings.ts';
import { flowBody } from './flow.ts';
import { hasManyArms } from './headline.ts';
import { type Content, html } from './html.ts';
import { type Setting, settingOf } from './numbers.ts';
import { outcomeBody } from './outcome.ts';
import { page, type Section } from './page.ts';
import { badge, details, facts, notes, notices, table } from './parts.ts';
import { likertOverview } from './plots/shapes.ts';

function factsOf({ run, flow, arms }: Results): Content {
  const models = [...new Set(arms.flatMap((arm) => arm.models))];
  return facts([
    [run?.ids.length === 1 ? 'Run' : 'Runs', run?.ids.join(', ')],
    ['Consented', flow?.consented],
    ['Completed', flow && sum(flow.arms, (arm) => arm.completed)],
    ['Arms', arms.length],
    [models.length === 1 ? 'Model' : 'Models', models.length > 4 ? models.length : models.join(', ')],
  ]);
}

function findingsBody(setting: Setting): Content {
  const { outcomes, withExclusions, flow } = setting.results;

  return [
    findings(setting),
    details('How answers spread over the scale', likertOverview(setting)),
    notes([
      ...(outcomes.some(({ contrasts }) => contrasts.length > 0)
        ? [
            `A difference is called clear when its ${setting.level} interval leaves out zero. ` +
              'If it is not clear, there may still be an effect of any size within the interval.',
          ]
        : []),
      ...(withExclusions
        ? [
            'These figures include everyone. Each outcome also has a second analysis, with the planned exclusions.',
            ...(flow?.exclusions ?? []).flatMap(({ caveat }) =>
              caveat ? `${caveat} Do not draw conclusions from that analysis.` : [],
            ),
          ]
        : []),
    ]),
  ];
}

function methodsBody(setting: Setting): Content {
  const { results, armName } = setting;
  const { methods, arms, scales, run, seed, resamples } = results;
  return [
    html`<p>You can paste this paragraph into a paper. Click it to select it.</p>
      <blockquote class="paste">${methods}</blockquote>`,
    details('Arms and scales', [
      results.study &&
        table({
          caption: 'Arms',
          head: ['Arm', 'In the data', 'Group', 'Model', 'Note'],
          rows: arms.map(({ id, control, group, models, note }) => [
            `${armName(id)}${control ? ' (control)' : ''}`,
            html`<code>${id}</code>`,
            group,
            models.join(', '),
            note,
          ]),
        }),
      table({
        caption: 'Scales',
        head: ['Scale', 'Items', 'People', "Cronbach's alpha"],
        rows: scales.map(({ id, items, n, alpha }) => [id, items, n, alpha?.toFixed(2) ?? 'not estimable']),
      }),
      notes(scales.flatMap((scale) => scale.notes.map((note) => `${scale.id}: ${note}`))),
    ]),
    results.description && promptsPart(results.description, setting),
    costPart(setting),
    html`<h3>To reproduce these results</h3>
      <p>
        Run <code>suasion analyze</code> on the same data, with ${formatCount(resamples, 'resample')} and seed
        ${seed}.
        ${run && html`The export's <code>results.csv</code> lists every estimate. The study as it was frozen has the SHA-256 hash <code>${run.studySha256}</code>.`}
      </p>`,
  ];
}

function sectionsOf(setting: Setting): Section[] {
  const { results, anchorPrefix } = setting;
  const { outcomes, withExclusions, flow } = results;
  const exploratory = badge('Exploratory', 'warn');
  const leading = leadingOutcomes(results);
  return [
    {
      id: `${anchorPrefix}findings`,
      title: 'Findings',
      tag: results.exploratory && exploratory,
      body: findingsBody(setting),
    },
    ...outcomes.map((outcome, index) => ({
      id: anchorOf(index, setting),
      title: outcome.label,
      tag: results.exploratory || outcome.exploratory ? exploratory : outcome.primary && badge('Primary'),
      body: outcomeBody(outcome, withExclusions?.[index], setting),
      // A plain table has one outcome. A study's first figure has the arms of its own, unless they are many.
      folded: results.study && !(leading.length === 1 && outcome === leading[0] && hasManyArms(outcome)),
    })),
    ...(flow
      ? [{ id: `${anchorPrefix}participants`, title: 'Participants', body: flowBody(flow, setting) }]
      : []),
    { id: `${anchorPrefix}methods`, title: 'Methods', body: methodsBody(setting) },
  ];
}

/** The sections of runs that differ from the latest, each under the name of its run. */
function otherSectionsOf(results: Results, index: number): Section[] {
  return sectionsOf(settingOf(results, `other-${index + 1}-`)).map((section, place) => ({
    ...section,
    title: `${results.run?.ids[0]}: ${section.title}`,
    body: [place === 0 && [factsOf(results), notices(results.notes)], section.body],
  }));
}

/** report.html. The same results always give the same bytes. */
export function renderReport(results: Results): string {
  const { study, otherRuns = [] } = results;
  const [opening, ...sections] = sectionsOf(settingOf(results));
  return page({
    title: study?.name ?? 'Results',
    lead: [study?.about && html`<p>${study.about}</p>`, factsOf(results)],
    notices: results.notes,
    opening,
    sections: [...sections, ...otherRuns.flatMap(otherSectionsOf)],
  });
}
