import { isDeepStrictEqual } from 'node:util';
import { group } from 'd3-array';
import { formatList } from '../../shared/format.ts';
import { isScripted } from '../../shared/model.ts';
import type { ArmInfo } from '../../shared/results.ts';
import { armsOf } from '../../shared/study/arms.ts';
import { checkOutcomes } from '../../shared/study/checks/outcomes.ts';
import type { Outcome } from '../../shared/study/analysis/outcomes.ts';
import type { Path } from '../../shared/study/primitives.ts';
import { personasInUse, speakersOf } from '../../shared/study/speakers.ts';
import type { Study } from '../../shared/study/study.ts';
import { timingOf } from '../../shared/study/timing.ts';

/** A run, and the study file as it was frozen for it. Only the steps of its own wave were shown. */
export interface FrozenRun {
  id: string;
  wave: number;
  study: Study;
}

/** Runs whose people can go into one estimate, and how they are analysed. */
export interface Plan {
  runs: FrozenRun[];
  /** Each wave's steps as its people met them, with the outcomes and the analysis. */
  study: Study;
  /** Whether a part of `study`, such as an outcome or a subgroup, was declared at the first launch. */
  isPlanned(part: object): boolean;
  /** Each way in which this is not the plan frozen at launch. Any makes all results exploratory. */
  departures: string[];
  notes: string[];
}

const LISTS = ['scales', 'exclusions', 'contrasts', 'subgroups'] as const;

/** The models that one arm meets in a run. */
export function modelsIn(runs: readonly FrozenRun[]): (arm: string | null) => string[] {
  const speakers = runs.flatMap(({ study, wave }) =>
    speakersOf(study).filter(({ placed }) => placed.wave === wave),
  );
  const byArm = group(speakers, ({ arm }): string | null => arm.id);
  return (arm) => [
    ...new Set(byArm.get(arm)?.flatMap(({ persona }) => (persona.kind === 'model' ? persona.model : []))),
  ];
}

export function metScriptedModel(arms: readonly ArmInfo[]): boolean {
  return arms.some(({ models }) => models.some((model) => isScripted({ model })));
}

/** All that decides what a run's people meet and answer. Pay, limits, consent and debrief are no part of it. */
function designOf({ study, wave }: FrozenRun): Record<string, unknown> {
  const personas = personasInUse(study)
    .filter(({ placed }) => placed.wave === wave)
    .map(({ persona }) => persona);
  const ignored = { apiKeyEnv: null, price: null, timeoutSeconds: null, rehearsal: null };
  return {
    arms: armsOf(study).map(({ id, group, control, weight, vars, levels }) => [
      id,
      group,
      control,
      weight,
      vars,
      levels,
    ]),
    models: personas.map((persona) => persona.kind === 'model' && persona.model),
    'prompts or model settings': [
      personas.map((persona) => ({ ...persona, ...ignored, model: null })),
      study.screening && { ...study.screening, ...ignored },
      study.minReplySeconds,
    ],
    'pages or questions': study.steps
      .filter((step) => step.wave === wave && step.kind !== 'consent' && step.kind !== 'debrief')
      .map((step) => ({ ...step, disclosure: null })),
  };
}

/** In words, how two runs of one wave differ in treatment or measure. Empty if they do not. */
function differencesOf(run: FrozenRun, other: FrozenRun): string {
  const [ours, theirs] = [designOf(run), designOf(other)];
  const parts = Object.keys(ours).filter((part) => !isDeepStrictEqual(ours[part], theirs[part]));
  return formatList(parts);
}

/** The latest form of each part, and those of the first launch that were removed since. */
function merged<Part extends { id: string }>(first: Part[], latest: Part[]): Part[] {
  const kept = first.map((part) => latest.find(({ id }) => id === part.id) ?? part);
  return [...new Set([...kept, ...latest])];
}

/** Drops the parts of a later file that name questions or arms which these people never had. */
function withoutFaultyParts(study: Study): Study {
  const faults: Path[] = [];
  checkOutcomes(study, (path) => faults.push(path));
  const sound = <Part>(list: Part[], ...start: Path): Part[] =>
    list.filter(
      (_, index) =>
        !faults.some((path) => isDeepStrictEqual(path.slice(0, start.length + 1), [...start, index])),
    );
  const lists = LISTS.map((key) => [key, sound<unknown>(study.analysis[key], 'analysis', key)]);
  const analysis = { ...study.analysis, ...Object.fromEntries(lists) } as Study['analysis'];
  // Without a scale, its outcomes are faulty in turn.
  return faults.length > 0
    ? withoutFaultyParts({ ...study, outcomes: sound(study.outcomes, 'outcomes'), analysis })
    : study;
}

function combinedStudy(runs: FrozenRun[]): Study {
  const [first, latest] = [runs[0]!.study, runs.at(-1)!.study];
  if (isDeepStrictEqual(first, latest)) return latest;
  const shownIn = (wave: number): Study => runs.findLast((run) => run.wave === wave)?.study ?? latest;
  const lists = LISTS.map((key) => [key, merged<{ id: string }>(first.analysis[key], latest.analysis[key])]);
  return withoutFaultyParts({
    ...shownIn(1),
    steps: [...new Set([...runs.map(({ study }) => study), latest])].flatMap((study) =>
      study.steps.filter(({ wave }) => shownIn(wave) === study),
    ),
    outcomes: merged(first.outcomes, latest.outcomes),
    analysis: { ...latest.analysis, ...Object.fromEntries(lists) } as Study['analysis'],
  });
}

/** What a part computes, apart from how it is worded. */
function definitionOf(study: Study, part: object): unknown {
  const written = JSON.stringify(part);
  const scales = study.analysis.scales.filter(({ id }) => written.includes(`"scales.${id}"`));
  return { ...part, label: null, reason: null, published: null, byItem: null, scales };
}

function planOf(runs: FrozenRun[], notes: string[]): Plan {
  const first = runs[0]!.study;
  const study = combinedStudy(runs);
  const declared = [...first.outcomes, ...LISTS.flatMap((key): object[] => first.analysis[key])].map((part) =>
    definitionOf(first, part),
  );
  const isPlanned = (part: object): boolean =>
    declared.some((definition) => isDeepStrictEqual(definition, definitionOf(study, part)));
  const isKept = ({ id }: Outcome): boolean =>
    study.outcomes.some((outcome) => outcome.id === id && isPlanned(outcome));
  const departures = [
    ...first.outcomes
      .filter((outcome) => outcome.primary && !isKept(outcome))
      .map(({ id }) => `the primary outcome ${id}`),
    ...(['method', 'resamples', 'seed'] as const)
      .filter((key) => first.analysis[key] !== study.analysis[key])
      .map((key) => `the ${key}`),
  ].map((part) => `${part} was changed after the first launch`);

  // People are not split by the follow-up that they joined, since that would select on who came back.
  const timing = timingOf(study);
  const unlike = runs.flatMap((run) => {
    const other = runs.find(({ wave }) => wave === run.wave)!;
    const differences = differencesOf(run, other);
    return differences
      ? [{ wave: run.wave, text: `${other.id} and ${run.id} differ in their ${differences}` }]
      : [];
  });
  const outcomes = study.outcomes.filter(
    ({ from }) => !timing.stepsOf(from).some(({ wave }) => unlike.some((run) => wave >= run.wave)),
  );
  return {
    runs,
    study: { ...study, outcomes },
    isPlanned,
    departures,
    notes: [
      ...notes,
      ...unlike.map(
        ({ wave, text }) =>
          `Outcomes from wave ${wave} on are not estimated, as ${text}. Export each with --run.`,
      ),
    ],
  };
}

/**
 * One plan for each version of the first wave, the latest first: runs that differ in treatment or measure are
 * never merged into one estimate. `runs` are in order of wave, and then of launch.
 */
export function plansOf(runs: readonly FrozenRun[]): Plan[] {
  const followUps = runs.filter(({ wave }) => wave > 1);
  const latestFirst = runs.filter(({ wave }) => wave === 1).toReversed();
  const versions = group(latestFirst, (run) => latestFirst.find((other) => !differencesOf(run, other))!);
  const apartFrom = (run: FrozenRun): string[] =>
    [...versions.keys()]
      .filter((other) => other !== run)
      .map(
        (other) =>
          `The people of ${other.id} are analysed separately, as ${run.id} and ${other.id} differ in their ${differencesOf(run, other)}.`,
      );
  return [...versions].map(([latest, alike]) =>
    planOf([...alike.toReversed(), ...followUps], apartFrom(latest)),
  );
}

/** The plan of a study whose waves all ran from one file. */
export function planOfStudy(study: Study): Plan {
  const waves = new Set(study.steps.map(({ wave }) => wave));
  const runs = [...waves].map((wave) => ({ id: study.id, wave, study }));
  return { runs, study, isPlanned: () => true, departures: [], notes: [] };
}
