import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { sum } from 'd3-array';
import {
  type Dataset,
  MISSING_REASONS,
  type MissingRow,
  OBSERVATION_COLUMNS,
  type ObservationRow,
  type ParticipantRow,
  REPLY_COUNTS,
  type RunFacts,
  STATUSES,
} from '../../shared/dataset.ts';
import { NOT_ENROLLED_REASONS } from '../../shared/endings.ts';
import { UserError } from '../../shared/errors.ts';
import type { Results, RunResults } from '../../shared/results.ts';
import { armsOf } from '../../shared/study/arms.ts';
import { predictorColumnsOf } from '../../shared/study/analysis/predictors.ts';
import { analysableMeasuresOf } from '../../shared/study/analysis/scales.ts';
import type { Study } from '../../shared/study/study.ts';
import type { Subgroup } from '../stats/breakdowns.ts';
import { clamp } from '../stats/numbers.ts';
import { rangeOfValues } from '../stats/outcome.ts';
import { readTable } from '../tables/read.ts';
import type { Table } from '../tables/table.ts';
import { addedContrast, levelsOf, MAX_LEVELS } from './choices.ts';
import { describeRun } from './description.ts';
import { editedStudyFiles, frozenRunsIn, readRunFacts } from './frozen-runs.ts';
import { factColumnsOf } from './observe.ts';
import { type Plan, plansOf } from './plan.ts';
import { analysePlan } from './study.ts';
import type { TableRequest } from './table.ts';

/** Changes to the frozen plan, and additions to it. */
export type ExportRequest = Pick<TableRequest, 'method' | 'resamples' | 'seed' | 'contrast' | 'subgroup'>;

function participantsIn(table: Table, study: Study): ParticipantRow[] {
  const arms = new Set(armsOf(study).map(({ id }) => id));
  // An export from an earlier version lacks the counts that were added since.
  const isKnown = (column: string): boolean => !/^(?:flags|replies)\./.test(column) || table.has(column);
  const columns = [...factColumnsOf(study), ...REPLY_COUNTS.map((count) => `replies.${count}`)];
  const facts = columns.filter(isKnown).map((column) => [column, table.numbers(column)] as const);
  // Copying one object is much quicker than adding the keys to each.
  const unknown = Object.fromEntries(facts.map(([column]) => [column, null]));
  const seen = new Set<string>();
  return table.records(['participant', 'arm', 'status']).map((row, index) => {
    const status = STATUSES.find((known) => known === row.status);
    if (!status) throw table.refusal(index, 'status', `is not one of ${STATUSES.join(', ')}.`);
    if (row.arm !== '' && !arms.has(row.arm))
      throw table.refusal(index, 'arm', 'is not an arm of the study.');
    if (seen.has(row.participant)) throw table.refusal(index, 'participant', 'is listed twice.');
    seen.add(row.participant);
    const values: ParticipantRow['values'] = { ...unknown };
    for (const [column, numbers] of facts) values[column] = numbers[index] ?? null;
    return { participant: row.participant, arm: row.arm || null, status, values };
  });
}

function observationsIn(table: Table, study: Study, participants: ParticipantRow[]): ObservationRow[] {
  const armOf = new Map(participants.map(({ participant, arm }) => [participant, arm]));
  const rates = new Set(study.outcomes.filter(({ type }) => type === 'proportion').map(({ id }) => id));
  const [people, arms, outcomes, items, partners] = ['participant', 'arm', 'outcome', 'item', 'partner'].map(
    (column) => table.texts(column),
  );
  const catalogue = analysableMeasuresOf(study);
  const ranges = new Map(
    study.outcomes.map(({ id, type, from }) => [
      id,
      rangeOfValues({ type, range: catalogue.get(from)?.range }),
    ]),
  );
  const [pres, posts] = [table.numbers('pre'), table.numbers('post')];
  const stimuli = table.has('stimulus') ? table.texts('stimulus') : [];
  const predictors = predictorColumnsOf(study).map((name) => {
    const isCategory = catalogue.get(name)!.type === 'category';
    return { name, cells: isCategory ? table.texts(name).map((text) => text || null) : table.numbers(name) };
  });
  return table.numbers('value').map((value, index) => {
    const [participant, arm, outcome] = [people![index]!, arms![index]!, outcomes![index]!];
    const [pre, post] = [pres[index] ?? null, posts[index] ?? null];
    if (!armOf.has(participant)) throw table.refusal(index, 'participant', 'is not in participants.csv.');
    if (armOf.get(participant) !== arm)
      throw table.refusal(index, 'arm', "is not this person's arm in participants.csv.");
    if (value === null) throw table.refusal(index, 'value', 'holds no number. A missing value has no row.');
    if (rates.has(outcome) && value !== 0 && value !== 1)
      throw table.refusal(index, 'value', 'is neither 0 nor 1.');
    const range = ranges.get(outcome);
    if (Math.abs(clamp(value, range) - value) > 1e-9)
      throw table.refusal(index, 'value', `is outside ${range?.join(' to ')}.`);
    if ((pre === null) !== (post === null))
      throw table.refusal(index, 'post', 'must be filled just when "pre" is.');
    return {
      participant,
      arm,
      outcome,
      item: items![index] || null,
      value,
      pre,
      post,
      partner: partners![index] || null,
      stimulus: stimuli[index] || null,
      predictors: Object.fromEntries(predictors.map(({ name, cells }) => [name, cells[index] ?? null])),
    };
  });
}

function missingIn(table: Table): MissingRow[] {
  return table.records(['participant', 'outcome', 'item', 'reason']).map((row, index) => {
    const reason = MISSING_REASONS.find((known) => known === row.reason);
    if (!reason) throw table.refusal(index, 'reason', `is not one of ${MISSING_REASONS.join(', ')}.`);
    return { ...row, item: row.item || null, reason };
  });
}

/** The wave of each run that somebody joined. */
function wavesOfRuns(people: Table): Map<string, number> {
  return new Map(
    people.columns.flatMap((column) => {
      const match = /^(?:wave(\d+)\.)?run$/.exec(column);
      return match ? people.texts(column).map((run) => [run, Number(match[1] ?? 1)] as const) : [];
    }),
  );
}

/** The facts about one of several plans' runs. */
function factsOf(facts: RunFacts, plan: Plan): RunFacts {
  const ids = plan.runs.map(({ id }) => id);
  const runs = facts.runs?.filter(({ id }) => ids.includes(id));
  const turnedAway = NOT_ENROLLED_REASONS.map(
    (reason) => [reason, sum(runs ?? [], (run) => run.turnedAway[reason])] as const,
  );
  return {
    ...facts,
    ids,
    runs,
    studySha256: runs?.at(-1)?.studySha256 ?? facts.studySha256,
    turnedAway: Object.fromEntries(turnedAway.filter(([, people]) => people > 0)),
  };
}

function withRequest(plan: Plan, request: ExportRequest, editedFiles: string[]): Plan {
  const frozen = plan.study.analysis;
  const changed = (['method', 'resamples', 'seed'] as const).filter(
    (key) => (request[key] ?? frozen[key]) !== frozen[key],
  );
  return {
    ...plan,
    study: {
      ...plan.study,
      analysis: { ...frozen, ...Object.fromEntries(changed.map((key) => [key, request[key]])) },
    },
    departures: [
      ...plan.departures,
      ...editedFiles.map((file) => `${file} is not the file that was frozen at launch`),
      ...changed.map((key) => `the frozen plan has ${key} ${frozen[key]}, not ${request[key]}`),
    ],
  };
}

function subgroupBy(table: Table, column: string): Subgroup {
  const { levels, cells } = levelsOf(table, column, MAX_LEVELS);
  const levelOf = new Map(
    table.texts('participant').map((participant, index) => [participant, cells[index]]),
  );
  return {
    id: column,
    label: column,
    exploratory: true,
    levels,
    levelOf: (row) => levelOf.get(row.participant),
  };
}

/** The runs of an export that are analysed together, with their data. */
export interface ExportedPlan {
  plan: Plan;
  dataset: Dataset;
  /** Their rows of participants.csv. */
  people: Table;
}

/** Reads and checks an export. The plan of the latest runs comes first. */
export async function readExport(folder: string, request: ExportRequest = {}): Promise<ExportedPlan[]> {
  const lacking = ['study.yaml', 'participants.csv', 'observations.csv'].filter(
    (file) => !existsSync(join(folder, file)),
  );
  if (lacking.length > 0)
    throw new UserError('not-found', `${folder} is not an export: it has no ${lacking.join(' or ')}.`);
  const read = (file: string, required: readonly string[]): Promise<Table> =>
    readTable(join(folder, file), { required, unescape: true });
  const facts = await readRunFacts(folder);
  const everyone = await read('participants.csv', ['participant', 'arm', 'status']);
  const roles = everyone.has('role') ? everyone.texts('role') : [];
  const allPeople = everyone.filter((index) => roles[index] !== 'persuader');
  const allRows = await read('observations.csv', OBSERVATION_COLUMNS);
  const missing = existsSync(join(folder, 'missing.csv'))
    ? missingIn(await read('missing.csv', ['reason']))
    : undefined;
  const plans = plansOf(await frozenRunsIn(folder, facts, wavesOfRuns(allPeople)));
  const editedFiles = await editedStudyFiles(folder, facts);

  // Whatever belongs to no other plan goes to the first, which refuses it if it is damaged.
  const planOfRun = new Map(plans.flatMap((plan) => plan.runs.map(({ id }) => [id, plan] as const)));
  const runs = plans.length > 1 ? allPeople.records(['participant', 'run']) : [];
  const planOfPerson = new Map(runs.map(({ participant, run }) => [participant, planOfRun.get(run)]));
  function rowsOf(plan: Plan, table: Table): Table {
    const people = table.texts('participant');
    return table.filter((index) => (planOfPerson.get(people[index]!) ?? plans[0]) === plan);
  }

  return plans.map((plan) => {
    const people = rowsOf(plan, allPeople);
    const participants = participantsIn(people, plan.study);
    const dataset: Dataset = {
      participants,
      observations: observationsIn(rowsOf(plan, allRows), plan.study, participants),
      missing,
      run: facts && plans.length > 1 ? factsOf(facts, plan) : facts,
    };
    return { plan: withRequest(plan, request, editedFiles), dataset, people };
  });
}

/** Analyses an export from its files alone. The export itself calls this, so results.json can always be made again. */
export async function analyseExport(folder: string, request: ExportRequest = {}): Promise<Results> {
  const plans = await readExport(folder, request);
  const [latest, ...others] = plans.map(({ plan, dataset, people }, index): RunResults => {
    const results = analysePlan(plan, dataset, {
      // The latest runs may have arms that the others lack.
      contrasts: index === 0 ? request.contrast?.map((text) => addedContrast(text, armsOf(plan.study))) : [],
      subgroups: request.subgroup === undefined ? [] : [subgroupBy(people, request.subgroup)],
    });
    const isLive = dataset.run?.mode === 'live';
    return {
      ...results,
      description: describeRun(plan.study, dataset.participants, { people, isLive }),
    };
  });
  if (others.length === 0) return latest!;
  return { ...latest!, scripted: [latest!, ...others].some(({ scripted }) => scripted), otherRuns: others };
}
