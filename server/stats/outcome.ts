import { ascending } from 'd3-array';
import type { Contrast, OutcomeResult } from '../../shared/results.ts';
import type { Estimator, Row, Settings } from './arm-data.ts';
import { attritionTests } from './balance.ts';
import { type Range, rangeOf } from './numbers.ts';
import { analyseItems, analyseShare, analyseSubgroup, type Share, type Subgroup } from './breakdowns.ts';
import { compare, type Design, type RegressionPlan } from './compare.ts';
import { correctFamily } from './contrast.ts';
import { distributionOf, prePostFor, valuesToCount } from './describe.ts';
import { analyseModeration } from './regression/moderation.ts';

type Heading = Pick<
  OutcomeResult,
  'id' | 'label' | 'type' | 'primary' | 'unit' | 'range' | 'labels' | 'agreeFrom' | 'published'
>;

/** One outcome and its data, whether they come from a study or from anyone's table. */
export interface OutcomeInput {
  heading: Heading;
  design: Design;
  rows: readonly Row[];
  hasBaseline: boolean;
  /** The names of the rows' `covariates` and `cluster`. With either, the contrasts come from a regression. */
  covariates?: string[];
  cluster?: string;
  /** The name of the rows' `moderator`. */
  moderator?: string;
  /** How many people an arm lost: those who should have a value, and have none. */
  lostIn(arm: string): number;
  /** Every value that the scale offers, where these are few. */
  values?: number[];
  shares?: Share[];
  subgroups?: Subgroup[];
  /** Asks for an estimate for each item of a bank. */
  itemLabels?: ReadonlyMap<string, string>;
}

/** Sums depend on the order of their terms in the last digit, so the rows are put in one that ignores the file's. */
function inOrder(rows: readonly Row[]): Row[] {
  return rows.toSorted(
    (a, b) =>
      a.value - b.value ||
      (a.pre ?? -Infinity) - (b.pre ?? -Infinity) ||
      ascending(a.moderator ?? -Infinity, b.moderator ?? -Infinity) ||
      (a.covariates === b.covariates ? 0 : ascending(String(a.covariates), String(b.covariates))) ||
      ascending(a.cluster ?? '', b.cluster ?? '') ||
      ascending(a.participant, b.participant) ||
      ascending(a.item ?? '', b.item ?? ''),
  );
}

export function rangeOfValues({ type, range }: Pick<Heading, 'type' | 'range'>): Range | undefined {
  if (type === 'proportion') return [0, 1];
  return type === 'shift' && range ? [range[0] - range[1], range[1] - range[0]] : range;
}

/** A shift already takes the baseline into account, so its regression stands beside it unless it adds covariates. */
function regressionFor({
  heading,
  hasBaseline: baseline,
  covariates = [],
  cluster,
}: OutcomeInput): RegressionPlan | undefined {
  if (!baseline && covariates.length === 0 && cluster === undefined) return undefined;
  return {
    baseline,
    covariates,
    use: heading.type === 'shift' && covariates.length === 0 ? 'beside' : 'main',
  };
}

function analyseOutcome(input: OutcomeInput, settings: Settings): OutcomeResult {
  const { heading, design, hasBaseline, covariates = [], cluster, moderator } = input;
  const rows = inOrder(input.rows);
  const estimator: Estimator = {
    ...settings,
    rate: heading.type === 'proportion',
    range: rangeOfValues(heading),
    extremes: rangeOf(rows.map((row) => row.value)),
  };
  const regression = regressionFor(input);
  const { arms, contrasts, data, regressions } = compare(rows, design, estimator, regression);
  const values = estimator.rate || heading.type === 'shift' ? undefined : valuesToCount(rows, input.values);
  const prePostOf = prePostFor(rows, heading.type === 'shift' ? heading.range : undefined);
  const lost = new Map(design.arms.map(({ id }) => [id, input.lostIn(id)]));
  const { published, ...title } = heading;
  return {
    ...title,
    arms: arms.map((arm) => ({
      ...arm,
      missing: lost.get(arm.arm),
      distribution: values && distributionOf(data.get(arm.arm)!.rows, values),
      prePost: prePostOf(data.get(arm.arm)!.rows),
    })),
    contrasts,
    shares: (input.shares ?? []).map((share) => analyseShare(rows, share, design, estimator)),
    subgroups: (input.subgroups ?? []).map((subgroup) =>
      analyseSubgroup(rows, subgroup, design, estimator, regression),
    ),
    items: input.itemLabels ? analyseItems(rows, input.itemLabels, design, estimator) : [],
    regressions,
    covariates: covariates.length > 0 ? covariates : undefined,
    cluster,
    moderation:
      moderator === undefined
        ? undefined
        : analyseModeration(data, design, { baseline: hasBaseline, covariates, moderator }, estimator),
    attrition: attritionTests(design.arms, (arm) => [lost.get(arm)!, data.get(arm)!.people.size]),
    published,
  };
}

/** Kinds of contrast that are corrected among themselves, apart from the plan's own. */
const FAMILIES_APART: Contrast['kind'][] = ['level', 'exploratory'];

/** The contrasts that share the outcome's correction, which for primary outcomes is one for all. */
export function mainContrastsOf({ contrasts }: OutcomeResult): Contrast[] {
  return contrasts.filter(({ kind }) => !FAMILIES_APART.includes(kind));
}

/** The primary outcomes' contrasts are one family. Each other outcome is its own, and so is what was added later. */
export function analyseOutcomes(inputs: readonly OutcomeInput[], settings: Settings): OutcomeResult[] {
  const outcomes = inputs.map((input) => analyseOutcome(input, settings));
  correctFamily(outcomes.filter(({ primary }) => primary).flatMap(mainContrastsOf));
  for (const outcome of outcomes) {
    if (!outcome.primary) correctFamily(mainContrastsOf(outcome));
    for (const family of FAMILIES_APART)
      correctFamily(outcome.contrasts.filter(({ kind }) => kind === family));
  }
  return outcomes;
}
