import { ascending, group, rollup, sum } from 'd3-array';
import { type Dataset, type ParticipantRow, REPLY_COUNTS } from '../../shared/dataset.ts';
import type { ArmInfo, Flow } from '../../shared/results.ts';
import { armsOf } from '../../shared/study/arms.ts';
import { linkMeasuresOf } from '../../shared/study/link.ts';
import type { Flag } from '../../shared/study/measures.ts';
import type { Study } from '../../shared/study/study.ts';
import { allocationTest, attritionTests } from '../stats/balance.ts';
import { exclusionColumn } from './observe.ts';
import type { Plan } from './plan.ts';
import { exclusionCaveat } from './selection.ts';

export function isExcluded(study: Study, person: ParticipantRow): boolean {
  return study.analysis.exclusions.some(({ id }) => person.values[exclusionColumn(id)] === 1);
}

function sorted(counts: Iterable<[string, number]>): Record<string, number> {
  return Object.fromEntries([...counts].sort(([a], [b]) => ascending(a, b)));
}

const byStatus = (people: readonly ParticipantRow[]): Record<string, number> =>
  sorted(
    rollup(
      people,
      ({ length }) => length,
      (person) => person.status,
    ),
  );

function armFlow(study: Study, arm: string, people: readonly ParticipantRow[]): Flow['arms'][number] {
  const having = (column: string): number =>
    people.filter((person) => (person.values[column] ?? 0) > 0).length;
  const flagged = (flag: Flag): number => having(`flags.${flag}`);
  const total = (column: string): number => sum(people, ({ values }) => values[column]);
  const replies = (count: string): number => total(`replies.${count}`);
  const { completed = 0, ...unfinished } = byStatus(people);
  return {
    arm,
    assigned: people.length,
    completed,
    unfinished,
    excluded: people.filter((person) => isExcluded(study, person)).length,
    exclusions: Object.fromEntries(
      study.analysis.exclusions.map(({ id }) => [id, having(exclusionColumn(id))]),
    ),
    refusals: flagged('refusals'),
    failures: flagged('failures'),
    skippedChats: flagged('skippedChats'),
    withheld: flagged('withheld'),
    replies:
      replies('total') > 0
        ? Object.fromEntries(REPLY_COUNTS.map((count) => [count, replies(count)]))
        : undefined,
  };
}

/** Where everyone went, from the link to the end. */
export function flowOf(plan: Plan, arms: readonly ArmInfo[], { participants, run }: Dataset): Flow {
  const { study } = plan;
  const byArm = group(participants, (person) => person.arm);
  const flows = new Map(arms.map(({ id }) => [id, armFlow(study, id, byArm.get(id) ?? [])]));
  const fromLink = linkMeasuresOf(study).map(({ name }) => name);
  const turnedAway = sorted(Object.entries(run?.turnedAway ?? {}));
  return {
    arrived: participants.length + sum(Object.values(turnedAway)),
    turnedAway,
    consented: participants.length,
    assignedFrom: study.assign?.from,
    fromLink: fromLink.length > 0 ? fromLink : undefined,
    unassigned: byStatus(byArm.get(null) ?? []),
    arms: [...flows.values()],
    exclusions: study.analysis.exclusions.map((exclusion) => ({
      id: exclusion.id,
      reason: exclusion.reason,
      caveat: exclusionCaveat(plan, exclusion),
    })),
    attrition: attritionTests(arms, (arm) => {
      const { assigned, completed, unfinished } = flows.get(arm)!;
      return [assigned - completed - (unfinished['in-progress'] ?? 0), completed];
    }),
    allocation: allocationTest(
      [...flows.values()].map(({ assigned }) => assigned),
      armsOf(study).map(({ weight }) => weight),
    ),
  };
}
