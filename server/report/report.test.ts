import { describe, expect, it } from 'vitest';
import type { Dataset } from '../../shared/dataset.ts';
import type { Results } from '../../shared/results.ts';
import { analyseStudy } from '../analysis/study.ts';
import { datasetOf, exampleStudy, measures } from '../testing/analysis-examples.ts';
import { CONSENT, DEBRIEF, makeStudy } from '../testing/lab.ts';
import { renderReport } from './report.ts';

const ITEMS = [
  { id: 'score', type: 'number', text: 'How many?', min: 0, max: 10 },
  { id: 'liking', type: 'likert', text: 'I liked it.' },
];

/** The results of two arms. Each list holds the people's values, and null for someone who dropped out. */
async function resultsOf(
  control,
  treated,
  { name = 'Test', outcome = {}, excluded = 0, excludeBy = 'ask.liking' } = {},
): Promise<Results> {
  const study = await makeStudy({
    name,
    about: name,
    arms: [
      { id: 'control', label: `${name} control`, control: true },
      { id: 'treated', label: `${name} treated` },
    ],
    personas: {},
    steps: [
      CONSENT,
      { id: 'ask', kind: 'survey', items: ITEMS },
      { id: 'plea', kind: 'text', text: 'Please.', arms: ['treated'] },
      DEBRIEF,
    ],
    outcomes: [{ id: 'main', label: name, type: 'mean', from: 'ask.score', primary: true, ...outcome }],
    analysis: { resamples: 1000, exclusions: [{ id: 'hasty', from: excludeBy, reason: name }] },
  });
  const people = Object.entries({ control, treated }).flatMap(([arm, values]) =>
    values.map((value, index) => ({ participant: `${arm}-${index}`, arm, value, index })),
  );
  const dataset: Dataset = {
    participants: people.map(({ participant, arm, value, index }) => ({
      participant,
      arm,
      status: value === null ? 'timed-out' : 'completed',
      values: { 'excluded.hasty': Number(index < excluded) },
    })),
    observations: people
      .filter(({ value }) => value !== null)
      .map((person) => ({ ...person, outcome: 'main', item: null, pre: null, post: null, partner: null })),
    run: {
      ids: ['test.1'],
      mode: 'simulated',
      recruiting: false,
      unblindedAt: null,
      studySha256: '',
      turnedAway: {},
    },
  };
  return analyseStudy(study, dataset);
}

const times = (count, values) => Array.from({ length: count }, () => values).flat();
const [LOW, HIGH] = [times(10, [1, 2, 3]), times(10, [3, 4, 5])];
const wordsOf = (report) => report.replace(/<[^>]*>/g, '').replace(/\s+/g, ' ');
const figuresOf = (report) =>
  [...report.matchAll(/base64,([^"]*)/g)].map(([, data]) => Buffer.from(data, 'base64').toString());

describe('the findings', () => {
  const findings = async (...args) => wordsOf(renderReport(await resultsOf(...args)));

  it('give a clear difference its size and direction', async () => {
    expect(await findings(LOW, HIGH)).toContain(
      'For “Test treated” it was 2.00 higher than for “Test control”',
    );
    expect(await findings(HIGH, LOW)).toContain('2.00 lower than');
  });

  it('claim no difference where the interval holds zero, or where there is none', async () => {
    expect(await findings(LOW, LOW)).toContain('There was no clear difference');
    const empty = await findings(LOW, []);
    expect(empty).toContain('is not estimable');
    expect(empty).not.toMatch(/NaN|Infinity|undefined|null/);
  });

  it('draw no conclusion from a difference that unequal loss could account for', async () => {
    const text = await findings([...LOW.slice(0, 9), ...times(21, [null])], HIGH);
    expect(text).toMatch(
      /is inconclusive\..*lost people at different rates.*21 of 30 people in “Test control”/,
    );
    expect(text).not.toContain('higher than');
  });

  it('lead with the main effects of a crossed design', () => {
    const study = exampleStudy({
      arms: [{ id: 'none', control: true }],
      factors: [
        { id: 'size', levels: [{ id: 's' }, { id: 'l' }] },
        { id: 'tone', levels: [{ id: 'dry' }, { id: 'warm' }] },
      ],
      outcomes: [{ id: 'belief', type: 'mean', from: 'after.belief' }],
      analysis: { resamples: 1000 },
    });
    const people = ['none', 's-dry', 's-warm', 'l-dry', 'l-warm'].flatMap((arm) =>
      LOW.map((value, index) => ({
        participant: `${arm}${index}`,
        arm,
        status: 'completed',
        measures: measures({ 'after.belief': value + (arm.endsWith('warm') ? 5 : 0) }),
      })),
    );
    expect(wordsOf(renderReport(analyseStudy(study, datasetOf(study, people))))).toMatch(
      /belief There was no clear difference for “size: l vs s”[^“]*a difference of 5.00 for “tone: warm vs dry”/,
    );
  });

  it('say when dropouts or exclusions could undo a difference', async () => {
    expect(await findings(LOW, HIGH)).not.toMatch(/they could explain|exclusions it is/);
    expect(await findings([...LOW, ...times(30, [null])], HIGH)).toContain(
      'in the worst case, they could explain the difference',
    );
    expect(await findings(LOW, times(10, [2, 3, 4]), { excluded: 27 })).toContain(
      'With the planned exclusions it is not clear',
    );
    const late = await findings(LOW, HIGH, { excluded: 26, excludeBy: 'flags.speeding' });
    expect(late).not.toContain('With the planned exclusions it is');
    expect(late).toContain('Do not draw conclusions from that analysis.');
  });
});

describe('the report', () => {
  it('shows text as text, also in its figures, and fetches nothing', async () => {
    const name = '"><b id=x>&\u0007</svg>';
    const published = [{ label: name, estimate: 0.5, source: name }];
    const outcome = { type: 'likert', from: 'ask.liking', published };
    const report = renderReport(await resultsOf(LOW, HIGH, { name, outcome, excluded: 2 }));
    for (const markup of [report, ...figuresOf(report)])
      expect(markup).not.toMatch(/<b |&(?![\w#]+;)|[^\P{Cc}\n]/u);
    expect(report).toContain('&lt;b id=x&gt;');
    expect(report).not.toMatch(/<script|src=|url\(|href="(?!#|data:)/);
  });

  it('marks every downloaded figure as simulated, and gives published figures their source', async () => {
    const published = [{ label: 'Theirs', estimate: 4.1, margin: 0.95, source: 'Their paper' }];
    const report = renderReport(await resultsOf(LOW, HIGH, { outcome: { published } }));
    const figures = figuresOf(report);
    expect(figures).toHaveLength(5);
    for (const svg of figures) expect(svg).toMatch(/^<svg xmlns=.*Simulated participants/s);
    expect(figures[1]).toMatch(/Their paper.*Theirs \(published\).*4\.10 ± 0\.95/s);
  });

  it('is the same for results that were saved and read back, and labels exploratory ones', async () => {
    const results = await resultsOf(LOW, HIGH);
    expect(renderReport(JSON.parse(JSON.stringify(results)))).toBe(renderReport(results));
    expect(renderReport(results)).not.toContain('Exploratory');
    expect(renderReport({ ...results, exploratory: true })).toContain('Exploratory');
  });

  it('keeps to a size that opens with 200 arms and 40 outcomes, and says what it left out', async () => {
    const results = await resultsOf(LOW, HIGH);
    const [outcome] = results.outcomes;
    const each = (one, key) => Array.from({ length: 200 }, (_, index) => ({ ...one, [key]: `arm-${index}` }));
    const wide = {
      ...outcome,
      arms: each(outcome.arms[0], 'arm'),
      contrasts: times(10, each(outcome.contrasts[0], 'arm')),
    };
    const report = renderReport({
      ...results,
      arms: each(results.arms[1], 'id'),
      outcomes: times(40, [wide]),
      flow: { ...results.flow, arms: each(results.flow.arms[0], 'arm') },
    });
    expect(report.length).toBeLessThan(15_000_000);
    expect(report).toContain('The first 40 of 200 arms are drawn.');
    expect(report).toContain('These are the first 200 of 2000 rows.');
  }, 60_000);
});
