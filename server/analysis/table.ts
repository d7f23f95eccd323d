import { group } from 'd3-array';
import { UserError } from '../../shared/errors.ts';
import { formatCount } from '../../shared/format.ts';
import type { ArmInfo, Results } from '../../shared/results.ts';
import { DEFAULT_RESAMPLES, DEFAULT_SEED } from '../stats/bootstrap.ts';
import type { Design } from '../stats/compare.ts';
import { namedContrast, pairContrast, standardContrasts } from '../stats/comparisons.ts';
import { LEVEL } from '../stats/distributions.ts';
import type { OutcomeInput } from '../stats/outcome.ts';
import type { Table } from '../tables/table.ts';
import { addedContrast, findLevel } from './choices.ts';
import { finishResults } from './finish.ts';
import { analyseWithMissing } from './missing/missing.ts';
import { cleanTable } from './table/clean.ts';
import type { TableRequest } from './table/request.ts';
import { rowsOf, type TableRows } from './table/rows.ts';

export type { TableRequest };

const MAX_ARMS_IN_PAIRS = 50;

function designOf(levels: string[], request: TableRequest): Design {
  const control =
    request.control === undefined ? undefined : findLevel(request.control, levels, `column "${request.arm}"`);
  const arms = levels
    .map((id): ArmInfo => ({ id, label: id, control: id === control, levels: {}, models: [] }))
    .sort((a, b) => Number(b.control) - Number(a.control));
  const inPairs = request.allPairs || control === undefined;
  if (inPairs && arms.length > MAX_ARMS_IN_PAIRS) {
    throw new UserError(
      'too-large',
      `Comparing every pair is limited to ${MAX_ARMS_IN_PAIRS} arms, and there are ${arms.length}. Use --control alone.`,
    );
  }
  const added = (request.contrast ?? []).map((text) =>
    namedContrast(addedContrast(text, arms), 'exploratory'),
  );
  const standard = inPairs
    ? standardContrasts(arms)
    : arms.slice(1).map((arm) => pairContrast(arm, arms[0]!));
  return { arms, contrasts: [...standard, ...added] };
}

function refuseClashes(table: Table, request: TableRequest): void {
  const { arm, outcome, baseline, covariate = [], moderator, cluster, control, contrast } = request;
  if (
    arm === undefined &&
    [control, contrast, covariate[0], moderator].some((option) => option !== undefined)
  )
    throw new UserError(
      'invalid',
      `Name the column of arms with --arm. ${table.name} has: ${table.columns.join(', ')}.`,
    );
  const own = [arm, outcome].flatMap((column) => (column === undefined ? [] : table.indexOf(column)));
  const twice = [baseline, ...covariate, moderator, cluster].find(
    (column) => column !== undefined && own.includes(table.indexOf(column)),
  );
  if (twice !== undefined)
    throw new UserError(
      'invalid',
      `"${twice}" is the arm or the outcome, so it cannot also be adjusted for or clustered by.`,
    );
}

/** With no arms, each person's two values become two rows, which are compared in pairs. */
function beforeAndAfter({ rows, gaps, notes, ...rest }: TableRows, before: string, after: string): TableRows {
  const unpaired = rows.filter((row) => row.pre === null);
  return {
    ...rest,
    rows: rows.flatMap(({ pre, ...row }) =>
      pre === null
        ? []
        : [
            { ...row, arm: before, value: pre, pre: null, post: null },
            { ...row, arm: after, pre: null, post: null },
          ],
    ),
    gaps: [...gaps, ...unpaired].flatMap(({ participant }) =>
      [before, after].map((arm) => ({ arm, participant })),
    ),
    notes: [
      `There is no --arm, so each person's "${after}" is compared with their "${before}".`,
      ...notes,
      ...(unpaired.length > 0
        ? [`Left out: ${formatCount(unpaired.length, 'row')} with a missing value in "${before}".`]
        : []),
    ],
  };
}

/** Someone is lost to an arm if none of their rows in it has a value. */
function lossesOf({ rows, gaps }: TableRows): OutcomeInput['lostIn'] {
  const answered = new Set(gaps.length > 0 ? rows.map((row) => `${row.arm}\n${row.participant}`) : []);
  const lost = group(
    gaps.filter((gap) => !answered.has(`${gap.arm}\n${gap.participant}`)),
    (gap) => gap.arm,
  );
  return (arm) => new Set(lost.get(arm)?.map((gap) => gap.participant)).size;
}

/** The analysis of one outcome in anyone's table. */
export function analyseTable(table: Table, request: TableRequest): Results {
  const { arm, outcome, baseline, subgroup, range, cluster, moderator } = request;
  const { seed = DEFAULT_SEED, resamples = DEFAULT_RESAMPLES, method = 'studentized' } = request;
  refuseClashes(table, request);
  const clean = cleanTable(table, request);
  const paired = arm === undefined && baseline !== undefined;
  const read = paired ? beforeAndAfter(rowsOf(clean, request), baseline, outcome) : rowsOf(clean, request);
  const { rows, subgroupLevels: levels } = read;
  if (rows.length === 0) {
    const other = arm ?? baseline;
    throw new UserError(
      'invalid',
      `${table.name} has no row with ${other === undefined ? '' : `both "${other}" and `}"${outcome}".`,
    );
  }

  const design = paired
    ? designOf([baseline, outcome], { outcome, control: baseline })
    : designOf(clean.levels, request);
  const binary = (range ?? [0, 1]).join() === '0,1' && rows.every(({ value }) => value === 0 || value === 1);
  // Someone who asks for a bootstrap by name gets it, also for a rate.
  const textbook = request.method !== undefined;
  const rate = binary && !textbook;
  const input: OutcomeInput = {
    heading: {
      id: outcome,
      label: outcome,
      type: rate ? 'proportion' : 'mean',
      primary: true,
      range: rate ? [0, 1] : range,
      published: [],
    },
    design,
    rows,
    hasBaseline: baseline !== undefined && !paired,
    covariates: request.covariate,
    cluster,
    moderator,
    lostIn: lossesOf(read),
    subgroups: levels && [
      { id: subgroup!, label: subgroup!, exploratory: true, levels, levelOf: (row) => row.item ?? undefined },
    ],
  };
  const results = {
    seed,
    resamples,
    level: LEVEL,
    exploratory: true,
    scripted: false,
    notes: read.notes,
    arms: [...design.arms],
    outcomes: analyseWithMissing([input], { seed, resamples, method, textbook }),
    scales: [],
  };
  return finishResults(results, textbook);
}
