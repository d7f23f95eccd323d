import { rollup, sum } from 'd3-array';
import { and, asc, count, eq, inArray, min, sql } from 'drizzle-orm';
import type { RunCost, RunFacts, TakenLook } from '../../shared/dataset.ts';
import { UserError } from '../../shared/errors.ts';
import type { Queryable } from '../db/connect.ts';
import { runs, notEnrolled } from '../db/schema/runs.ts';
import { recruitingRuns } from '../runs/blinding.ts';
import { hasLooks, looksAt } from '../runs/looks.ts';
import { type Run, runFrom, type RunRow } from '../runs/run.ts';
import { costOf } from './cost.ts';

/** The runs of one export: people come from the first wave, and their follow-ups from the later ones. */
export interface Cohort {
  runs: Run[];
  /** The last of them, whose study file is study.yaml. */
  latest: Run;
  /** Runs of the same study that hold people, and are not in the export. */
  leftOut: { id: string; people: number }[];
}

const idsOf = (list: { id: string }[]): string[] => list.map(({ id }) => id);

/** The first-wave runs that each run's people came from. A run without people is absent. */
async function originsOf(
  db: Queryable,
  all: RunRow[],
): Promise<{ run: string; origin: string | null; people: number }[]> {
  const { rows } = await db.execute<{ run: string; origin: string | null; people: number }>(sql`
    select e.run_id as run, first.run_id as origin, count(*) filter (where e.role = 'participant')::int as people from enrolments e
    left join enrolments first on (first.person_id, first.study, first.wave) = (e.person_id, e.study, 1)
    where e.run_id = any(${sql.param(idsOf(all))})
    group by 1, 2`);
  return rows;
}

/** One run of each wave: `run` itself, and otherwise the latest that shares people with it. */
export async function cohortOf(db: Queryable, run: Run, pool = false): Promise<Cohort> {
  const all = await db
    .select()
    .from(runs)
    .where(and(eq(runs.study, run.study.id), eq(runs.mode, run.mode)))
    .orderBy(asc(runs.wave), asc(runs.createdAt));
  const origins = await originsOf(db, all);
  const follows = (later: { id: string }, first: { id: string }): boolean =>
    origins.some((link) => link.run === later.id && link.origin === first.id);
  const firstWave = all.filter(({ wave }) => wave === 1);
  const peopled = firstWave.filter((row) => follows(row, row));
  const first =
    firstWave.findLast((row) => row.id === run.id || follows(run, row)) ?? peopled.at(-1) ?? firstWave.at(-1);
  if (!first)
    throw new UserError('not-found', `${run.id} is a follow-up, and no run of wave 1 goes with it.`);

  const isChosen = (row: RunRow): boolean => {
    if (row.wave === 1 || row.wave === run.wave) return row.id === first.id || row.id === run.id;
    return row === all.findLast((other) => other.wave === row.wave && follows(other, first));
  };
  const hasPeople = (row: RunRow): boolean => origins.some((link) => link.run === row.id);
  const chosen = all.filter((row) => isChosen(row) || (pool && hasPeople(row)));
  const frozen = chosen.map(runFrom);
  return {
    runs: frozen,
    latest: frozen.at(-1)!,
    leftOut: all
      .filter((row) => hasPeople(row) && !chosen.includes(row))
      .map(({ id }) => ({ id, people: sum(origins, (link) => (link.run === id ? link.people : 0)) })),
  };
}

/** Whether the study is recruiting, and when this cohort's outcomes were first open to view while it was. */
export async function blindingFactsOf(
  db: Queryable,
  cohort: Cohort,
): Promise<{ recruiting: string[]; unblindedAt: Date | null }> {
  const recruiting = idsOf(await recruitingRuns(db, cohort.latest));
  const [first] = await db
    .select({ unblindedAt: min(runs.unblindedAt) })
    .from(runs)
    .where(inArray(runs.id, [...idsOf(cohort.runs), ...recruiting]));
  return { recruiting, unblindedAt: first?.unblindedAt ?? null };
}

/** What run.json holds. */
export async function factsOf(db: Queryable, cohort: Cohort): Promise<RunFacts> {
  const { recruiting, unblindedAt } = await blindingFactsOf(db, cohort);
  const turned = await db
    .select({ run: notEnrolled.runId, reason: notEnrolled.reason, people: count() })
    .from(notEnrolled)
    .where(inArray(notEnrolled.runId, idsOf(cohort.runs.filter(({ wave }) => wave === 1))))
    .groupBy(notEnrolled.runId, notEnrolled.reason)
    .orderBy(notEnrolled.reason);
  const byReason = (rows: typeof turned): RunFacts['turnedAway'] =>
    Object.fromEntries(
      rollup(
        rows,
        (alike) => sum(alike, ({ people }) => people),
        ({ reason }) => reason,
      ),
    );
  const costs = new Map<string, RunCost>();
  for (const { id } of cohort.runs) costs.set(id, await costOf(db, id));
  const looks = new Map<string, TakenLook[]>();
  for (const run of cohort.runs.filter(hasLooks)) looks.set(run.id, await looksAt(db, run));
  return {
    ids: idsOf(cohort.runs),
    mode: cohort.latest.mode,
    recruiting: recruiting.length > 0,
    unblindedAt: unblindedAt?.toISOString() ?? null,
    studySha256: cohort.latest.hash,
    turnedAway: byReason(turned),
    runs: cohort.runs.map(({ id, wave, hash }) => ({
      id,
      wave,
      studySha256: hash,
      turnedAway: byReason(turned.filter(({ run }) => run === id)),
      cost: costs.get(id),
      ...(looks.has(id) && { open: recruiting.includes(id), looks: looks.get(id) }),
    })),
    leftOut: cohort.leftOut,
  };
}
