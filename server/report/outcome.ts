import { formatPeople } from '../../shared/format.ts';
import type { Comparison, OutcomeResult } from '../../shared/results.ts';
import { formatP } from '../stats/format.ts';
import { balanceTable } from './flow.ts';
import { itemsPart, subgroupPart } from './breakdowns.ts';
import { armsFigure, contrastsFigure, notesOn, type ComparisonDisplay } from './comparison.ts';
import { armsTable, contrastsTable, tablesOf } from './comparison-tables.ts';
import { drawnFigure, moderationFigure } from './drawn.ts';
import { type Content, html } from './html.ts';
import { isPublishedAsShare, numbersFor, numbersOf, type Setting } from './numbers.ts';
import { details, facts, MOST_ROWS, table } from './parts.ts';
import { distributionFigure, distributionTable, likertFigure, prePostFigure } from './plots/shapes.ts';

function sharesOf(
  outcome: OutcomeResult,
  whole: ComparisonDisplay,
): { share: OutcomeResult['shares'][number]; subject: ComparisonDisplay }[] {
  return outcome.shares.map((share) => ({
    share,
    subject: {
      ...whole,
      name: `${whole.name}-${share.id}`,
      title: `${outcome.label}: ${share.label.replace(/^\p{Lu}/u, (first) => first.toLowerCase())}`,
      numbers: numbersFor([...share.arms, ...share.contrasts], true),
    },
  }));
}

/** Both analyses in adjacent columns. They list the same arms and contrasts, in the same order. */
function exclusionsTable(
  all: Comparison,
  kept: Comparison,
  { title, numbers, setting }: ComparisonDisplay,
): Content {
  const arms = all.arms.map((arm, index) => [
    setting.armName(arm.arm),
    ...[arm, kept.arms[index]].flatMap((one) => (one ? [numbers.level(one), formatPeople(one.n)] : [])),
  ]);
  const contrasts = all.contrasts
    .slice(0, MOST_ROWS)
    .map((contrast, index) => [
      setting.contrastName(contrast),
      ...[contrast, kept.contrasts[index]].flatMap((one) =>
        one ? [numbers.difference(one), one.p !== null && `p ${formatP(one.p, true)}`] : [],
      ),
    ]);
  return table({
    caption: `${title}, with and without exclusions`,
    head: ['Arm or comparison', 'Everyone', 'Basis', 'With exclusions', 'Basis'],
    rows: [...arms, ...contrasts],
    total: all.arms.length + all.contrasts.length,
  });
}

function regressionTables(
  { regressions, covariates }: OutcomeResult,
  { title, setting }: ComparisonDisplay,
): Content {
  return regressions.map(({ group, terms, n }) =>
    table({
      caption: `${title}: regression on arm and ${covariates ? 'covariates' : 'baseline'}${group ? `, in ${group}` : ''} (${formatPeople(n)})`,
      head: ['Term', `Coefficient [${setting.level} CI]`, 'Robust SE', 'p'],
      rows: terms.map((term) => {
        const numbers = numbersFor([term], false);
        return [setting.armName(term.term), numbers.level(term), numbers.bare(term.se), formatP(term.p)];
      }),
    }),
  );
}

function moderationTable(
  { moderation }: OutcomeResult,
  { title, numbers, setting }: ComparisonDisplay,
): Content {
  if (!moderation) return [];
  const { moderator, slopes } = moderation;
  const points = slopes[0]?.effects.map(({ at }) => `At ${at}`) ?? [];
  return table({
    caption: `${title}: differences along ${moderator}, with ${setting.level} intervals`,
    head: ['Comparison', 'Change for each unit', 'Holm p', ...points],
    rows: slopes.map((slope) => [
      slope.label,
      numbersFor([slope], numbers.rate).difference(slope),
      formatP(slope.pAdjusted),
      ...slope.effects.map((effect) => numbers.difference(effect)),
    ]),
  });
}

/** All about one outcome. `second` is the same outcome with the declared exclusions. */
export function outcomeBody(
  outcome: OutcomeResult,
  second: OutcomeResult | undefined,
  setting: Setting,
): Content {
  const { id, label, unit, type, published } = outcome;
  const title =
    unit && !label.toLowerCase().includes(unit.toLowerCase().replace(/s$/, ''))
      ? `${label} (${unit})`
      : label;
  const subject = { name: id, title, numbers: numbersOf(outcome), setting };
  if (outcome.arms.every(({ n }) => n === 0))
    return html`<p>Not estimable: nobody has a value for this outcome.</p>`;

  const shares = sharesOf(outcome, subject);
  const asShare = isPublishedAsShare(outcome);
  const main = type === 'likert' ? { ...subject, title: `${label}: average rating` } : subject;
  const hasDistribution = type !== 'proportion' && outcome.arms.every(({ prePost }) => !prePost);
  // One estimate with nothing beside it makes no figure.
  const isAlone = outcome.arms.length === 1 && (asShare || published.length === 0);
  return [
    type === 'likert' && likertFigure([outcome], `${id}-answers`, setting),
    isAlone
      ? facts([
          [`${main.title} [${setting.level} CI]`, main.numbers.level(outcome.arms[0]!)],
          ['People', outcome.arms[0]!.n],
        ])
      : armsFigure(outcome, main, {
          published: asShare ? [] : published,
          reference: type === 'shift' ? 0 : undefined,
        }),
    contrastsFigure(outcome, main),
    drawnFigure(outcome, main),
    moderationFigure(outcome, main),
    moderationTable(outcome, main),
    notesOn(outcome, setting),
    hasDistribution && type !== 'likert' && distributionFigure(outcome, subject),
    prePostFigure(outcome, subject),
    shares.map(({ share, subject: own }) => [
      armsFigure(share, own, { published: asShare && share.id === 'agree' ? published : [] }),
      notesOn(share, setting),
    ]),
    details('Tables: estimates, effect sizes, bounds and missing answers', [
      armsTable(outcome.arms, main),
      contrastsTable(outcome.contrasts, main),
      hasDistribution && distributionTable(outcome, subject),
      shares.map(({ share, subject: own }) => tablesOf(share, own)),
      regressionTables(outcome, subject),
      balanceTable(
        `${label}: missing answers`,
        outcome.attrition.map((test) => ['Do arms differ in who is missing?', test]),
      ),
    ]),
    second &&
      details('With and without the planned exclusions', [
        exclusionsTable(outcome, second, main),
        notesOn(second, setting),
        shares.map(({ share, subject: own }, index) => exclusionsTable(share, second.shares[index]!, own)),
      ]),
    itemsPart(outcome, subject),
    outcome.subgroups.map((subgroup) => subgroupPart(subgroup, subject)),
  ];
}
