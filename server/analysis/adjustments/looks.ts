// What interim looks do to an analysis.
import type { Dataset } from '../../../shared/dataset.ts';
import { formatCount, formatList } from '../../../shared/format.ts';
import type { RunResults } from '../../../shared/results.ts';
import { placesOf } from '../../../shared/study/outline.ts';
import { SPENDING_NAMES } from '../../../shared/study/analysis/sequential.ts';
import { type Allowance, allowanceFor } from '../../stats/looks/allowance.ts';
import type { Plan } from '../plan.ts';

type Sequential = NonNullable<RunResults['sequential']>;

export function completedIn({ participants }: Dataset): number {
  return participants.filter(({ status }) => status === 'completed').length;
}

export interface Looks {
  sequential: Sequential;
  allowance: Allowance;
  notes: string[];
  departures: string[];
}

/**
 * How this analysis allows for a plan's looks. People who were under way at a stop are analysed in place of that
 * look's (Whitehead's deletion method). A run that ended without a stop spends all the error that is left.
 */
export function looksOf({ runs }: Plan, dataset: Dataset): Looks | undefined {
  const firstWave = runs.filter(({ wave }) => wave === 1);
  const run = firstWave.findLast(({ study }) => study.analysis.sequential);
  if (!run) return undefined;
  const { looks, spending } = run.study.analysis.sequential!;
  const places = placesOf(run.study);
  const facts = dataset.run?.runs?.find(({ id }) => id === run.id);
  const wentOnAt = (facts?.looks ?? []).filter(({ stopped }) => !stopped).map(({ people }) => people);
  const stoppedAt = facts?.looks?.find(({ stopped }) => stopped)?.people;
  // Erasures can leave fewer people than a look saw.
  const fraction = Math.max(Math.max(completedIn(dataset), stoppedAt ?? 0, ...wentOnAt) / places, 1 / looks);
  const isInterim = stoppedAt !== undefined || facts?.open;
  const allowance = allowanceFor({
    spending,
    earlier: wentOnAt.map((people) => people / places),
    fraction,
    spendsAt: isInterim ? Math.min(1, fraction) : 1,
  });
  return {
    sequential: { looks, spending, places, wentOnAt, stoppedAt, alpha: allowance.alpha },
    allowance,
    notes:
      stoppedAt === undefined
        ? []
        : [
            `The run stopped early at a planned look, with ${stoppedAt} of ${places} people. Intervals and p-values allow for that, but an early stop tends to overstate the size of an effect.`,
          ],
    departures: [
      firstWave.length > 1 && `it pools several runs, and allows only for the looks of ${run.id}`,
      !facts && 'run.json does not say which looks were taken, so none is allowed for',
    ].filter((departure) => typeof departure === 'string'),
  };
}

/** For the paragraph of methods. */
export function sequentialSentences({
  looks,
  spending,
  places,
  wentOnAt,
  stoppedAt,
  alpha,
}: Sequential): string[] {
  const taken = wentOnAt.length + Number(stoppedAt !== undefined);
  return [
    `The plan allowed ${looks} equally spaced analyses of up to ${places} people, with Lan–DeMets ${SPENDING_NAMES[spending]} spending.`,
    `The server took ${formatCount(taken, 'interim look')}, and showed no estimate.`,
    wentOnAt.length > 0 ? `The study went on after ${formatList(wentOnAt.map(String))} people.` : '',
    stoppedAt === undefined
      ? ''
      : `It stopped at a boundary after ${stoppedAt} people, and those under way could finish.`,
    `We give repeated confidence intervals and p-values, which allow for the looks (nominal alpha ${Number(alpha.toPrecision(3))}). Point estimates and tables of regression coefficients are not corrected.`,
  ];
}
