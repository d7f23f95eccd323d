import { isDeepStrictEqual } from 'node:util';
import { group } from 'd3-array';
import type { OutcomeResult } from '../../shared/results.ts';
import type { Study } from '../../shared/study/study.ts';
import { differencesBetween } from '../analysis/differences.ts';
import {
  type Effect,
  type Pooled,
  poolEffects,
  type Slope,
  slopeOfEffects,
} from '../stats/meta-analysis/random-effects.ts';
import { type ArmEffect, type Basis, effectsOf, isAgreement } from './effects.ts';
import { type AnalysedRun, analyseRuns, type Source } from './runs.ts';

const YEAR_MS = 365.25 * 24 * 3_600_000;

export const NOT_RANDOMISED =
  'This comparison is not randomised. People were assigned at random within each run, but not to a run, ' +
  'so a gap between runs may come from who took part, or when, and not from the model.';

export interface ComparedRun {
  id: string;
  source: string;
  day: string | null;
  models: string[];
  /** Recruited people met a language model: it is no dry run, preview or pilot. */
  isReal: boolean;
  people: number;
  notes: string[];
}

export interface RunRow {
  run: string;
  arms: ArmEffect[];
  /** What it adds to the pooled estimate and the trend. Otherwise `leftOut` says why not. */
  effect?: Effect;
  leftOut?: string;
}

export interface ComparedOutcome extends Pick<OutcomeResult, 'id' | 'label' | 'unit' | 'published'> {
  /** Its figures are shares from 0 to 1. */
  rate: boolean;
  basis: Basis;
  runs: RunRow[];
  pooled?: Pooled;
  /** The change in a year, and the days between which it was seen. */
  trend?: Slope & { from: string; to: string; years: number };
}

/** Runs of one study, which may have been copied or edited between them. */
export interface ComparedStudy {
  id: string;
  name: string;
  runs: ComparedRun[];
  /** The latest run, which the others are held against. */
  reference: string;
  differences: { where: string; runs: string[]; value: unknown; inReference: unknown }[];
  outcomes: ComparedOutcome[];
}

/** The shape of comparison.json. */
export interface RunComparison {
  notes: string[];
  studies: ComparedStudy[];
}

const yearsOf = (day: string): number => 1970 + Date.parse(day) / YEAR_MS;

const isReal = ({ results }: AnalysedRun): boolean => results.run?.mode === 'live' && !results.scripted;

/** A copy of a study has another id, but still the same primary outcomes. */
function isSameStudy(first: Study, second: Study): boolean {
  const [ours, theirs] = [first, second].map(({ outcomes }) =>
    outcomes.flatMap(({ id, from, primary }) => (primary ? `${id} ${from}` : [])).sort(),
  );
  return first.id === second.id || (ours!.length > 0 && isDeepStrictEqual(ours, theirs));
}

/** All that decides what a figure means. Figures that differ in it are never averaged. */
function measureOf({ study }: AnalysedRun, { id, unit, range, agreeFrom }: OutcomeResult): object {
  const wording = { label: null, primary: null, published: null, byItem: null };
  return { ...study.outcomes.find((outcome) => outcome.id === id), ...wording, unit, range, agreeFrom };
}

function compareOutcome(id: string, runs: AnalysedRun[]): ComparedOutcome {
  const outcomeIn = ({ results }: AnalysedRun): OutcomeResult | undefined =>
    results.outcomes.find((outcome) => outcome.id === id);
  const having = runs.filter(outcomeIn);
  const latest = having.findLast(isReal) ?? having.at(-1)!;
  const reference = outcomeIn(latest)!;
  const asAgreement = isAgreement(reference);
  const { basis } = effectsOf(latest, reference, asAgreement);

  const rows = runs.map((run): RunRow => {
    const leftOut = (reason: string, arms: ArmEffect[] = []): RunRow => ({
      run: run.id,
      arms,
      leftOut: reason,
    });
    const outcome = outcomeIn(run);
    if (!outcome) return leftOut('it does not have this outcome');
    if (!isDeepStrictEqual(measureOf(run, outcome), measureOf(latest, reference)))
      return leftOut(`it defines or scales this outcome differently from ${latest.id}`);
    const { basis: own, arms, average } = effectsOf(run, outcome, asAgreement);
    if (own !== basis) return leftOut(`only one of it and ${latest.id} has a control`);
    if (isReal(latest) && !isReal(run))
      return leftOut('it is not known to have had real participants and a real model', arms);
    if (arms.some(({ inconclusive }) => inconclusive)) return leftOut('its effect is inconclusive', arms);
    return average ? { run: run.id, arms, effect: average } : leftOut('its effect is not estimable', arms);
  });

  const dated = rows.flatMap(({ effect }, index) => {
    const { day } = runs[index]!;
    return effect && day ? { ...effect, day } : [];
  });
  const years = dated.map(({ day }) => yearsOf(day));
  const slope = slopeOfEffects(dated, years);
  return {
    id,
    label: asAgreement ? `${reference.label}: share who agreed` : reference.label,
    unit: reference.unit,
    rate: asAgreement || reference.type === 'proportion',
    basis,
    published: reference.published,
    runs: rows,
    pooled: poolEffects(rows.flatMap(({ effect }) => effect ?? [])),
    trend: slope && {
      ...slope,
      from: dated[0]!.day,
      to: dated.at(-1)!.day,
      years: years.at(-1)! - years[0]!,
    },
  };
}

function compareStudy(runs: AnalysedRun[]): ComparedStudy {
  const latest = runs.findLast(isReal) ?? runs.at(-1)!;
  const differences = runs.flatMap(({ id, study }) =>
    differencesBetween(study, latest.study).map(({ path, values }) => ({
      id,
      where: path.join('.'),
      values,
    })),
  );
  const outcomes = [latest, ...runs].flatMap(({ results }) => results.outcomes.map(({ id }) => id));
  return {
    id: latest.study.id,
    name: latest.study.name ?? latest.study.id,
    runs: runs.map((run) => ({
      id: run.id,
      source: run.source,
      day: run.day,
      models: [...new Set(run.results.arms.flatMap(({ models }) => models))],
      isReal: isReal(run),
      people: run.results.flow!.consented,
      notes: run.results.notes,
    })),
    reference: latest.id,
    differences: [...group(differences, ({ where, values }) => JSON.stringify([where, values])).values()].map(
      (alike) => ({
        where: alike[0]!.where,
        runs: alike.map(({ id }) => id),
        value: alike[0]!.values[0],
        inReference: alike[0]!.values[1],
      }),
    ),
    outcomes: [...new Set(outcomes)].map((id) => compareOutcome(id, runs)),
  };
}

/** Sets runs side by side, study by study. `outcomes` takes the place of the primary and the published ones. */
export function compareRuns(sources: Source[], outcomes?: string[]): RunComparison {
  const { runs, notes } = analyseRuns(sources, outcomes);
  const byStudy = group(runs, (run) => runs.find((other) => isSameStudy(run.study, other.study)));
  const studies = [...byStudy.values()].map(compareStudy);
  const warnings = [
    NOT_RANDOMISED,
    !runs.every(isReal) &&
      'Some runs are dry runs, previews or pilots with the scripted model. Their figures say nothing about a model.',
    ...studies.map(
      ({ name, differences }) =>
        differences.length > 0 && `The runs of ${name} differ in more than the model.`,
    ),
  ];
  return { notes: [...warnings.filter((note) => note !== false), ...notes], studies };
}
