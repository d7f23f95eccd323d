import { formatCount, formatPeople } from '../../shared/format.ts';
import { DELIVERY_FLAGS, MESSAGE_FLAGS } from '../../shared/message-flags.ts';
import type { Flow } from '../../shared/results.ts';
import { type Caveat, listed } from './caveats.ts';

const MOST_ARMS = 4;

function incidentsIn({ replies, refusals, failures, withheld }: Flow['arms'][number]): string[] {
  const ofPeople = (count: number, what: string): string[] =>
    count > 0 ? [`${formatPeople(count)} ${what}`] : [];
  const ofReplies = DELIVERY_FLAGS.filter((flag) => replies?.[flag]).map(
    (flag) =>
      `${replies![flag]} of ${formatCount(replies!.total!, 'reply', 'replies')} (${MESSAGE_FLAGS[flag].toLowerCase()})`,
  );
  const changes = replies
    ? ofReplies
    : [...ofPeople(withheld, 'had text withheld'), ...ofPeople(refusals, 'got a refusal')];
  return [...changes, ...ofPeople(failures, 'had a model failure')];
}

/** Says where the treatment did not arrive as the model first wrote it, or did not arrive. */
export function incidentCaveats(flow: Flow, nameOf: (arm: string) => string): (arms: string[]) => Caveat[] {
  const incidents = new Map(flow.arms.map((arm) => [arm.arm, incidentsIn(arm)]));
  return (arms) => {
    const affected = arms.filter((arm) => incidents.get(arm)?.length);
    if (affected.length > MOST_ARMS)
      return [
        {
          text: `Some replies were changed or failed in ${listed(affected.map((arm) => `“${nameOf(arm)}”`))}.`,
        },
      ];
    return affected.map((arm) => ({
      text: `In “${nameOf(arm)}”, the treatment did not always arrive as written: ${incidents.get(arm)!.join('; ')}.`,
    }));
  };
}
