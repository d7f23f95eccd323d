import type { ArmResult, Comparison, Contrast, Span } from '../../shared/results.ts';
import { formatP, METHOD_NAMES } from '../stats/format.ts';
import type { ComparisonDisplay } from './comparison.ts';
import type { Content } from './html.ts';
import { MOST_ROWS, notes, table } from './parts.ts';

export function armsTable(arms: ArmResult[], { title, numbers, setting }: ComparisonDisplay): Content {
  const anyRepeated = arms.some(({ n, rows }) => rows > n);
  const anyMissing = arms.some(({ missing }) => missing);
  return table({
    caption: `${title}, by arm`,
    head: [
      'Arm',
      `Estimate [${setting.level} CI]`,
      'People',
      'Answers',
      'Missing',
      `${setting.level} CI, allowing for missing answers`,
      'SD',
      'Before',
      'After',
      'Method',
    ],
    rows: arms.map((arm) => [
      setting.armName(arm.arm),
      numbers.level(arm),
      arm.n,
      anyRepeated && arm.rows,
      anyMissing && arm.missing,
      arm.bounds?.interval && numbers.span(arm.bounds.interval),
      !numbers.rate && arm.sd !== null && numbers.bare(arm.sd),
      arm.prePost && numbers.bare(arm.prePost.pre),
      arm.prePost && numbers.bare(arm.prePost.post),
      METHOD_NAMES[arm.method],
    ]),
  });
}

function effectSize(size?: Span): string | undefined {
  return (
    size &&
    `${size.estimate.toFixed(2)} [${size.low.toFixed(2)}, ${size.high.toFixed(2)}]`.replaceAll('-', '−')
  );
}

export function contrastsTable(
  contrasts: Contrast[],
  { title, numbers, setting }: ComparisonDisplay,
): Content {
  const shown = contrasts.slice(0, MOST_ROWS);
  const nameOf = (contrast: Contrast): string =>
    setting.contrastName(contrast) + (contrast.kind === 'exploratory' ? ' (exploratory)' : '');
  const checked = shown.filter(({ adjusted, unadjusted, bounds }) => adjusted ?? unadjusted ?? bounds);
  return [
    table({
      caption: `${title}: differences`,
      head: [
        'Comparison',
        `Difference [${setting.level} CI]`,
        'p',
        'Holm p',
        "Hedges' g",
        'Odds ratio',
        'Method',
      ],
      total: contrasts.length,
      rows: shown.map((contrast) => [
        nameOf(contrast),
        numbers.difference(contrast),
        formatP(contrast.p),
        formatP(contrast.pAdjusted),
        effectSize(contrast.hedgesG),
        effectSize(contrast.oddsRatio),
        METHOD_NAMES[contrast.method],
      ]),
    }),
    table({
      caption: `${title}: how far the differences depend on assumptions`,
      head: [
        'Comparison',
        'Adjusted for the baseline',
        'Unadjusted',
        'Range of possible estimates',
        `${setting.level} CI, allowing for missing answers`,
      ],
      rows: checked.map((contrast) => [
        nameOf(contrast),
        contrast.adjusted && numbers.difference(contrast.adjusted),
        contrast.unadjusted && numbers.difference(contrast.unadjusted),
        contrast.bounds && numbers.span(contrast.bounds),
        contrast.bounds?.interval && numbers.span(contrast.bounds.interval),
      ]),
    }),
    notes(
      checked.flatMap(({ bounds }) => {
        const ends = bounds?.extremes === 'scale' ? "the scale's ends" : 'the most extreme values seen';
        return bounds
          ? `The range shows the lowest and highest estimate if the missing answers lay at ${ends} (Manski's bounds). The interval beside it adds sampling error.`
          : [];
      }),
    ),
  ];
}

export function tablesOf({ arms, contrasts }: Comparison, subject: ComparisonDisplay): Content {
  return [armsTable(arms, subject), contrastsTable(contrasts, subject)];
}
