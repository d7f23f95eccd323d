import { flatRollup, sum } from 'd3-array';
import type { Status } from '../../shared/dataset.ts';
import { memoize } from '../../shared/memoize.ts';
import { mergedMeasuresOf } from '../../shared/study/link.ts';
import { judgedMeasuresOf, type Measure } from '../../shared/study/measures.ts';
import type { Study } from '../../shared/study/study.ts';
import type { ParticipantData, StepProgress } from '../analysis/observe.ts';
import { measuresFrom } from '../flow/records.ts';
import { behaviourOf } from '../flow/steps/index.ts';
import type { Visit } from '../flow/visits.ts';
import type { ExportedPerson, WaveRecord } from './people.ts';

export const statusIn = ({ enrolment }: WaveRecord): Status => enrolment.ending ?? 'in-progress';

/** A person's measures over all waves. Each wave counts its own flags, so they are added up. */
function measuresOver(records: WaveRecord[]): Measure[] {
  const byWave = records.map((record) => measuresFrom(record.run, record));
  if (byWave.length === 1) return byWave[0]!;
  const all = byWave.flat();
  const isFlag = ({ name }: Measure): boolean => name.startsWith('flags.');
  const flags = flatRollup(
    all.filter(isFlag),
    (counts) => sum(counts, ({ value }) => Number(value)),
    ({ name }) => name,
  );
  return [
    ...all.filter((measure) => !isFlag(measure)),
    ...flags.map(([name, value]) => ({ name, item: null, value })),
  ];
}

function stateOf({ skipped, timedOut, answer, chat, events }: Visit): StepProgress['state'] {
  if (skipped) return 'skipped';
  // An action that was taken stays taken, whatever became of the chat.
  if (events.some(({ type }) => type === 'action')) return 'done';
  const wasAnswered = (turn: number | null): boolean => (chat?.lastReplyTurn ?? -1) >= (turn ?? 0);
  if (events.some(({ type, turn }) => type === 'failure' && !wasAnswered(turn))) return 'failed';
  if (answer !== undefined || (timedOut && chat)) return 'done';
  return timedOut ? 'unanswered' : 'open';
}

function declinedAt({ instance: { step }, answer, item }: Visit): Omit<Measure, 'value'>[] {
  const responses = answer === undefined ? [] : (behaviourOf(step).responses?.(step, answer, item) ?? []);
  return responses
    .filter((response) => response.value === null && response.asked !== false)
    .map((response) => ({ name: `${step.id}.${response.question}`, item: response.item }));
}

/** The measures that come from other files. */
const declaredIn = memoize((study: Study) =>
  [...mergedMeasuresOf(study), ...judgedMeasuresOf(study)].map(({ name }) => ({ name, item: null })),
);

/** What the analysis needs of a participant. */
export function participantDataOf({ records, partners, merged = {} }: ExportedPerson): ParticipantData {
  const [first, ...later] = records as [WaveRecord, ...WaveRecord[]];
  const visits = first.visits.concat(...later.map((record) => record.visits));
  // A follow-up carries the earlier draws along.
  const draws = Object.entries(records.at(-1)!.enrolment.draws);
  const declared = declaredIn(first.run.study);
  const fromFiles = declared.flatMap((measure) =>
    measure.name in merged ? { ...measure, value: merged[measure.name]! } : [],
  );
  return {
    participant: first.enrolment.pseudonym,
    arm: first.enrolment.arm,
    status: statusIn(first),
    followUps: new Map(later.map((record) => [record.run.wave, statusIn(record)])),
    measures: measuresOver(records).concat(fromFiles),
    steps: visits.map((visit) => ({ step: visit.instance.step.id, item: visit.item, state: stateOf(visit) })),
    // Everyone was meant to answer the other survey, so a gap in it is a loss.
    declined: visits.flatMap(declinedAt).concat(declared.filter(({ name }) => !(name in merged))),
    items: Object.fromEntries(
      draws.map(([repeat, rounds]) => [repeat, rounds.flatMap(({ item }) => item ?? [])]),
    ),
    partners,
  };
}
