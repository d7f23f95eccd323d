import { ascending, group } from 'd3-array';
import type { Dataset } from '../../shared/dataset.ts';
import { formatPeople } from '../../shared/format.ts';
import type { ArmInfo, Flow, OutcomeResult, RunResults } from '../../shared/results.ts';
import { armsOf } from '../../shared/study/arms.ts';
import { measuresIn } from '../../shared/study/references.ts';
import { analysableMeasuresOf } from '../../shared/study/analysis/scales.ts';
import type { Study } from '../../shared/study/study.ts';
import { timingOf } from '../../shared/study/timing.ts';
import { cronbachAlpha } from '../stats/agreement.ts';
import { ALPHA, LEVEL } from '../stats/distributions.ts';
import { MIN_PEOPLE } from '../stats/estimate.ts';
import { formatP } from '../stats/format.ts';
import { looksOf } from './adjustments/looks.ts';
import { addCaveats, armNamer } from './caveats.ts';
import { finishResults } from './finish.ts';
import { flowOf, isExcluded } from './flow.ts';
import { incidentCaveats } from './incidents.ts';
import { analyseWithMissing } from './missing/missing.ts';
import { scaleItemOutcome } from './observe.ts';
import { metScriptedModel, modelsIn, type Plan, planOfStudy } from './plan.ts';
import { AFTER_TREATMENT, definitionCaveats, markExclusions } from './selection.ts';
import { type Additions, outcomeInputs } from './study-outcomes.ts';

export function armInfoOf(study: Study, runs = planOfStudy(study).runs): ArmInfo[] {
  const modelsOf = modelsIn(runs);
  return armsOf(study).map(({ id, label = id, control, group, note, levels }) => ({
    id,
    label,
    control,
    group,
    note,
    levels,
    models: modelsOf(id),
  }));
}

function scalesOf(study: Study, { observations }: Dataset): RunResults['scales'] {
  return study.analysis.scales.map(({ id, items }) => {
    const names = new Set(items.map((name) => scaleItemOutcome(id, name)));
    const scored = observations.filter((row) => names.has(row.outcome));
    const complete = [...group(scored, (row) => `${row.participant}\n${row.item}`)]
      .filter(([, rows]) => rows.length === items.length)
      .sort(([a], [b]) => ascending(a, b))
      .map(([, rows]) => rows.sort((a, b) => ascending(a.outcome, b.outcome)));
    const n = new Set(complete.map((rows) => rows[0]!.participant)).size;
    const alpha = n < MIN_PEOPLE ? null : cronbachAlpha(complete.map((rows) => rows.map((row) => row.value)));
    const notes =
      alpha === null
        ? ['Not estimable: too few people answered every item, or their scores do not vary.']
        : alpha < 0
          ? ['The items correlate negatively. Check whether one of them should be reverse-scored.']
          : [];
    return { id, items: items.length, n, alpha, notes };
  });
}

function warningsOf({ run }: Dataset, flow: Flow, scripted: boolean): string[] {
  const unequal = flow.attrition.filter(({ p }) => p !== null && p < ALPHA);
  return [
    run?.mode === 'simulated' && 'The participants were simulated. These figures say nothing about people.',
    run?.mode === 'preview' && 'These are previews, not recruited participants.',
    scripted && 'The built-in scripted model stood in for a language model.',
    run?.mode === 'live' &&
      run.recruiting &&
      'The study was still recruiting. Do not use these results to decide when to stop, because that would bias them.',
    run?.unblindedAt && `Outcomes were unblinded during recruitment, first at ${run.unblindedAt}.`,
    ...(run?.leftOut ?? []).map(
      ({ id, people }) =>
        `These results leave out the ${formatPeople(people)} of ${id}, another run of this study.`,
    ),
    !run &&
      'The export has no run.json, so it is not known whether these are real people, or whether this is the plan that was launched.',
    ...unequal.map(
      ({ group, p }) =>
        `Arms${group ? ` of ${group}` : ''} differ in how many people completed the study (p ${formatP(p, true)}).`,
    ),
    (flow.allocation.p ?? 1) < ALPHA &&
      `The arms' sizes differ from the planned allocation by more than chance (p ${formatP(flow.allocation.p, true)}). Check the assignment.`,
  ].filter((note) => typeof note === 'string');
}

/** Adds to each outcome where it comes from, and what the study's design and its chats do to its estimates. */
function inContext(outcomes: OutcomeResult[], plan: Plan, arms: ArmInfo[], flow: Flow): OutcomeResult[] {
  const { study, runs } = plan;
  const timing = timingOf(study);
  const catalogue = analysableMeasuresOf(study);
  const incidentsIn = incidentCaveats(flow, armNamer(arms));
  const lateSubgroups = study.analysis.subgroups.filter((subgroup) =>
    measuresIn([subgroup]).some((name) => timing.isAfterTreatment(name)),
  );
  return outcomes.map((result, index) => {
    const outcome = study.outcomes[index]!;
    const wave = Math.max(1, ...timing.stepsOf(outcome.from).map((step) => step.wave));
    const modelsOf = modelsIn(runs.filter((run) => run.wave <= wave));
    const ofDefinition = definitionCaveats(timing, outcome);
    const isTreated = timing.isAfterTreatment(outcome.from);
    return addCaveats(
      {
        ...result,
        exploratory: !plan.isPlanned(outcome) || undefined,
        countsLeavers:
          (catalogue.get(outcome.from)?.type === 'binary' &&
            catalogue.get(outcome.from)?.whenMissing === 0) ||
          undefined,
        codes: result.labels && catalogue.get(outcome.from)?.values?.map(Number),
        run: runs.findLast((run) => run.wave === wave && run.id !== study.id)?.id,
        arms: result.arms.map((arm) => ({ ...arm, models: modelsOf(arm.arm) })),
        subgroups: result.subgroups.map((subgroup) =>
          lateSubgroups.some(({ id }) => id === subgroup.id)
            ? { ...subgroup, caveat: `This subgroup ${AFTER_TREATMENT}.` }
            : subgroup,
        ),
      },
      (ids) => [...(isTreated ? incidentsIn(ids) : []), ...ofDefinition(ids)],
    );
  });
}

/** The whole analysis of a plan's people. The same rows give the same results, in whatever order they come. */
export function analysePlan(plan: Plan, dataset: Dataset, additions: Additions = {}): RunResults {
  const { study } = plan;
  const looks = looksOf(plan, dataset);
  const departures = [...plan.departures, ...(looks?.departures ?? [])];
  const { seed, resamples, method } = study.analysis;
  const arms = armInfoOf(study, plan.runs);
  const flow = flowOf(plan, arms, dataset);
  const analyse = (participants: Dataset['participants']): OutcomeResult[] => {
    const inputs = outcomeInputs(plan, arms, { ...dataset, participants }, additions);
    return inContext(
      analyseWithMissing(inputs, { seed, resamples, method, allowance: looks?.allowance }),
      plan,
      arms,
      flow,
    );
  };
  const everyone = dataset.participants;
  const kept = everyone.filter((person) => person.arm === null || !isExcluded(study, person));
  const scripted = metScriptedModel(arms);
  return finishResults({
    seed,
    resamples,
    level: LEVEL,
    study: { id: study.id, name: study.name ?? study.id, about: study.about },
    run: dataset.run,
    exploratory: departures.length > 0,
    scripted,
    notes: [
      ...departures.map((departure) => `Exploratory: ${departure}.`),
      ...plan.notes,
      ...(looks?.notes ?? []),
      ...warningsOf(dataset, flow, scripted),
    ],
    arms,
    outcomes: analyse(everyone),
    withExclusions:
      kept.length < everyone.length ? markExclusions(analyse(kept), plan, arms, everyone) : undefined,
    scales: scalesOf(study, dataset),
    flow,
    sequential: looks?.sequential,
  });
}

export function analyseStudy(study: Study, dataset: Dataset): RunResults {
  return analysePlan(planOfStudy(study), dataset);
}
