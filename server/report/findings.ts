import { greatest, group } from 'd3-array';
import { formatCount, formatPeople } from '../../shared/format.ts';
import type {
  ArmResult,
  Bounds,
  Comparison,
  Contrast,
  OutcomeResult,
  Results,
} from '../../shared/results.ts';
import { isClear, listed } from '../analysis/caveats.ts';
import { ALPHA } from '../stats/distributions.ts';
import { formatP } from '../stats/format.ts';
import { drawnContrastsOf } from './drawn.ts';
import { headlineFigure } from './headline.ts';
import { type Content, html } from './html.ts';
import { type Figures, type Numbers, numbersFor, numbersOf, type Setting } from './numbers.ts';
import { badge, details } from './parts.ts';

const MOST_NAMED = 4;
const FIRST_IN_VIEW = 3;

type Known = ArmResult & { estimate: number };

function intervalOf({ low, high }: Figures, numbers: Numbers, { level }: Setting): string {
  if (low === null || high === null) return 'no interval can be given';
  return `${level} interval ${numbers.bare(low)} to ${numbers.bare(high)}`;
}

function rangeText({ low, high }: NonNullable<Bounds['interval']>, numbers: Numbers): string {
  return `${numbers.bare(low)} to ${numbers.bare(high)}`;
}

/** Our own failures can bend one arm's figure as well as a difference, so its bounds stand right beside it. */
function missingIn({ missing, cutOff, bounds }: ArmResult, numbers: Numbers): string {
  const widened =
    cutOff && bounds?.interval ? `; ${rangeText(bounds.interval, numbers)} allowing for missing answers` : '';
  return (missing ? `, ${missing} missing` : '') + widened;
}

function boundsSentence(figures: ArmResult | Contrast, numbers: Numbers): string {
  const { interval, extremes } = figures.bounds ?? {};
  if (!interval) return '';
  const any = extremes === 'scale' ? 'on the scale' : 'in the range of the other answers';
  const doubt = isClear(figures) && !isClear(interval) && 'weights' in figures;
  return (
    `If the missing answers could be anywhere ${any}, the interval is ${rangeText(interval, numbers)}` +
    (doubt ? '. So in the worst case, they could explain the difference.' : '.')
  );
}

function levelSentence(subject: string, { arms }: Comparison, numbers: Numbers, setting: Setting): string {
  const known = arms.filter((arm): arm is Known => arm.estimate !== null);
  if (known.length === 0) return '';
  const inArm = (arm: Known): string =>
    numbers.amount(arm.estimate) +
    (setting.results.arms.length > 1 ? ` for “${setting.armName(arm.arm)}”` : '');
  if (known.length > MOST_NAMED) {
    const sorted = known.toSorted((a, b) => a.estimate - b.estimate);
    return `Over ${known.length} arms, ${subject.toLowerCase()} ranged from ${inArm(sorted[0]!)} to ${inArm(sorted.at(-1)!)}.`;
  }
  const told = known.map(
    (arm) =>
      `${inArm(arm)} (${intervalOf(arm, numbers, setting)}; ${formatPeople(arm.n)}${missingIn(arm, numbers)})`,
  );
  return `${subject} was ${listed(told)}.`;
}

/** A shift is already a difference, so it is a finding even where there is only one arm. */
function movementOf({ type, arms }: OutcomeResult): Content {
  const [only] = arms;
  if (type !== 'shift' || arms.length > 1 || !only || only.low === null) return null;
  if (!isClear(only)) return html`There was <strong>no clear shift</strong>.`;
  if (only.inconclusive) return html`Whether answers moved is <strong>inconclusive</strong>.`;
  return html`Answers <strong>moved ${only.low > 0 ? 'up' : 'down'}</strong>.`;
}

/** Whatever should keep a reader from taking a contrast at its face value. */
function caveatsOf(
  contrast: Contrast,
  second: Contrast | undefined,
  numbers: Numbers,
  setting: Setting,
): string[] {
  const { pAdjusted, weights, kind, caveats = [] } = contrast;
  const clear = isClear(contrast);
  const differs =
    second &&
    second.low !== null &&
    !second.inconclusive &&
    (isClear(second) !== clear || (clear && second.estimate! * contrast.estimate! < 0));
  return [
    ...caveats,
    boundsSentence(contrast, numbers),
    clear &&
      pAdjusted !== null &&
      pAdjusted >= ALPHA &&
      `It is no longer clear after correction for multiple comparisons (Holm p ${formatP(pAdjusted, true)}).`,
    differs &&
      `With the planned exclusions it is ${isClear(second) ? 'clear' : 'not clear'}: ${numbers.difference(second)}.`,
    ...Object.keys(kind === 'arms' ? weights : {}).map((id) => {
      const note = setting.arm(id)?.note;
      return note && `On “${setting.armName(id)}”: ${note}`;
    }),
  ].filter((caveat) => typeof caveat === 'string');
}

function contrastSentence(
  contrast: Contrast,
  adjustment: string,
  numbers: Numbers,
  setting: Setting,
): Content {
  const { estimate, low, kind, p, unadjusted } = contrast;
  const [arm, versus] = [contrast.arm, contrast.versus].map((id) => `“${setting.armName(id)}”`);
  const name = kind === 'arms' ? `between ${arm} and ${versus}` : `for “${setting.contrastName(contrast)}”`;
  if (estimate === null || low === null)
    return `The difference ${name} is ${contrast.notes.join(' ').replace(/^Not/, 'not')}`;
  const support = `${intervalOf(contrast, numbers, setting)}${p === null ? '' : `, p ${formatP(p, true)}`}`;
  const basis = unadjusted ? adjustment : '';
  if (!isClear(contrast))
    return html`There was <strong>no clear difference</strong> ${name}${basis}: the estimate is
      ${numbers.gap(estimate)} (${support}).`;
  if (contrast.inconclusive)
    return html`The difference ${name} is <strong>inconclusive</strong>. Among the people who could be
      counted, it was ${numbers.gap(estimate)}${basis} (${intervalOf(contrast, numbers, setting)}).`;
  const size = html`<strong>${numbers.gap(Math.abs(estimate))} ${estimate > 0 ? 'higher' : 'lower'}</strong>`;
  return kind === 'arms'
    ? html`For ${arm} it was ${size} than for ${versus}${basis} (${support}).`
    : html`There was a difference of <strong>${numbers.gap(estimate)}</strong> ${name}${basis} (${support}).`;
}

/** A planned contrast that takes the place of a main effect is one all the same. */
function isMainEffect({ kind, weights }: Contrast, setting: Setting): boolean {
  if (kind !== 'planned') return kind === 'main-effect';
  const cells = setting.results.arms.filter(({ levels }) => Object.keys(levels).length > 0);
  return Object.keys(cells[0]?.levels ?? {}).some(
    (factor) =>
      cells.every(({ id, levels }) =>
        cells.every((other) => other.levels[factor] !== levels[factor] || weights[other.id] === weights[id]),
      ) && Object.keys(weights).every((id) => cells.some((cell) => cell.id === id)),
  );
}

/** Those that the plan puts first, whatever they show, and then a few that stay clear after Holm's correction. */
function chooseContrasts(contrasts: Contrast[], setting: Setting): { named: Contrast[]; rest: Contrast[] } {
  const ranks = [
    contrasts.filter((contrast) => isMainEffect(contrast, setting)).slice(0, 2 * MOST_NAMED),
    contrasts.filter(({ kind }) => kind === 'planned').slice(0, MOST_NAMED),
  ].flat();
  const others = [...contrasts.filter(({ kind }) => kind === 'interaction'), ...contrasts];
  const first = [...new Set([...ranks, ...others])].slice(0, Math.max(MOST_NAMED, new Set(ranks).size));
  const clearest = contrasts
    .filter((contrast) => !first.includes(contrast) && holdsUp(contrast))
    .toSorted(
      (a, b) =>
        Number(b.kind === 'main-effect') - Number(a.kind === 'main-effect') || a.pAdjusted! - b.pAdjusted!,
    );
  const named = [...first, ...clearest.slice(0, MOST_NAMED)];
  return { named, rest: contrasts.filter((contrast) => !named.includes(contrast)) };
}

const holdsUp = ({ pAdjusted, inconclusive }: Contrast): boolean => (pAdjusted ?? 1) < ALPHA && !inconclusive;

/** The first few of the named comparisons, and the next that holds up. The others are in a fold. */
function inViewOf(named: Contrast[]): Contrast[] {
  return [...named.slice(0, FIRST_IN_VIEW), ...named.slice(FIRST_IN_VIEW).filter(holdsUp).slice(0, 1)];
}

function restSentence(rest: Contrast[]): string {
  const open = rest.filter(({ low, inconclusive }) => low === null || inconclusive).length;
  const qualified = rest.filter((contrast) => holdsUp(contrast) && contrast.caveats).length;
  return [
    `Of ${formatCount(rest.length, 'further comparison')}, ${rest.filter(holdsUp).length || 'none'} showed a clear difference after Holm's correction.`,
    qualified > 0 && `The outcome's section has warnings about ${qualified} of those.`,
    open > 0 && `For ${open}, no conclusion can be drawn.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function findingOf(outcome: OutcomeResult, second: OutcomeResult | undefined, setting: Setting): Content {
  const numbers = numbersOf(outcome);
  const subject = {
    mean: 'The average',
    likert: 'The average rating',
    proportion: 'The share',
    shift: 'The average shift',
  };
  const agreeing = outcome.shares.find(({ id }) => id === 'agree');
  const levels = [
    agreeing && levelSentence('The share who agreed', agreeing, numbersFor(agreeing.arms, true), setting),
    levelSentence(subject[outcome.type], outcome, numbers, setting) ||
      [...new Set(outcome.arms.flatMap(({ notes }) => notes))].join(' '),
  ];
  // Where there are contrasts, each carries the caveats of its arms.
  const alone = outcome.contrasts.length > 0 ? [] : outcome.arms.slice(0, MOST_NAMED);
  const armCaveats = alone.flatMap((arm) => [...(arm.caveats ?? []), boundsSentence(arm, numbers)]);
  const ofArms = html`<p>${movementOf(outcome)} ${[...levels, ...armCaveats].filter(Boolean).join(' ')}</p>`;
  const isBaselineAlone = !outcome.covariates?.length && !outcome.cluster;
  const adjustment = isBaselineAlone ? ', allowing for where people started' : ', adjusted by regression';
  const { named, rest } = chooseContrasts(outcome.contrasts, setting);
  const paragraphOf = (contrast: Contrast): Content => {
    const other = second?.contrasts[outcome.contrasts.indexOf(contrast)];
    return html`<p>
      ${contrast.kind === 'exploratory' && badge('Exploratory', 'warn')}
      ${contrastSentence(contrast, adjustment, numbers, setting)}
      ${caveatsOf(contrast, other, numbers, setting).join(' ')}
    </p>`;
  };
  const inView = inViewOf(named);
  const further = named.filter((contrast) => !inView.includes(contrast));
  if (further.length + rest.length > 0)
    return [
      inView.map(paragraphOf),
      html`<p>${restSentence([...further, ...rest])}</p>`,
      details('More comparisons in words', [further.map(paragraphOf), ofArms]),
    ];
  // Beside other outcomes, the differences are the answer, and the figures have the arms.
  const isBrief = named.some(({ low }) => low !== null) && leadingOutcomes(setting.results).length > 1;
  return [inView.map(paragraphOf), !isBrief && ofArms];
}

export const anchorOf = (index: number, { anchorPrefix }: Setting): string =>
  `${anchorPrefix}outcome-${index + 1}`;

/** The primary outcomes, or all of them if none is primary. */
export function leadingOutcomes({ outcomes }: Results): OutcomeResult[] {
  return outcomes.some(({ primary }) => primary) ? outcomes.filter(({ primary }) => primary) : outcomes;
}

/** Ratings in one arm, none of them in doubt, which one sentence can sum up. */
function areLikeRatings(outcomes: OutcomeResult[]): boolean {
  const isPlain = ({ type, arms, exploratory }: OutcomeResult): boolean =>
    type === 'likert' && !exploratory && arms.length === 1 && arms[0]!.low !== null && !arms[0]!.cutOff;
  return outcomes.length > 2 && outcomes.every(isPlain);
}

function ratingsSummary(outcomes: OutcomeResult[], setting: Setting): Content {
  const shares = outcomes
    .map(({ label, shares: [agreeing] }) => ({ label, ...(agreeing!.arms[0] as Known) }))
    .sort((a, b) => a.estimate - b.estimate);
  const numbers = numbersFor(shares, true);
  const told = (share: (typeof shares)[number]): Content =>
    html`<strong>${numbers.amount(share.estimate)} for “${share.label}”</strong>
      (${intervalOf(share, numbers, setting)})`;
  const caveats = shares.flatMap(({ label, caveats: own = [] }) => own.map((text) => ({ label, text })));
  const qualified = [...group(caveats, ({ text }) => text)].map(([text, own]) =>
    own.length === shares.length ? text : `On ${listed(own.map(({ label }) => `“${label}”`))}: ${text}`,
  );
  const widest = greatest(shares, ({ bounds }) => (bounds ? bounds.high - bounds.low : 0))!;
  const bounds = boundsSentence(widest, numbers);
  return html`<p>
    Over ${shares.length} ratings, the share who agreed ranged from ${told(shares[0]!)} to
    ${told(shares.at(-1)!)}. ${qualified.join(' ')}
    ${bounds && `“${widest.label}” is the rating that missing answers affect most. ${bounds}`}
  </p>`;
}

/** How the levels of a draw differ, such as honest and lying chats. */
function drawnFinding(outcome: OutcomeResult, index: number, setting: Setting): Content {
  const contrasts = drawnContrastsOf(outcome).slice(0, FIRST_IN_VIEW);
  if (contrasts.length === 0) return null;
  const numbers = numbersOf(outcome);
  return html`<div class="finding">
    <h3>
      <a href="#${anchorOf(index, setting)}">${outcome.label}</a>
      ${outcome.exploratory && badge('Exploratory', 'warn')}
    </h3>
    ${contrasts.map((contrast) => html`<p>${contrastSentence(contrast, '', numbers, setting)} ${caveatsOf(contrast, undefined, numbers, setting).join(' ')}</p>`)}
  </div>`;
}

/** The answer to the study's question: one figure, and the leading outcomes in plain words. */
export function findings(setting: Setting): Content {
  const { outcomes, withExclusions } = setting.results;
  if (outcomes.length === 0) return html`<p>This study declares no outcomes.</p>`;
  const leading = leadingOutcomes(setting.results);
  const inWords = leading.map((outcome) => {
    const index = outcomes.indexOf(outcome);
    return html`<div class="finding">
      <h3>
        <a href="#${anchorOf(index, setting)}">${outcome.label}</a>
        ${outcome.exploratory && badge('Exploratory', 'warn')}
      </h3>
      ${findingOf(outcome, withExclusions?.[index], setting)}
    </div>`;
  });
  const headline = headlineFigure(
    leading,
    ({ contrasts }) => inViewOf(chooseContrasts(contrasts, setting).named),
    setting,
  );
  return areLikeRatings(leading)
    ? [ratingsSummary(leading, setting), headline, details('Each rating in words', inWords)]
    : [headline, inWords, outcomes.map((outcome, index) => drawnFinding(outcome, index, setting))];
}
