import { group } from 'd3-array';
import { type BlockStep, type Entry, isRandomBlock } from '../../../shared/steps/block.ts';
import { evaluate, holds } from '../../../shared/study/conditions/conditions.ts';
import type { StepInstance } from '../../../shared/study/itinerary.ts';
import type { Measure } from '../../../shared/study/measures.ts';
import { conditionsOn } from '../../../shared/study/references.ts';
import type { Quota } from '../../../shared/study/study.ts';
import type { Enrolment } from '../../db/schema/enrolments.ts';
import type { Run } from '../../runs/run.ts';
import { hostGivesDebrief } from '../host/link.ts';
import { scopeOf } from '../scope.ts';

/** Where a route leads from a person's last step, or what must be settled before anyone can tell. */
export type Next =
  | { to: 'step'; instance: StepInstance; skipped: StepInstance[] }
  | { to: 'end'; skipped: StepInstance[] }
  | { to: 'answers' }
  | { to: 'quotas'; quotas: Quota[] }
  | { to: 'arm' }
  | { to: 'block'; block: BlockStep };

/** What has been settled since the person left their last step. */
export interface Settled {
  /** Those of `run.branchSources`. */
  measures?: Measure[];
  /** The quotas in which they hold a place. */
  quotas?: Quota[];
}

/** Puts each block's steps in the order drawn for a person. Those that were not drawn follow those that were. */
function inDrawnOrder(instances: StepInstance[], draws: Enrolment['draws'], depth = 0): StepInstance[] {
  const parent = instances[0]?.groups[depth - 1];
  const drawn = (parent && draws[parent.id]?.map(({ item }) => item)) ?? [];
  const placeOf = ({ id }: Entry): number => (drawn.includes(id) ? drawn.indexOf(id) : drawn.length);
  return [...group(instances, ({ groups, step }): Entry => groups[depth] ?? step)]
    .toSorted(([a], [b]) => placeOf(a) - placeOf(b))
    .flatMap(([entry, within]) => (entry.kind === 'block' ? inDrawnOrder(within, draws, depth + 1) : within));
}

/** The person's itinerary, with its blocks in the order drawn, and the index that follows their last step. */
function whatFollows(run: Run, enrolment: Enrolment): { itinerary: StepInstance[]; start: number } {
  const planned = run.itinerary(enrolment);
  const itinerary = planned.some(({ groups }) => groups.some(isRandomBlock))
    ? inDrawnOrder(planned, enrolment.draws)
    : planned;
  const last = itinerary.findIndex(
    ({ step, round }) => step.id === enrolment.step && round === enrolment.round,
  );
  return { itinerary, start: last + 1 };
}

/** Whether a step, or a group around it, was left out by its block's draw. */
function isUnpicked({ draws }: Enrolment, entry: Entry, parent: Entry | undefined): boolean {
  return parent?.kind === 'block' && draws[parent.id]?.every(({ item }) => item !== entry.id) === true;
}

/** The one place that chooses a person's next step. */
export function nextStep(
  run: Run,
  enrolment: Enrolment,
  { measures, quotas: held = [] }: Settled = {},
): Next {
  const { itinerary, start } = whatFollows(run, enrolment);
  const entered = itinerary[start - 1]!.groups;
  const isParticipant = enrolment.role === 'participant';

  function decide(instance: StepInstance, position: number): Next | 'show' | 'skip' {
    const { valuesOf } = scopeOf(run, enrolment, instance, measures);
    const due = isParticipant
      ? run.quotas.filter((quota) => quota.position === position && !held.includes(quota))
      : [];
    if (due.length > 0 && !measures) return { to: 'answers' };
    const quotas = due.filter(({ where }) => holds(where, valuesOf));
    if (quotas.length > 0) return { to: 'quotas', quotas };
    if (isParticipant && enrolment.arm === null && position >= run.assignAt) return { to: 'arm' };
    if (instance.step.kind === 'debrief' && hostGivesDebrief(run, enrolment)) return 'skip';

    const chain: Entry[] = [...instance.groups, instance.step];
    for (const [depth, entry] of chain.entries()) {
      // A group's condition is tested once, on the way in.
      if (entry === entered[depth]) continue;
      if (isUnpicked(enrolment, entry, chain[depth - 1])) return 'skip';
      if (entry.showIf && !measures) return { to: 'answers' };
      if (entry.showIf && !holds(entry.showIf, valuesOf)) return 'skip';
      if (entry.kind === 'block' && isRandomBlock(entry) && !enrolment.draws[entry.id])
        return { to: 'block', block: entry };
    }
    return 'show';
  }

  for (let position = start; position < itinerary.length; position++) {
    const instance = itinerary[position]!;
    const decision = decide(instance, position);
    if (decision === 'show') return { to: 'step', instance, skipped: itinerary.slice(start, position) };
    if (decision !== 'skip') return decision;
  }
  return { to: 'end', skipped: itinerary.slice(start) };
}

/** The steps after the person's last: those that they would meet for certain, and those that rest on a branch or a pick. */
export function stepsAhead(
  run: Run,
  enrolment: Enrolment,
  measures: Measure[],
): { certain: StepInstance[]; open: StepInstance[] } {
  const { itinerary, start } = whatFollows(run, enrolment);
  const ahead = { certain: [] as StepInstance[], open: [] as StepInstance[] };
  for (const instance of itinerary.slice(start)) {
    const { step, groups, arms } = instance;
    const isOfOtherArm = enrolment.arm === null && arms.length < run.arms.size;
    if (
      isOfOtherArm ||
      [...groups, step].some((entry, depth) => isUnpicked(enrolment, entry, groups[depth - 1]))
    )
      continue;
    const isShown = evaluate(
      { all: conditionsOn(instance) },
      scopeOf(run, enrolment, instance, measures).valuesOf,
    );
    const awaitsPick = groups.some(
      (group) => group.kind === 'block' && group.pick && !enrolment.draws[group.id],
    );
    if (isShown !== false) ahead[isShown && !awaitsPick ? 'certain' : 'open'].push(instance);
  }
  return ahead;
}
