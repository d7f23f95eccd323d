import { sum } from 'd3-array';
import { DELIVERY_FLAGS, MESSAGE_FLAGS } from '../../shared/message-flags.ts';
import { type Arm, armsOf } from '../../shared/study/arms.ts';
import { FLAGS } from '../../shared/study/measures.ts';
import { wavesOf } from '../../shared/study/outline.ts';
import type { Study } from '../../shared/study/study.ts';
import { createObserver, exclusionColumn, subgroupColumn } from '../analysis/observe.ts';
import { modelsIn, type Plan } from '../analysis/plan.ts';
import type { Cell } from '../tables/write.ts';
import { answerColumns } from './answer-columns.ts';
import { MISSING, WHO } from './codebook.ts';
import type { Field, Files } from './files.ts';
import type { Masker } from './mask.ts';
import { observationWriter } from './observations.ts';
import { participantDataOf, statusIn } from './participant-data.ts';
import type { ExportedChat, ExportedPerson, WaveRecord } from './people.ts';

type Column = readonly [...Field, valueIn: (record: WaveRecord) => Cell];

/** Each wave has these columns. Names with a dot can never clash with an outcome's id. */
const WAVE_COLUMNS: Record<string, Column> = {
  seconds: [
    'number',
    'From consent to the end.',
    ({ enrolment }) =>
      enrolment.endedAt && (Number(enrolment.endedAt) - Number(enrolment.consentedAt)) / 1000,
  ],
  'consent.version': [
    'string',
    'A hash of the consent form as it was shown.',
    ({ enrolment }) => enrolment.consentVersion,
  ],
  'time.consented': ['datetime', 'When they consented.', ({ enrolment }) => enrolment.consentedAt],
  'time.assigned': ['datetime', 'When they were given their arm.', ({ enrolment }) => enrolment.assignedAt],
  'time.debriefed': [
    'datetime',
    'When they first saw the debrief.',
    ({ enrolment }) => enrolment.debriefedAt,
  ],
  'time.ended': ['datetime', 'When the study ended for them.', ({ enrolment }) => enrolment.endedAt],
  'last.step': [
    'string',
    'The step that they were at, unless they completed the study.',
    ({ enrolment }) => (enrolment.ending === 'completed' ? null : enrolment.step),
  ],
};

const FOLLOW_UP_COLUMNS: Record<string, Column> = {
  run: ['string', 'The run that they joined, if any.', ({ run }) => run.id],
  status: ['string', 'How it ended, or in-progress.', statusIn],
  ...WAVE_COLUMNS,
};

function analysedFields({ outcomes, analysis }: Study): Map<string, Field> {
  const field = (name: string, ...about: Field): [string, Field] => [name, about];
  return new Map([
    ...Object.entries(FLAGS).map(([flag, text]) =>
      field(`flags.${flag}`, 'integer', `${text}, over all waves.`),
    ),
    ...analysis.exclusions.map(({ id, reason }) =>
      field(exclusionColumn(id), 'integer', `1 if the plan's second analysis leaves them out: ${reason}`),
    ),
    ...analysis.subgroups.map(({ id }) =>
      field(subgroupColumn(id), 'integer', `1 if in the subgroup ${id}.`),
    ),
    ...outcomes.map(({ id, label = id, type, from }) =>
      field(
        id,
        'number',
        `Outcome: ${label} (${type} of ${from}). The mean of their rows in observations.csv.`,
      ),
    ),
  ]);
}

const REPLY_FIELDS: Record<string, Field> = {
  'replies.total': ['integer', 'Messages from the other side of their chats, over all waves.'],
  ...Object.fromEntries(
    DELIVERY_FLAGS.map((flag) => [
      `replies.${flag}`,
      ['integer', `Replies with this flag: ${MESSAGE_FLAGS[flag]}.`],
    ]),
  ),
};

const NO_REPLIES: Record<string, number> = Object.fromEntries(
  Object.keys(REPLY_FIELDS).map((column) => [column, 0]),
);

function replyCountsOf(chats: ExportedChat[]): Record<string, number> {
  const counts: Record<string, number> = {
    ...NO_REPLIES,
    'replies.total': sum(chats, ({ replies }) => replies),
  };
  for (const { replyFlags } of chats) {
    for (const flag of replyFlags.flat()) if (`replies.${flag}` in counts) counts[`replies.${flag}`]!++;
  }
  return counts;
}

function armCellsOf({ group, levels }: Arm): Record<string, Cell> {
  return {
    group,
    ...Object.fromEntries(Object.entries(levels).map(([id, level]) => [`factor.${id}`, level])),
  };
}

/** Starts participants.csv, observations.csv and missing.csv, and returns the way to add a person to them. */
export function participantWriter(
  files: Files,
  plans: Plan[],
  masker: Masker,
  mergedFields: Record<string, Field> = {},
): (person: ExportedPerson) => void {
  // Each person is described by their own runs.
  const versions = new Map(
    plans.flatMap(({ study, runs }) => {
      const observer = createObserver(study);
      const arms = new Map(armsOf(study).map((arm) => [arm.id, armCellsOf(arm)]));
      return runs.map((run) => [run.id, { observer, arms, modelsOf: modelsIn([run]) }] as const);
    }),
  );
  const modelsOf = ({ run, enrolment }: WaveRecord): string[] =>
    versions.get(run.id)!.modelsOf(enrolment.arm);
  const followUpColumns: Record<string, Column> = {
    ...FOLLOW_UP_COLUMNS,
    model: ['string', 'The models that their arm met.', (record) => modelsOf(record).join(' ')],
  };
  const studies = plans.map(({ study }) => study);
  const byWave = [...new Set(studies.flatMap(wavesOf))].flatMap((wave) =>
    Object.entries(wave === 1 ? WAVE_COLUMNS : followUpColumns).map(([name, [type, meaning, valueIn]]) => ({
      name: wave === 1 ? name : `wave${wave}.${name}`,
      field: [type, wave === 1 ? meaning : `In wave ${wave}. ${meaning}`] satisfies Field,
      wave,
      valueIn,
    })),
  );
  const fields: Record<string, Field> = {
    ...WHO,
    status: ['string', 'How wave 1 ended for them, or in-progress, or erased.'],
    role: ['string', 'participant, or persuader. Persuaders are not analysed.'],
    'run.mode': ['string', 'live for recruited people, or else preview or simulated.'],
    model: [
      'string',
      'The models that their arm met in the runs that they joined. The scripted model is no language model.',
    ],
    group: ['string', 'The group of arms within which theirs is compared.'],
    ...Object.fromEntries(
      studies
        .flatMap(({ factors }) => factors)
        .map(({ id }) => [`factor.${id}`, ['string', `Their level of ${id}.`]]),
    ),
    stratum: ['string', 'The stratum within which their arm was drawn.'],
    'erased.ending': ['string', 'For someone who erased their data: how the study had ended for them.'],
    ...Object.fromEntries(byWave.map(({ name, field }) => [name, field])),
    ...Object.fromEntries(studies.toReversed().flatMap((study) => [...analysedFields(study)])),
    ...REPLY_FIELDS,
  };
  const answers = answerColumns(studies, Object.keys(fields));
  const addParticipant = files.csv({
    path: 'participants.csv',
    description: 'One row per person who consented. Of those who erased their data, only arm and ending.',
    fields: { ...fields, ...answers.fields, ...mergedFields },
    primaryKey: ['participant'],
  });
  const [addObservation, addMissing] = [observationWriter(files, studies), files.csv(MISSING)];

  return (person) => {
    const { records, chats, erased, recruiterId } = person;
    const { run, enrolment } = records[0]!;
    const { pseudonym: participant, arm, role, ending, stratum } = enrolment;
    const who = { participant, run: run.id, arm, role, 'run.mode': run.mode };
    if (erased) return addParticipant(who, { status: 'erased', 'erased.ending': ending });

    const { observer, arms } = versions.get(run.id)!;
    const ofArm = arms.get(arm ?? '');
    const row: Record<string, Cell> = {
      status: statusIn(records[0]!),
      model: (records.length === 1 ? modelsOf(records[0]!) : [...new Set(records.flatMap(modelsOf))]).join(
        ' ',
      ),
      stratum: stratum && masker.mask(stratum, recruiterId),
    };
    for (const { name, wave, valueIn } of byWave) {
      const record = records.find((other) => other.run.wave === wave);
      row[name] = record && valueIn(record);
    }
    if (role !== 'participant') return addParticipant(who, ofArm, row);

    const data = participantDataOf(person);
    const seen = observer.observe(data);
    const answered = answers.cellsOf(data.measures, (text) => masker.mask(text, recruiterId));
    addParticipant(who, ofArm, row, seen.participant.values, replyCountsOf(chats), answered, person.merged);
    for (const observation of seen.observations) addObservation(observation);
    for (const missing of seen.missing) addMissing(missing);
  };
}
