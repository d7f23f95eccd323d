import { and, asc, eq, inArray, lt } from 'drizzle-orm';
import { group } from 'd3-array';
import type { StepInstance } from '../../shared/study/itinerary.ts';
import { measuresFromLink } from '../../shared/study/link.ts';
import { type Flag, FLAGS, type Measure } from '../../shared/study/measures.ts';
import { sourceOf } from '../../shared/study/references.ts';
import { scoreScale } from '../../shared/study/analysis/scales.ts';
import { batchedPerDb } from '../db/batch.ts';
import type { Queryable } from '../db/connect.ts';
import { type Enrolment, enrolments, type EventType } from '../db/schema/enrolments.ts';
import type { Run } from '../runs/run.ts';
import { drawnMeasures } from './route/rounds.ts';
import { behaviourOf } from './steps/index.ts';
import { loadVisits, type Visit } from './visits.ts';

const EVENT_FLAGS: Partial<Record<EventType, Flag>> = {
  paste: 'pastes',
  'tab-switch': 'tabSwitches',
  refusal: 'refusals',
  failure: 'failures',
  withheld: 'withheld',
};

/** The columns of an enrolment that its measures come from. */
export const MEASURED_COLUMNS = {
  id: enrolments.id,
  personId: enrolments.personId,
  role: enrolments.role,
  arm: enrolments.arm,
  draws: enrolments.draws,
  link: enrolments.link,
  ending: enrolments.ending,
  consentedAt: enrolments.consentedAt,
  timersOffAt: enrolments.timersOffAt,
  endedAt: enrolments.endedAt,
};
type Measured = Pick<Enrolment, keyof typeof MEASURED_COLUMNS>;

/** What one person did at each step on their route, those of earlier waves included. */
export interface PersonRecord<Person extends Measured = Measured> {
  enrolment: Person;
  visits: Visit[];
}

async function earlierWaves(db: Queryable, run: Run, people: Measured[]): Promise<Measured[]> {
  if (run.wave === 1) return [];
  const ids = people.map((person) => person.personId);
  return db
    .select(MEASURED_COLUMNS)
    .from(enrolments)
    .where(
      and(
        inArray(enrolments.personId, ids),
        eq(enrolments.study, run.study.id),
        lt(enrolments.wave, run.wave),
      ),
    )
    .orderBy(asc(enrolments.wave));
}

/** Reads the records of some of a run's people, at most a few thousand at a time. `steps` limits it to those. */
export async function loadRecords<Person extends Measured>(
  db: Queryable,
  run: Run,
  people: Person[],
  steps?: string[],
): Promise<PersonRecord<Person>[]> {
  const earlier = await earlierWaves(db, run, people);
  const earlierOf = group(earlier, ({ personId }) => personId);
  const visits = await loadVisits(
    db,
    run,
    [...earlier, ...people].map(({ id }) => id),
    steps,
  );
  return people.map((enrolment) => ({
    enrolment,
    visits: [
      ...(earlierOf.get(enrolment.personId)?.flatMap(({ id }) => visits.get(id)!) ?? []),
      ...visits.get(enrolment.id)!,
    ],
  }));
}

const FLAG_NAMES = Object.keys(FLAGS).map((flag) => [flag as Flag, `flags.${flag}`] as const);
const NO_FLAGS = Object.fromEntries(FLAG_NAMES.map(([flag]) => [flag, 0])) as Record<Flag, number>;

const hasChats = (steps: StepInstance[]): boolean => steps.some(({ step }) => step.kind === 'chat');

function isSpeeding(run: Run, enrolment: Measured): boolean {
  if (run.mode === 'simulated' || enrolment.ending !== 'completed') return false;
  const { limits, pay } = run.study;
  const expectedMinutes = (run.wave > 1 ? pay?.followUpMinutes : pay?.minutes) ?? 0;
  const seconds = (enrolment.endedAt!.getTime() - enrolment.consentedAt.getTime()) / 1000;
  if (limits.speedingSeconds !== undefined) return seconds < limits.speedingSeconds;
  // An arm without a chat is meant to be quick, so only a limit that the study states applies to it.
  return (
    seconds < (expectedMinutes * 60) / 5 &&
    (hasChats(run.itinerary(enrolment)) || !hasChats(run.itinerary({ role: 'participant', arm: null })))
  );
}

function flagsOf(run: Run, { enrolment, visits }: PersonRecord): Measure[] {
  const counts = { ...NO_FLAGS };
  for (const visit of visits.filter(({ instance }) => instance.wave === run.wave)) {
    const { step } = visit.instance;
    const own = behaviourOf(step).flags?.(step, visit);
    for (const flag in own) counts[flag as Flag] += own[flag as Flag] ?? 0;
    if (visit.timedOut) counts.timedOutPages++;
    for (const flag of visit.events.map(({ type }) => EVENT_FLAGS[type])) if (flag) counts[flag]++;
  }
  counts.timersOff = Number(enrolment.timersOffAt !== null);
  counts.speeding = Number(isSpeeding(run, enrolment));
  return FLAG_NAMES.map(([flag, name]) => ({ name, item: null, value: counts[flag] }));
}

/** The measures of one visit to a step, under their full names. */
export function measuresAt(visit: Visit): Measure[] {
  const { step } = visit.instance;
  const measures = behaviourOf(step).measures?.(step, visit) ?? [];
  for (const measure of measures) measure.name = `${step.id}.${measure.name}`;
  return measures;
}

/** Every measure that a person yielded, under the names of `measuresOf(study)`. */
export function measuresFrom(run: Run, record: PersonRecord): Measure[] {
  return measuresFromLink(record.enrolment.link).concat(
    ...record.visits.map(measuresAt),
    drawnMeasures(run.study, record.enrolment.draws),
    flagsOf(run, record),
  );
}

interface Wanted {
  run: Run;
  enrolment: Enrolment;
  steps: string[];
}

const readRecord = batchedPerDb(async (db, wanted: Wanted[]) => {
  const records = new Map<Wanted, PersonRecord>();
  for (const [run, ofRun] of group(wanted, ({ run }) => run)) {
    const people = ofRun.map(({ enrolment }) => enrolment);
    const loaded = await loadRecords(db, run, people, [...new Set(ofRun.flatMap(({ steps }) => steps))]);
    ofRun.forEach((asked, index) => records.set(asked, loaded[index]!));
  }
  return wanted.map((asked) => records.get(asked)!);
});

/** What a person yielded, in any wave, from some sources: steps, `flags` or `scales`. Only those are read. */
export async function loadMeasures(
  db: Queryable,
  run: Run,
  enrolment: Enrolment,
  sources: string[],
): Promise<Measure[]> {
  if (sources.length === 0) return [];
  const scales = sources.includes('scales') ? run.study.analysis.scales : [];
  const withFlags = sources.includes('flags');
  const steps = withFlags
    ? [...run.steps.keys()]
    : [...sources, ...scales.flatMap(({ items }) => items.map(sourceOf))];
  const record = await readRecord(db, { run, enrolment, steps });
  const measures = record.visits.flatMap(measuresAt);
  return [
    ...measures,
    ...scales.flatMap((scale) => scoreScale(scale, run.measures, measures).scores),
    ...(withFlags ? flagsOf(run, record) : []),
  ];
}
