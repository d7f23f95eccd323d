import { DELIVERY_FLAGS, MESSAGE_FLAGS } from '../../shared/message-flags.ts';
import type {
  ArmResult,
  Comparison,
  Contrast,
  Flow,
  Moderation,
  OutcomeResult,
  Results,
  Span,
} from '../../shared/results.ts';
import { decimalsFor, formatEstimate, formatNumber, formatP, METHOD_NAMES } from '../stats/format.ts';

type Line = { cells: string[]; notes?: readonly string[] };

/** Names come from files, and a terminal would obey the control characters in them. */
const plain = (text: string): string => text.replace(/\p{Cc}/gu, ' ');

/** Aligns the columns, drops those that are empty, and turns notes into footnotes. */
export function textTable(header: readonly string[], lines: readonly Line[]): string[] {
  if (lines.length === 0) return [];
  const footnotes = [...new Set(lines.flatMap(({ notes = [] }) => notes))];
  const marks = ({ notes = [] }: Line): string =>
    notes.map((note) => `(${footnotes.indexOf(note) + 1})`).join('');
  const rows = [[...header, ''], ...lines.map((line) => [...line.cells.map(plain), marks(line)])];
  const columns = [...rows[0]!.keys()]
    .filter((column) => rows.slice(1).some((row) => row[column]))
    .map((column) => ({ column, width: rows.reduce((most, row) => Math.max(most, row[column]!.length), 0) }));
  return [
    ...rows.map((row) =>
      `  ${columns.map(({ column, width }) => row[column]!.padEnd(width)).join('  ')}`.trimEnd(),
    ),
    ...footnotes.map((note, index) => `  (${index + 1}) ${plain(note)}`),
    '',
  ];
}

function effectSize({ oddsRatio, hedgesG }: Contrast): string {
  const show = (name: string, span?: Span): string => (span ? `${name} ${span.estimate.toFixed(2)}` : '');
  return show('OR', oddsRatio) || show('g', hedgesG);
}

function spanText(span: { low: number; high: number } | undefined, rate: boolean, decimals: number): string {
  return span ? `[${[span.low, span.high].map((end) => formatNumber(end, decimals, rate)).join(', ')}]` : '';
}

function footnotesOf({ notes, caveats = [], inconclusive }: ArmResult | Contrast): string[] {
  return [
    ...(inconclusive
      ? ['Inconclusive: dropout or selection could explain this result. See its other notes.']
      : []),
    ...notes,
    ...caveats,
  ];
}

function contrastTable(
  contrasts: readonly Contrast[],
  rate: boolean,
  decimals = decimalsFor(contrasts, rate),
): string[] {
  const header = [
    'Contrast',
    'Difference [95% CI]',
    'p',
    'Holm p',
    'Size',
    'Adjusted',
    'Unadjusted',
    'Range with missing',
    'CI with missing',
    'Method',
  ];
  const lines = contrasts.map((contrast) => {
    const { kind, label, arm, versus, adjusted, unadjusted, bounds } = contrast;
    const name =
      kind === 'arms' ? `${arm} vs ${versus}` : kind === 'exploratory' ? `${label} (exploratory)` : label;
    return {
      cells: [
        name,
        formatEstimate(contrast, rate, decimals).replace('%', ' pp'),
        formatP(contrast.p),
        formatP(contrast.pAdjusted),
        effectSize(contrast),
        adjusted ? formatEstimate(adjusted, rate, decimals) : '',
        unadjusted ? formatEstimate(unadjusted, rate, decimals) : '',
        spanText(bounds, rate, decimals),
        spanText(bounds?.interval, rate, decimals),
        contrast.low === null ? '' : METHOD_NAMES[contrast.method],
      ],
      notes: footnotesOf(contrast),
    };
  });
  return textTable(header, lines);
}

function comparisonTables({ arms, contrasts }: Comparison, rate: boolean): string[] {
  const decimals = decimalsFor([...arms, ...contrasts], rate);
  const repeated = arms.some(({ n, rows }) => rows > n);
  const anyLost = arms.some(({ missing }) => missing);
  const lines = arms.map((arm) => ({
    cells: [
      arm.arm,
      String(arm.n),
      repeated ? String(arm.rows) : '',
      anyLost ? String(arm.missing) : '',
      formatEstimate(arm, rate, decimals),
      spanText(arm.bounds?.interval, rate, decimals),
      arm.low === null ? '' : METHOD_NAMES[arm.method],
    ],
    // A contrast carries the caveats of its arms.
    notes: contrasts.length > 0 ? arm.notes : footnotesOf(arm),
  }));
  const header = [
    'Arm',
    'People',
    'Rows',
    'Missing',
    `${rate ? 'Rate' : 'Mean'} [95% CI]`,
    'CI with missing',
    'Method',
  ];
  return [...textTable(header, lines), ...contrastTable(contrasts, rate, decimals)];
}

function moderationTable({ moderator, slopes }: Moderation, rate: boolean): string[] {
  const decimals = decimalsFor(
    slopes.flatMap(({ effects }) => effects),
    rate,
  );
  const points = slopes[0]?.effects.map(({ at }) => plain(`At ${moderator} = ${at}`)) ?? [];
  const lines = slopes.map((slope) => ({
    cells: [
      slope.label,
      formatEstimate(slope, rate).replace('%', ' pp'),
      formatP(slope.p),
      formatP(slope.pAdjusted),
      ...slope.effects.map((effect) => formatEstimate(effect, rate, decimals).replace('%', ' pp')),
    ],
    notes: slope.notes,
  }));
  return textTable(
    ['Contrast', plain(`Change for each unit of ${moderator}`), 'p', 'Holm p', ...points],
    lines,
  );
}

function outcomeTables(outcome: OutcomeResult): string[] {
  const rate = outcome.type === 'proportion';
  const itemDecimals = decimalsFor(outcome.items, rate);
  const tags = [
    outcome.label !== outcome.id && outcome.id,
    outcome.unit,
    outcome.primary && 'primary',
    outcome.exploratory && 'exploratory',
    outcome.covariates && `adjusted for ${outcome.covariates.join(' + ')}`,
    outcome.cluster && `clustered by ${outcome.cluster}`,
  ].filter(Boolean);
  return [
    plain(`${outcome.label}${tags.length > 0 ? ` (${tags.join(', ')})` : ''}`),
    ...comparisonTables(outcome, rate),
    ...(outcome.moderation ? moderationTable(outcome.moderation, rate) : []),
    ...outcome.shares.flatMap((share) => [plain(`  ${share.label}`), ...comparisonTables(share, true)]),
    ...outcome.subgroups.flatMap(({ label, exploratory, caveat, levels, differences }) => [
      ...(caveat ? [plain(`  ${label}: ${caveat}`)] : []),
      ...levels.flatMap((level) => [
        plain(`  ${label}: ${level.level}${exploratory ? ' (exploratory)' : ''}`),
        ...comparisonTables(level, rate),
      ]),
      ...contrastTable(differences, rate),
    ]),
    ...textTable(
      ['Item', 'People', 'All arms [95% CI]'],
      outcome.items.map((item) => ({
        cells: [item.item, String(item.n), formatEstimate(item, rate, itemDecimals)],
        notes: item.notes,
      })),
    ),
  ];
}

function repliesTable(arms: Flow['arms']): string[] {
  const flags = DELIVERY_FLAGS.filter((flag) => arms.some(({ replies }) => replies?.[flag]));
  const lines = arms.map(({ arm, replies }) => ({
    cells: [arm, ...['total', ...flags].map((key) => String(replies?.[key] ?? 0))],
  }));
  return flags.length > 0
    ? textTable(['Arm', 'Replies', ...flags.map((flag) => MESSAGE_FLAGS[flag])], lines)
    : [];
}

function flowTable({ arrived, consented, arms }: Flow): string[] {
  const keys = ['assigned', 'completed', 'excluded', 'skippedChats', 'refusals', 'failures'] as const;
  const header = [
    'Arm',
    'Assigned',
    'Completed',
    'Excluded',
    'Left a chat early',
    'Model refused',
    'Model failed',
  ];
  const lines = arms.map((arm) => ({ cells: [arm.arm, ...keys.map((key) => String(arm[key]))] }));
  return [
    `People: ${arrived} arrived, ${consented} consented`,
    ...textTable(header, lines),
    ...repliesTable(arms),
  ];
}

/** The results as tables for a terminal. */
export function resultsText(results: Results): string {
  const { study, flow, withExclusions, scales } = results;
  const notes = [
    ...results.notes,
    ...results.arms.flatMap(({ id, note }) => (note ? [`${id}: ${note}`] : [])),
  ];
  return [
    ...(study ? [plain(study.name), ''] : []),
    ...(notes.length > 0 ? [...notes.map((note) => `Note: ${plain(note)}`), ''] : []),
    ...(flow ? flowTable(flow) : []),
    ...results.outcomes.flatMap(outcomeTables),
    ...(withExclusions
      ? [
          'WITH THE PLANNED EXCLUSIONS',
          ...(flow?.exclusions ?? []).flatMap(({ caveat }) => (caveat ? `Note: ${plain(caveat)}` : [])),
          '',
          ...withExclusions.flatMap((outcome) => outcomeTables({ ...outcome, items: [] })),
        ]
      : []),
    ...textTable(
      ['Scale', 'Items', 'People', "Cronbach's alpha"],
      scales.map((scale) => ({
        cells: [scale.id, String(scale.items), String(scale.n), scale.alpha?.toFixed(2) ?? ''],
        notes: scale.notes,
      })),
    ),
    `Seed ${results.seed}, ${results.resamples} resamples.\n`,
    ...(results.otherRuns ?? []).map(
      (other) => `ANALYSED SEPARATELY: ${plain(other.run?.ids.join(', ') ?? '')}\n\n${resultsText(other)}`,
    ),
  ].join('\n');
}
