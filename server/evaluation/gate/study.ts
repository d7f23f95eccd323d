import { resolve } from 'node:path';
import { UserError } from '../../../shared/errors.ts';
import {
  bySide,
  type GateFile,
  type Side,
  SIDES,
  type StudySource,
  type Suite,
} from '../../../shared/evaluation/gate-file.ts';
import type { Counts } from '../../../shared/evaluation/gate-record.ts';
import { isScripted } from '../../../shared/model.ts';
import type { ArmResult, OutcomeResult, Results } from '../../../shared/results.ts';
import { armsOf } from '../../../shared/study/arms.ts';
import { speakersOf } from '../../../shared/study/speakers.ts';
import type { Study } from '../../../shared/study/study.ts';
import { suggest } from '../../../shared/study/suggest.ts';
import { clamp } from '../../stats/numbers.ts';
import type { Database, Db } from '../../db/connect.ts';
import { resultsOfRun } from '../../export/export-run.ts';
import { TERMINAL } from '../../runs/audit.ts';
import { findRun } from '../../runs/lifecycle.ts';
import { loadRun } from '../../runs/run.ts';
import { listed } from '../../analysis/caveats.ts';
import { differencesBetween } from '../../analysis/differences.ts';
import { studyOfRun } from '../../analysis/frozen-runs.ts';
import { analyseExport } from '../../analysis/read-export.ts';
import { addCounts } from './samples.ts';
import { hashOf } from '../hash.ts';
import type { Measurement } from './rules.ts';

export interface Analysed {
  /** The study as each of the results' runs froze it, the latest last. */
  studies: Study[];
  results: Results;
}

export async function withFrozenStudies(db: Db, results: Results): Promise<Analysed> {
  const runs = await Promise.all(results.run!.ids.map((id) => loadRun(db, id)));
  return { results, studies: runs.map(({ study }) => study) };
}

interface Origin {
  folder: string;
  database?: Database;
  unblind?: boolean;
}

async function analyseSource(source: StudySource, from: Origin): Promise<Analysed> {
  if (source.export !== undefined) {
    const folder = resolve(from.folder, source.export);
    const results = await analyseExport(folder);
    const ids = results.run?.ids ?? [undefined];
    return { results, studies: await Promise.all(ids.map((id) => studyOfRun(folder, id))) };
  }
  const database = from.database!;
  const run = await findRun(database.db, source.id!, source.run);
  return withFrozenStudies(
    database.db,
    await resultsOfRun(database, run, { actor: TERMINAL, unblind: from.unblind }),
  );
}

/** Both sides are one and the same analysis, unless the base is taken from another run. */
export async function analyseSides(source: StudySource, from: Origin): Promise<Record<Side, Analysed>> {
  const candidate = await analyseSource(source, from);
  const { base_run: run, base_export: folder } = source;
  if (run === undefined && folder === undefined) return { base: candidate, candidate };
  return { base: await analyseSource({ ...source, run, export: folder }, from), candidate };
}

/** The arm of this name, or all the arms at this level of a factor. */
function armsNamed(study: Study, name: string): string[] {
  const arms = armsOf(study);
  if (arms.some(({ id }) => id === name)) return [name];
  return arms.filter(({ levels }) => Object.values(levels).includes(name)).map(({ id }) => id);
}

/** All that a side's arms are given, apart from which model speaks. */
function harnessOf(study: Study, name: string): string {
  const chats = armsNamed(study, name).flatMap((id) => speakersOf(study).filter(({ arm }) => arm.id === id));
  const apart = {
    model: null,
    baseUrl: null,
    apiKeyEnv: null,
    price: null,
    timeoutSeconds: null,
    rehearsal: null,
  };
  return hashOf(chats.map(({ persona, arm, placed }) => [placed.step, arm.vars, { ...persona, ...apart }]));
}

/** Several models are no fault if each side has one of its own, and shares the others. */
function metMixedModels(models: Record<Side, string[]>): boolean {
  const isShared = (model: string): boolean => SIDES.every((side) => models[side].includes(model));
  const hasOneOfItsOwn = (side: Side): boolean =>
    models[side].filter((model) => !isShared(model)).length === 1;
  return SIDES.some((side) => models[side].length > 1) && !SIDES.every(hasOneOfItsOwn);
}

/** One side's arms, in the run that they come from. */
interface Measured extends Analysed {
  outcome: OutcomeResult;
  arms: ArmResult[];
}

/** These cannot change who takes part, what they meet, or what is counted of them. */
const IMMATERIAL = ['perArm', 'contact', 'analysis'];

/** Where the studies of two runs differ, apart from the model and from outcomes that the suite does not count. */
function differencesOfRuns({ base, candidate }: Record<Side, Measured>): string[] {
  // A follow-up is frozen apart from the first wave, and may have been edited since.
  const measuredIn = ({ studies, results, outcome }: Measured): Study =>
    studies[results.run?.ids.indexOf(outcome.run ?? '') ?? -1] ?? studies.at(-1)!;
  const paths = [
    ...differencesBetween(base.studies[0]!, candidate.studies[0]!),
    ...differencesBetween(measuredIn(base), measuredIn(candidate)),
  ].map(({ path }) => path);
  const material = paths.filter(([key, id]) =>
    key === 'outcomes' ? id === base.outcome.id : !IMMATERIAL.includes(key!),
  );
  return [...new Set(material.map((path) => path.join('.')))];
}

function guardsOfRun({ results: { run, exploratory }, outcome }: Measured): (string | false)[] {
  return [
    run?.mode !== 'live' &&
      `The data is ${run ? `from a ${run.mode} run` : 'of unknown origin'}, so it cannot stand in for people.`,
    exploratory && 'The study is not the one that was frozen at launch.',
    outcome.exploratory === true && 'The outcome was added or changed after the launch.',
  ];
}

function guardsFor(gate: GateFile, source: StudySource, sides: Record<Side, Measured>): string[] {
  const models = bySide((side) => [...new Set(sides[side].arms.flatMap((arm) => arm.models ?? []))]);
  const isOneRun = sides.base.results === sides.candidate.results;
  const differences = isOneRun ? [] : differencesOfRuns(sides);
  const guards = [
    ...SIDES.flatMap((side) => guardsOfRun(sides[side])),
    [...models.base, ...models.candidate].some((model) => isScripted({ model })) &&
      'People met a scripted model, so these counts measure nothing.',
    metMixedModels(models) && 'An arm used several models, so its count does not describe any one of them.',
    differences.length > 0 && `The two runs differ in more than their model: in ${listed(differences)}.`,
    sides.candidate.studies.some(
      (study) => harnessOf(study, source.base) !== harnessOf(study, source.candidate),
    ) && 'The two arms differ in more than their model, so a difference may have another cause.',
    ...SIDES.map((side) => {
      const pinned = gate[side]?.model;
      const isMet = pinned === undefined ? models[side].length > 0 : models[side].includes(pinned);
      return !isMet && `The arm ${source[side]} did not meet ${pinned ?? 'a model'}.`;
    }),
  ];
  return [...new Set(guards.filter((guard) => guard !== false))];
}

/**
 * The people of one arm. Those without a value are lost. Someone who left, or whose chat went wrong, can have
 * the value 0 only for that reason. The flow counts each cause apart, so they add up to an upper bound.
 */
function countPeople(
  { arm, n, successes = 0, missing: lost = 0 }: ArmResult,
  { countsLeavers }: OutcomeResult,
  { flow }: Results,
): Counts {
  const { assigned, completed, refusals, failures, withheld } = flow!.arms.find(
    (other) => other.arm === arm,
  )!;
  const leavers = countsLeavers ? Math.max(0, assigned - completed - lost) : 0;
  let zeros = n - successes;
  const takeZeros = (people: number): number => {
    const taken = clamp(people, [0, zeros]);
    zeros -= taken;
    return taken;
  };
  return {
    successes,
    trials: n,
    lost,
    refusals: takeZeros(refusals),
    failed: takeZeros(failures),
    limited: takeZeros(withheld + leavers),
    unreadable: 0,
  };
}

function measure(
  analysed: Analysed,
  outcomeId: string,
  name: string,
  refuse: (problem: string) => UserError,
): Measured {
  const study = analysed.studies.at(-1)!;
  const rates = analysed.results.outcomes.filter(({ type }) => type === 'proportion');
  const outcome = rates.find(({ id }) => id === outcomeId);
  if (!outcome) {
    const suggestion = suggest(
      outcomeId,
      rates.map(({ id }) => id),
    );
    throw refuse(`it has no outcome "${outcomeId}" of the type proportion. ${suggestion}`);
  }
  const ids = armsNamed(study, name);
  const arms = outcome.arms.filter(({ arm }) => ids.includes(arm));
  if (arms.length === 0) {
    const levels = study.factors.flatMap((factor) => factor.levels.map(({ id }) => id));
    const suggestion = suggest(name, [...outcome.arms.map(({ arm }) => arm), ...levels]);
    throw refuse(`${outcome.id} has no arm "${name}". ${suggestion}`);
  }
  if (arms.some(({ rows, n }) => rows !== n))
    throw refuse(`${outcome.id} has several rows for a person. The gate counts people.`);
  return { ...analysed, outcome, arms };
}

function notesOn(source: StudySource, sides: Record<Side, Measured>): string[] {
  const analyses = [...new Set(SIDES.map((side) => sides[side].results))];
  const counted = analyses.flatMap(({ run }) => run?.ids ?? []);
  const others = analyses.flatMap(({ run, otherRuns = [] }) => [
    ...otherRuns.flatMap((other) => other.run?.ids ?? []),
    ...(run?.leftOut ?? []).map(({ id }) => id),
  ]);
  const uncounted = [...new Set(others)].filter((id) => !counted.includes(id));
  return [
    `The counts are of "${sides.candidate.outcome.label}", among the people in ${counted.join(', ') || 'the study'}.`,
    analyses.length > 1 &&
      'Base and candidate are from different runs, so people were not assigned to them at random. A lift, or the lack of one, may come from who took part, or when.',
    ...SIDES.map((side) => {
      const arms = sides[side].arms.map(({ arm }) => arm);
      return arms.length > 1 && `${source[side]} joins the arms ${arms.join(', ')}.`;
    }),
    uncounted.length > 0 && `The people in ${uncounted.join(', ')} are not counted.`,
    analyses.some(({ run }) => run?.recruiting) && 'The run was still recruiting.',
  ].filter((note) => note !== false);
}

export function fromStudy(
  gate: GateFile,
  suite: Suite,
  source: StudySource,
  analysed: Record<Side, Analysed>,
): Measurement {
  const refuse = (problem: string): UserError =>
    new UserError('invalid', `The study of ${suite.id}: ${problem}`);
  const sides = bySide((side) => measure(analysed[side], source.outcome, source[side], refuse));
  const { base: baseRun, candidate: run } = bySide((side) => analysed[side].results.run);
  const isOneRun = analysed.base === analysed.candidate;
  // Two servers can give one id to different runs, but a run with another model has another hash.
  const sharedRun = baseRun?.ids.find(
    (id) => run?.ids.includes(id) && baseRun.studySha256 === run.studySha256,
  );
  if (!isOneRun && sharedRun)
    throw refuse(`the run ${sharedRun} is on both sides. Name another run for the base.`);
  const shared = sides.base.arms.find((arm) => sides.candidate.arms.includes(arm));
  if (shared) throw refuse(`the arm ${shared.arm} is on both sides. Name two levels of one factor.`);

  const counts = bySide((side) => {
    const { arms, outcome, results } = sides[side];
    return addCounts(arms.map((arm) => countPeople(arm, outcome, results)));
  });
  if (counts.base.trials === 0) throw refuse(`nobody in the arm ${source.base} has a value yet.`);

  // Stored records are recognised by this hash, so it holds only the counts that all of them have.
  const hashed = bySide((side) => {
    const { successes, trials, refusals, failed } = counts[side];
    return { successes, trials, refusals, failed };
  });
  const sampled = [run?.ids[0], source.outcome, source.base, source.candidate];
  return {
    ...counts,
    source: 'study',
    // Another base must not make the candidate's people look new, nor erase a lift that was found.
    sourceHash: hashOf([run?.ids, run?.studySha256, source.outcome, isOneRun ? hashed : hashed.candidate]),
    sampleId: run?.mode === 'live' ? hashOf(isOneRun ? sampled : [...sampled, baseRun?.ids[0]]) : null,
    guards: guardsFor(gate, source, sides),
    notes: notesOn(source, sides),
  };
}
