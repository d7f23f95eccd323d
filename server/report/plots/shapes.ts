import { group } from 'd3-array';
import type { ArmResult, OutcomeResult } from '../../../shared/results.ts';
import { rangeOf } from '../../stats/numbers.ts';
import { barPlot, likertPlot } from './bars.ts';
import { MOST_PLOTTED, type ComparisonDisplay } from '../comparison.ts';
import { figure } from './figure.ts';
import type { Content } from '../html.ts';
import type { Setting } from '../numbers.ts';
import { table } from '../parts.ts';
import { scatterPlot } from './scatter.ts';

const MOST_PANELS = 12;

const firstOf = (most: number, all: number): string =>
  all > most ? ` The first ${most} of ${all} are drawn.` : '';
const counted = ({ arms }: OutcomeResult): ArmResult[] =>
  arms.filter(({ distribution, n }) => distribution && n > 0);
const nameOf = (value: number): string => String(Number(value.toPrecision(3))).replace('-', '−');

function pointsOf(outcome: OutcomeResult): string[] {
  const values = counted(outcome)[0]?.distribution ?? [];
  return values.map(
    ({ value }) => outcome.labels?.[outcome.codes?.indexOf(value) ?? value - 1] ?? nameOf(value),
  );
}

/** Diverging bars for Likert outcomes that share one scale. */
export function likertFigure(outcomes: OutcomeResult[], name: string, { armName, stamp }: Setting): Content {
  const rows = outcomes.flatMap((outcome) =>
    counted(outcome).map(({ arm, distribution = [] }) => ({
      label: [
        outcomes.length > 1 && outcome.label,
        (outcomes.length === 1 || outcome.arms.length > 1) && armName(arm),
      ]
        .filter(Boolean)
        .join(': '),
      counts: distribution.map(({ count }) => count),
    })),
  );
  const points = outcomes.map(pointsOf).find(({ length }) => length > 1);
  if (!points) return null;
  const caption = `${outcomes.length > 1 ? 'All ratings' : outcomes[0]!.label}: the share who gave each answer. The line is the middle of the scale.`;
  const plot = likertPlot(points, rows.slice(0, MOST_PLOTTED));
  return figure({ name, caption: caption + firstOf(MOST_PLOTTED, rows.length), plot, stamp });
}

/** The primary ratings side by side, where several have one scale. */
export function likertOverview(setting: Setting): Content {
  const { outcomes, study } = setting.results;
  const ratings = outcomes.filter(({ type, primary }) => type === 'likert' && primary);
  return [...group(ratings, ({ labels }) => labels?.join('\n')).values()]
    .filter((alike) => alike.length > 1)
    .map((alike, index) => likertFigure(alike, `${study?.id}-ratings-${index + 1}`, setting));
}

export function distributionFigure(
  outcome: OutcomeResult,
  { name, title, setting }: ComparisonDisplay,
): Content {
  const [arms, points] = [counted(outcome), pointsOf(outcome)];
  if (points.length < 2) return null;
  const shown = arms.slice(0, MOST_PANELS).map(({ arm, rows, distribution = [] }) => ({
    title: setting.armName(arm),
    shares: distribution.map(({ count }) => count / rows),
  }));
  return figure({
    name: `${name}-distribution`,
    caption: `${title}: how often each value occurred.${firstOf(MOST_PANELS, arms.length)}`,
    stamp: setting.stamp,
    plot: barPlot(points, shown, title),
  });
}

export function distributionTable(outcome: OutcomeResult, { title, setting }: ComparisonDisplay): Content {
  return table({
    caption: `${title}: answers at each value`,
    head: ['Arm', ...pointsOf(outcome)],
    rows: counted(outcome).map(({ arm, distribution = [] }) => [
      setting.armName(arm),
      ...distribution.map(({ count }) => count),
    ]),
  });
}

export function prePostFigure(outcome: OutcomeResult, { name, title, setting }: ComparisonDisplay): Content {
  const arms = outcome.arms.flatMap(({ arm, prePost }) => (prePost ? [{ arm, ...prePost }] : []));
  if (arms.length === 0) return null;
  const shown = arms.slice(0, MOST_PANELS / 2);
  const cells = shown.flatMap((arm, panel) => arm.cells.map((cell) => ({ ...cell, panel })));
  const most = Math.max(6, ...cells.map(({ count }) => count));
  const domain = rangeOf([...cells.flatMap(({ pre, post }) => [pre, post]), ...(outcome.range ?? [])]);
  const plot = scatterPlot({
    points: cells.map(({ pre, post, count, panel }) => ({ x: pre, y: post, weight: count / most, panel })),
    x: { label: 'Before', domain },
    y: { label: 'After', domain },
    titles: shown.map(({ arm }) => setting.armName(arm)),
    diagonal: true,
    crosses: shown.map(({ pre, post }, panel) => ({ x: pre, y: post, panel })),
  });
  return figure({
    name: `${name}-before-and-after`,
    caption:
      `${title}: answers before and after. Those above the dashed line moved up. ` +
      `Larger circles stand for more answers, and the cross is the average.${firstOf(shown.length, arms.length)}`,
    stamp: setting.stamp,
    plot,
  });
}
