// How an effect varies: between the levels that a repeat draws, and along a moderator.
import type { Contrast, OutcomeResult } from '../../shared/results.ts';
import { type ComparisonDisplay, contrastRow, differenceForest, forestFigure } from './comparison.ts';
import type { Content } from './html.ts';
import { figure } from './plots/figure.ts';
import { moderationPlot } from './plots/moderation.ts';

const MOST_PANELS = 6;

export function drawnContrastsOf({ subgroups }: OutcomeResult): Contrast[] {
  return subgroups.flatMap(({ differences }) => differences.filter(({ kind }) => kind === 'drawn'));
}

export function drawnFigure(outcome: OutcomeResult, subject: ComparisonDisplay): Content {
  const rows = drawnContrastsOf(outcome).map((contrast) => contrastRow(contrast, subject));
  const caption = `${subject.title}: differences between the levels that were drawn, with ${subject.setting.level} intervals.`;
  return forestFigure(subject, 'drawn', caption, differenceForest(rows, subject));
}

export function moderationFigure(
  { moderation }: OutcomeResult,
  { name, title, numbers, setting }: ComparisonDisplay,
): Content {
  const slopes = moderation?.slopes.filter(({ low }) => low !== null) ?? [];
  if (!moderation || slopes.length === 0) return null;
  const cut = slopes.length > MOST_PANELS ? ` The first ${MOST_PANELS} of ${slopes.length} are drawn.` : '';
  return figure({
    name: `${name}-moderation`,
    caption: `${title}: each difference along ${moderation.moderator}, with its ${setting.level} interval. The regression assumes a straight line.${cut}`,
    stamp: setting.stamp,
    plot: moderationPlot({ ...moderation, slopes: slopes.slice(0, MOST_PANELS) }, numbers.rate),
  });
}
