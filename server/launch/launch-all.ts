import type { AllPreflights } from '../../shared/console/compare.ts';
import type { Study } from '../../shared/study/study.ts';
import type { Db } from '../db/connect.ts';
import type { Run } from '../runs/run.ts';
import { totalsOf } from './cost.ts';
import { type LaunchOptions, launchRun } from './launch.ts';
import { preflight, type PreflightOptions } from './preflight.ts';

/** The pre-flight lists of several studies' first waves, and what they can cost together. */
export async function preflightStudies(
  db: Db,
  studies: Study[],
  options: Omit<PreflightOptions, 'wave'>,
): Promise<AllPreflights> {
  const lists: AllPreflights['studies'] = [];
  for (const study of studies)
    lists.push({
      id: study.id,
      name: study.name ?? study.id,
      ...(await preflight(db, study, { ...options, wave: 1 })),
    });
  const lines = lists.flatMap(({ name, cost }) =>
    cost.totals.map((total) => {
      const parts = cost.lines.filter(({ currency }) => currency === total.currency);
      return { ...total, label: name, basis: parts.map(({ label }) => label).join(', ') };
    }),
  );
  const unpriced = [...new Set(lists.flatMap(({ cost }) => cost.unpriced))];
  const notes = [
    'This is the most that the studies can cost, if every freed place is filled again.',
    ...unpriced.map((model) => `${model} has no price, so its charges are not included.`),
  ];
  return {
    ready: lists.every(({ ready }) => ready),
    studies: lists,
    cost: { lines, totals: totalsOf(lines), unpriced, notes },
  };
}

/** A study that is recruiting already keeps its run, so a launch that was cut short can be repeated. */
export async function launchStudies(
  db: Db,
  studies: Study[],
  actor: string,
  media: LaunchOptions['readMedia'][] = [],
): Promise<Run[]> {
  const runs: Run[] = [];
  for (const [index, study] of studies.entries())
    runs.push(await launchRun(db, study, { mode: 'live', actor, readMedia: media[index] }));
  return runs;
}
