import type { Visit } from '../flow/visits.ts';
import { WHERE, WHO } from './codebook.ts';
import type { FileInfo, Files } from './files.ts';
import { whereIs, whoIs } from './people.ts';
import type { Writer } from './steps.ts';

const PAGES = {
  path: 'pages.csv',
  description:
    "Each person's route after consent: one row per page that they were shown or that was skipped, in order.",
  fields: {
    ...WHO,
    ...WHERE,
    status: [
      'string',
      'answered, timed-out (its countdown ended), skipped (by a branch or a block) or open (they are at it, or left there).',
    ],
    shownAt: ['datetime', 'When the person reached the page.'],
    leftAt: ['datetime', 'When the page was saved.'],
    seconds: ['number', 'The time between the two, on the clock of the server.'],
  },
} satisfies FileInfo;

function statusOf({ skipped, timedOut, answeredAt }: Visit): string {
  if (skipped) return 'skipped';
  if (timedOut) return 'timed-out';
  return answeredAt ? 'answered' : 'open';
}

export function pageWriter(files: Files): Writer {
  const add = files.csv(PAGES);
  return (people) => {
    for (const record of people.flatMap(({ records, erased }) => (erased ? [] : records))) {
      for (const visit of record.visits.filter(({ instance }) => instance.step.kind !== 'consent')) {
        const { startedAt: shownAt, answeredAt: leftAt } = visit;
        const seconds = shownAt && leftAt && (Number(leftAt) - Number(shownAt)) / 1000;
        add(whoIs(record), whereIs(visit), { status: statusOf(visit), shownAt, leftAt, seconds });
      }
    }
  };
}
