import { sum } from 'd3-array';
import { formatCount, formatPeople } from '../../shared/format.ts';
import type { Flow, Method, OutcomeResult, Results } from '../../shared/results.ts';
import { formatP, METHOD_NAMES } from '../stats/format.ts';
import { mainContrastsOf } from '../stats/outcome.ts';
import { WIDENED } from '../stats/regression/adjust.ts';
import { sequentialSentences } from './adjustments/looks.ts';

type Figures = Omit<Results, 'methods'>;

function flowSentences({ arms, outcomes }: Figures, flow: Flow): string[] {
  const hasActions = outcomes.some(({ countsLeavers }) => countsLeavers);
  const isAnyCutOff = outcomes.some((outcome) => outcome.arms.some(({ cutOff }) => cutOff));
  const total = (key: 'assigned' | 'completed' | 'excluded'): number => sum(flow.arms, (arm) => arm[key]);
  const sizes = flow.arms.map(({ assigned }, index) => {
    const { label, models } = arms[index]!;
    return `${label}${models.length > 0 ? ` [${models.join(', ')}]` : ''}: ${assigned}`;
  });
  const tests = flow.attrition.flatMap(({ group, test, p }) =>
    p === null
      ? []
      : [
          `${group ? `${group}: ` : ''}${test === 'fisher' ? "Fisher's exact" : 'chi-square'} test, p ${formatP(p, true)}`,
        ],
  );
  const reasons = flow.exclusions.map(({ reason }) => reason).join('; ');
  return [
    `Of ${formatPeople(flow.arrived)} who arrived, ${flow.consented} consented, ${total('assigned')} were assigned ${flow.assignedFrom ? 'by their link' : 'by permuted blocks'} (${sizes.join('; ')}) and ${total('completed')} completed the study.`,
    flow.assignedFrom
      ? `Suasion did not randomise: the survey that sent people chose each one's arm, and gave it as ${flow.assignedFrom}.`
      : '',
    flow.fromLink
      ? `Each person's link, which they could edit, gave ${flow.fromLink.join(', ')}. We checked these against the declared limits, and kept the first values.`
      : '',
    tests.length > 0 ? `We tested for unequal attrition between arms (${tests.join('; ')}).` : '',
    'The main analysis includes everyone with a value for the outcome, in the arm to which they were assigned.',
    hasActions
      ? 'In the rate of an action, someone who chose to leave before taking it counts as not having taken it.'
      : '',
    hasActions || isAnyCutOff
      ? 'Someone who could not finish for reasons beyond their control, such as a technical failure, counts as missing.'
      : '',
    total('excluded') > 0
      ? `A second analysis leaves out ${formatPeople(total('excluded'))} who met a declared exclusion (${reasons}).`
      : '',
    ...flow.exclusions.map(({ caveat = '' }) => (total('excluded') > 0 ? caveat : '')),
  ];
}

function regressionSentences(outcomes: readonly OutcomeResult[]): string[] {
  const sentences = outcomes.flatMap(({ arms, regressions, covariates = [], cluster, moderation }) => {
    const baseline = arms.some(({ prePost }) => prePost);
    const formulaWith = (arm: string): string =>
      `${baseline ? 'post' : 'outcome'} ~ ${[arm, ...(baseline ? ['pre'] : []), ...covariates].join(' + ')}`;
    const units = [
      arms.some(({ n, rows }) => rows > n) && 'person',
      cluster ?? (arms.some(({ partners = 0 }) => partners > 1) && 'persuader'),
    ];
    const errors = {
      'ols-hc2': 'HC2 robust errors and Bell–McCaffrey degrees of freedom',
      'ols-cr2': `CR2 errors clustered by ${units.filter(Boolean).join(' and ') || 'person'}, and Satterthwaite degrees of freedom`,
    };
    return [
      ...regressions.map(
        ({ method }) =>
          `Adjusted effects are from the least-squares regression ${formulaWith('arm')}, with ${errors[method]}.`,
      ),
      ...(moderation?.regressions ?? []).map(
        ({ method }) =>
          `Moderation is from the regression ${formulaWith(`arm * ${moderation!.moderator}`)}, with ${errors[method]}.`,
      ),
    ];
  });
  const isWidened = outcomes.some(({ contrasts }) =>
    contrasts.some((contrast) =>
      (contrast.adjusted ?? contrast).notes.some((note) => note.startsWith(WIDENED)),
    ),
  );
  return [
    ...new Set(sentences),
    isWidened
      ? "Where a small arm's answers were skewed or nearly all the same, the regression's interval was widened to cover a studentized bootstrap or Wilson-based interval."
      : '',
  ];
}

function intervalSentences(
  { outcomes, withExclusions = [], resamples, seed }: Figures,
  textbook: boolean,
): string[] {
  const comparisons = [...outcomes, ...withExclusions].flatMap((outcome) => [outcome, ...outcome.shares]);
  const contrasts = comparisons.flatMap((comparison) => comparison.contrasts);
  const estimates = [
    ...comparisons.flatMap(({ arms }) => arms),
    ...contrasts,
    ...contrasts.flatMap(({ adjusted }) => adjusted ?? []),
  ];
  const used = new Set(estimates.map(({ method }) => method));
  const bootstrap = (method: Method): string =>
    `Means and their differences have ${METHOD_NAMES[method]} intervals, from ${formatCount(resamples, 'resample')} of people within arms (seed ${seed}).`;
  const shared = [...new Set(outcomes.flatMap(({ cluster }) => cluster ?? []))].join(' or ') || 'persuader';
  const sentences: Partial<Record<Method, string>> = {
    studentized:
      bootstrap('studentized') +
      (textbook
        ? ''
        : ' Where a t interval was wider, for a difference or an arm of fewer than 30 people, we used its bound.'),
    percentile: bootstrap('percentile'),
    bca: bootstrap('bca'),
    wilson: 'Rates have Wilson score intervals.',
    newcombe:
      "Differences between rates have Newcombe's hybrid score intervals. Where one excluded 0, we took the larger of its p-value and that from the arms' mid-p intervals.",
    'mid-p':
      'Rates in arms of three or four people, and differences between rates that the binomial distribution did not confirm, have mid-p intervals.',
    'wilson-bound':
      "Where an arm had very few people, or nearly all of them gave the same answer, a t interval was widened by the Wilson bound on the share of people who might differ, times the distance to the scale's end, or failing that to the most extreme value seen.",
    t: 'Where there were too few different values for a bootstrap, we used a t interval.',
    'cluster-t': `Where people shared the same ${shared} or were in several arms, we used a t interval with jackknife errors clustered by person and ${shared}.`,
  };
  return [
    'All intervals are 95% and all tests are two-sided.',
    ...Object.entries(sentences).flatMap(([method, sentence]) =>
      used.has(method as Method) ? [sentence] : [],
    ),
    ...regressionSentences(outcomes),
    comparisons.some(({ arms }) => arms.some(({ n, rows }) => rows > n))
      ? 'Where a person has several rows, estimates average rows, and intervals treat the person as the unit.'
      : '',
    contrasts.some(({ bounds }) => bounds)
      ? 'We bounded each difference by giving missing outcomes the most and the least favourable values, and drew no conclusion where differential attrition or technical failures could account for it.'
      : '',
  ];
}

function correctionSentence(outcomes: readonly OutcomeResult[]): string {
  const primary = outcomes.filter((outcome) => outcome.primary);
  const tests = primary.flatMap(mainContrastsOf).filter(({ p }) => p !== null);
  if (outcomes.every(({ contrasts }) => contrasts.length === 0)) return '';
  const families = [
    tests.length > 1 &&
      `over the ${tests.length} contrasts of the primary ${primary.length > 1 ? 'outcomes' : 'outcome'} (${primary.map(({ label }) => label).join('; ')})`,
    outcomes.some((outcome) => !outcome.primary && outcome.contrasts.length > 1) &&
      `within each ${primary.length > 0 ? 'other ' : ''}outcome`,
    outcomes.some(({ contrasts }) => contrasts.some(({ kind }) => kind === 'level')) &&
      'separately over the comparisons of factor levels with the control',
  ].filter(Boolean);
  const corrected =
    families.length > 0
      ? ` They were corrected by Holm's method ${families.join(', and ')}; intervals were not.`
      : '';
  return `P-values come from inverting the intervals.${corrected}`;
}

/** A paragraph for a paper, which names only the methods that these results used. */
export function methodsOf(results: Figures, textbook = false): string {
  const { flow, run, exploratory, scales } = results;
  const added = results.outcomes.filter((outcome) => outcome.exploratory).map(({ label }) => label);
  return [
    run?.mode === 'simulated' ? 'All participants were simulated.' : '',
    ...(flow ? flowSentences(results, flow) : []),
    run && !exploratory ? 'The outcomes and the analysis plan were frozen at launch.' : '',
    !exploratory && added.length > 0
      ? `These were added or changed later, and are exploratory: ${added.join('; ')}.`
      : '',
    exploratory ? 'This analysis does not follow a plan frozen by Suasion at launch.' : '',
    run?.unblindedAt ? 'Outcomes were unblinded before recruitment ended.' : '',
    ...scales.map(
      ({ id, items, alpha }) =>
        `The scale ${id} is the mean of ${items} items${alpha === null ? '' : ` (Cronbach's alpha ${alpha.toFixed(2)})`}.`,
    ),
    ...intervalSentences(results, textbook),
    ...(results.sequential ? sequentialSentences(results.sequential) : []),
    correctionSentence(results.outcomes),
  ]
    .filter(Boolean)
    .join(' ');
}
