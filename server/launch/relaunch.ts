import { changesBetween, changeTextWithValues } from '../../shared/drafts/changes.ts';
import type { Study } from '../../shared/study/study.ts';

const LISTED = 15;
/** Nobody who takes part can notice a change to these. A key that is not listed is taken to be noticeable. */
const UNSEEN = ['name', 'about', 'perArm', 'outcomes', 'analysis'];

/** What differs from a run that was launched before, and what that means for the data of the two. */
export function describeRelaunch(run: string, earlier: Study, later: Study): string[] {
  const changes = changesBetween(earlier, later);
  if (changes.length === 0) return [];
  const isSeen = changes.some(({ path }) => !UNSEEN.includes(String(path[0])));
  const isPlanChanged = changes.some(({ path }) => path[0] === 'outcomes' || path[0] === 'analysis');
  return [
    isSeen
      ? `Participants will see a different study from ${run}, so pooling the two runs would mix two designs.`
      : `Participants will see the same study as in ${run}.`,
    ...(isPlanChanged ? [`${run} keeps the outcomes and the analysis that it was launched with.`] : []),
    ...changes.slice(0, LISTED).map((change) => `${changeTextWithValues(change)}.`),
    ...(changes.length > LISTED ? [`There are ${changes.length} changes in all.`] : []),
  ];
}
