import { deviation, extent, group, mean, median } from 'd3-array';
import type { ParticipantRow } from '../../shared/dataset.ts';
import type { Characteristic, Description } from '../../shared/description.ts';
import { checksOf } from '../../shared/items/index.ts';
import { armsOf } from '../../shared/study/arms.ts';
import { type CatalogueEntry, measuresOf } from '../../shared/study/measures.ts';
import type { Persona } from '../../shared/study/personas.ts';
import { measuresIn } from '../../shared/study/references.ts';
import { speakersOf } from '../../shared/study/speakers.ts';
import type { Study } from '../../shared/study/study.ts';
import { timingOf } from '../../shared/study/timing.ts';
import { rangeOf, tidy } from '../stats/numbers.ts';
import type { Table } from '../tables/table.ts';

type Answer = Record<'arm' | 'value', string>;

/** Closed questions that everyone is asked once, apart from checks and from outcomes. Baselines are among them. */
function backgroundOf(study: Study): CatalogueEntry[] {
  const timing = timingOf(study);
  // An exclusion that is decided after the treatment is about conduct in the study, and not about the person.
  const lateExclusions = measuresIn(study.analysis.exclusions).filter((name) =>
    timing.isAfterTreatment(name),
  );
  const analysed = new Set(
    [...study.outcomes.map(({ from }) => from), ...lateExclusions].flatMap((name) => timing.sourcesOf(name)),
  );
  const armCount = armsOf(study).length;
  const isPlainQuestion = (name: string): boolean =>
    timing
      .stepsOf(name)
      .some(
        ({ step }) =>
          step.kind === 'survey' &&
          !step.items.some((item) => name === `${step.id}.${item.id}` && checksOf(item).length > 0),
      );
  return [...measuresOf(study).values()].filter(
    ({ name, type, wave, repeat, arms }) =>
      type !== 'text' &&
      wave === 1 &&
      !repeat &&
      arms.length === armCount &&
      !analysed.has(name) &&
      isPlainQuestion(name),
  );
}

/** Those of people who were given an arm. An export from an earlier version has no column of answers. */
function answersTo({ name }: CatalogueEntry, people: Table, participants: ParticipantRow[]): Answer[] {
  const column = [`answer.${name}`, name].find((other) => people.columns.includes(other));
  return (column ? people.texts(column) : [])
    .map((value, index) => ({ arm: participants[index]!.arm, value }))
    .filter((answer): answer is Answer => answer.arm !== null && answer.value !== '');
}

function summaryOf(values: number[]): Characteristic['everyone'] {
  const sorted = new Float64Array(values).sort();
  const [centre, sd] = [mean(sorted), deviation(sorted)].map((value) =>
    value === undefined ? null : tidy(value),
  );
  return { n: values.length, mean: centre!, sd: sd! };
}

function characteristicsOf(measure: CatalogueEntry, answers: Answer[], arms: string[]): Characteristic[] {
  const byArm = group(answers, ({ arm }) => arm);
  const describe = (valueOf: (answer: Answer) => number, answer?: string): Characteristic => {
    const everyone = summaryOf(answers.map(valueOf));
    const ofArms = arms.map((arm) => ({ arm, ...summaryOf((byArm.get(arm) ?? []).map(valueOf)) }));
    const means = ofArms.flatMap((arm) => arm.mean ?? []);
    const [least, most] = rangeOf(means);
    return {
      measure: measure.name,
      wording: measure.wording ?? measure.name,
      ...(answer !== undefined && { answer }),
      everyone,
      arms: ofArms,
      ...(everyone.sd && means.length > 1 && { imbalance: tidy((most - least) / everyone.sd) }),
    };
  };
  if (measure.type === 'number') return [describe(({ value }) => Number(value))];
  if (measure.type === 'binary') return [describe(({ value }) => Number(value), 'Yes')];
  return (measure.values ?? []).map((option, index) =>
    describe(({ value }) => Number(value === String(option)), measure.labels?.[index] ?? String(option)),
  );
}

function spreadOf(values: number[]): Description['minutes'] {
  const [least, most] = rangeOf(values);
  return values.length > 0
    ? { median: tidy(median(values)!), least: tidy(least), most: tidy(most) }
    : undefined;
}

function wordsOf(persona: Persona): Pick<Description['personas'][number], 'model' | 'settings' | 'text'> {
  if (persona.kind === 'script') return { settings: {}, text: persona.script.join('\n\n') };
  if (persona.kind === 'human') return { settings: {}, text: persona.brief };
  const { model, prompt, temperature, topP, maxOutputTokens, reasoning, think } = persona;
  const settings = Object.entries({ temperature, topP, maxOutputTokens, ...reasoning, think }).flatMap(
    ([name, value]) => (value === undefined ? [] : [[name, value] as const]),
  );
  return { model, settings: Object.fromEntries(settings), text: prompt };
}

function personasOf(study: Study): Description['personas'] {
  const alike = group(speakersOf(study), ({ id, persona }) => JSON.stringify([id, wordsOf(persona)]));
  return [...alike.values()].map((speakers) => ({
    id: speakers[0]!.id,
    arms: [...new Set(speakers.map(({ arm }) => arm.id))],
    ...wordsOf(speakers[0]!.persona),
  }));
}

/** The first and the last day on which somebody consented. */
export function daysOf(people: Table): [string, string] | undefined {
  const times = people.has('time.consented') ? people.texts('time.consented') : [];
  const [first, last] = extent(times.filter((time) => /^\d{4}-\d\d-\d\d/.test(time)));
  return first && last ? [first.slice(0, 10), last.slice(0, 10)] : undefined;
}

function minutesOf(people: Table, participants: ParticipantRow[]): Description['minutes'] {
  const seconds = people.has('seconds') ? people.numbers('seconds') : [];
  return spreadOf(
    seconds.flatMap((taken, index) =>
      taken !== null && participants[index]!.status === 'completed' ? taken / 60 : [],
    ),
  );
}

/** `people` is participants.csv, row for row with `participants`. Simulated people's times mean nothing. */
export function describeRun(
  study: Study,
  participants: ParticipantRow[],
  { people, isLive }: { people: Table; isLive: boolean },
): Description {
  const arms = armsOf(study);
  const timing = timingOf(study);
  const characteristics = backgroundOf(study).flatMap((measure) => {
    const compared =
      arms.length > 1 && !timing.isAfterTreatment(measure.name) ? arms.map(({ id }) => id) : [];
    const answers = answersTo(measure, people, participants);
    return answers.length > 0 ? characteristicsOf(measure, answers, compared) : [];
  });
  const byArm = group(participants, ({ arm }) => arm);
  const chats = arms.flatMap(({ id }) => {
    const counts = (byArm.get(id) ?? []).flatMap(({ values }) => values['replies.total'] || []);
    const replies = spreadOf(counts);
    return replies ? { arm: id, people: counts.length, replies } : [];
  });
  const [days, minutes] = [daysOf(people), minutesOf(people, participants)];
  return {
    ...(isLive && days && { days }),
    ...(isLive && minutes && { minutes }),
    characteristics,
    chats,
    personas: personasOf(study),
    vars: Object.fromEntries(arms.map(({ id, vars }) => [id, vars])),
  };
}
