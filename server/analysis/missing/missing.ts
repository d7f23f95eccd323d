import { sum } from 'd3-array';
import type { ArmResult, Bounds, Comparison, Estimate, OutcomeResult } from '../../../shared/results.ts';
import type { Settings } from '../../stats/arm-data.ts';
import { attritionTests } from '../../stats/balance.ts';
import { rangeOf, type Range } from '../../stats/numbers.ts';
import { ALPHA } from '../../stats/distributions.ts';
import { formatP } from '../../stats/format.ts';
import { analyseOutcomes, type OutcomeInput, rangeOfValues } from '../../stats/outcome.ts';
import { boundsOf } from './bounds.ts';
import { armNamer, type Caveat, isClear, listed, withCaveats, withhold } from '../caveats.ts';

/** Some of an arm's people, and how many values they lack. */
export interface Gap {
  people: number;
  values: number;
}

/** What one arm lacks of one outcome. */
export interface Loss {
  /** Everyone who should have a value. */
  people: number;
  missing: Gap;
  /** The part of `missing` that is our doing. */
  cutOff: Gap;
  /** People whom our failure cut off at any point, with or without a value. */
  interrupted: number;
}

export interface InputWithLoss extends OutcomeInput {
  /** Without it, `lostIn` says all that is known. */
  lossIn?(arm: string): Loss;
}

function lossOf(input: InputWithLoss, { arm, n, rows }: ArmResult): Loss {
  if (input.lossIn) return input.lossIn(arm);
  const lost = input.lostIn(arm);
  const missing = { people: lost, values: lost * (n > 0 ? rows / n : 1) };
  return { people: n + lost, missing, cutOff: { people: 0, values: 0 }, interrupted: 0 };
}

function allowForMissing(outcome: OutcomeResult, input: InputWithLoss): OutcomeResult {
  const losses = new Map(outcome.arms.map((arm) => [arm.arm, lossOf(input, arm)]));
  if ([...losses.values()].every(({ missing }) => missing.people === 0)) return outcome;
  const infos = new Map(input.design.arms.map((arm) => [arm.id, arm]));
  const nameOf = armNamer(input.design.arms);
  const total = (arms: string[], gap: 'missing' | 'cutOff'): number =>
    sum(arms, (arm) => losses.get(arm)![gap].people);

  function unequalLoss(arms: string[]): number | undefined {
    const [test] = attritionTests(
      arms.map((arm) => infos.get(arm)!),
      (arm) => [total([arm], 'missing'), losses.get(arm)!.people - total([arm], 'missing')],
    );
    return test?.p !== null && test!.p < ALPHA ? test!.p : undefined;
  }

  function lossText(arms: string[], p?: number): string {
    const counts = arms.map(
      (arm) => `${total([arm], 'missing')} of ${losses.get(arm)!.people} people in “${nameOf(arm)}”`,
    );
    const cutOff = total(arms, 'cutOff');
    return [
      p !== undefined && `The arms lost people at different rates (p ${formatP(p, true)}).`,
      `Answers are missing for ${listed(counts)}.`,
      cutOff > 0 &&
        `${cutOff} of them could not finish for reasons beyond their control, such as a technical failure.`,
    ]
      .filter(Boolean)
      .join(' ');
  }

  function bounded<Part extends Comparison>(part: Part, scale: Range | undefined): Part {
    const ends = scale ?? rangeOf(input.rows.map(({ value }) => value));
    const results = new Map(part.arms.map((arm) => [arm.arm, arm]));

    function weigh<Figures extends Estimate & { caveats?: string[] }>(
      figures: Figures,
      weights: Record<string, number>,
    ): Figures {
      const arms = Object.keys(weights);
      if (total(arms, 'missing') === 0 || !Number.isFinite(ends[0])) return figures;
      const boundsFor = (gap: 'missing' | 'cutOff'): Bounds => {
        const terms = arms.map((id) => {
          const [arm, { values }] = [results.get(id)!, losses.get(id)![gap]];
          return { arm, weight: weights[id]!, missing: arm.rows > 0 ? values / (values + arm.rows) : 1 };
        });
        return boundsOf(figures, terms, ends, scale ? 'scale' : 'observed');
      };
      const couldExplain = ({ interval }: Bounds): boolean =>
        isClear(figures) && !(interval && isClear(interval));
      const [bounds, p] = [boundsFor('missing'), unequalLoss(arms)];
      // Nearly every study loses a few people by chance. That is stated, and withholds no finding.
      const decisive = (p !== undefined && couldExplain(bounds)) || couldExplain(boundsFor('cutOff'));
      const caveat: Caveat = { text: lossText(arms, p), decisive };
      return withCaveats({ ...figures, bounds }, [caveat]);
    }

    return {
      ...part,
      arms: part.arms.map((arm) =>
        weigh({ ...arm, cutOff: total([arm.arm], 'cutOff') || undefined }, { [arm.arm]: 1 }),
      ),
      contrasts: part.contrasts.map((contrast) => weigh(contrast, contrast.weights)),
    };
  }

  // Of an arm that was mostly cut off, those with a value may be just the ones who acted in time.
  const isMostlyCutOff = (arm: string): boolean => {
    const { people, cutOff, interrupted } = losses.get(arm)!;
    return cutOff.people > 0 && interrupted > people / 2;
  };
  return withhold(
    {
      ...bounded(outcome, rangeOfValues(outcome)),
      shares: outcome.shares.map((share) => bounded(share, [0, 1])),
    },
    (arms) => {
      const failed = arms.filter(isMostlyCutOff).map((arm) => `“${nameOf(arm)}”`);
      return failed.length > 0
        ? `most people in ${listed(failed)} could not finish for reasons beyond their control, such as a technical failure`
        : undefined;
    },
  );
}

/** Estimates outcomes, and gives each estimate the bounds and caveats that its missing values call for. */
export function analyseWithMissing(inputs: readonly InputWithLoss[], settings: Settings): OutcomeResult[] {
  return analyseOutcomes(inputs, settings).map((outcome, index) => allowForMissing(outcome, inputs[index]!));
}

/** A warning for each outcome that some arms lack more often than others. */
export function unequalLossNotes(outcomes: readonly OutcomeResult[]): string[] {
  const unequal = outcomes.filter(({ attrition }) => attrition.some(({ p }) => p !== null && p < ALPHA));
  if (unequal.length === 0) return [];
  const labels = listed(unequal.map(({ label }) => `“${label}”`));
  return [
    `Arms lost people at different rates for ${labels}. This can bias a comparison, so check the interval that allows for missing answers.`,
  ];
}
