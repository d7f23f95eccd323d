// A model that keeps failing stops admission to all arms. Were the other arms to go on filling, the arms
// would be recruited at different times, and the people who were failed would be replaced at full pay.
import { and, eq, isNull, type SQL, sql } from 'drizzle-orm';
import type { ModelSettings } from '../../shared/model.ts';
import type { Db, Queryable } from '../db/connect.ts';
import { modelFailures, modelOutages } from '../db/schema/monitoring.ts';
import type { FailureCause } from '../models/failure.ts';
import { remedyFor } from '../models/probe.ts';
import { notify } from './notifications.ts';
import type { Run } from './run.ts';

export type Outage = typeof modelOutages.$inferSelect;
type ModelOfRun = Pick<Outage, 'runId' | 'model' | 'baseUrl'>;

const FAILED_PEOPLE = 3;
const RECENT_CALLS = 1000;
const TEST_EVERY = sql`interval '10 seconds'`;
const LONGEST_PAUSE = sql`interval '10 minutes'`;

export function isModelOf({ model, baseUrl }: ModelOfRun, settings: ModelSettings): boolean {
  return settings.model === model && (settings.baseUrl ?? '') === baseUrl;
}

function rowsOf(table: typeof modelFailures | typeof modelOutages, of: ModelOfRun): SQL {
  return and(eq(table.runId, of.runId), eq(table.model, of.model), eq(table.baseUrl, of.baseUrl))!;
}

/** Turns a call's error into its cause and what to do about it. */
function explain(settings: ModelSettings, error: string): string {
  const [, cause, message = error] = /^([\w-]+): (.*)$/s.exec(error) ?? [];
  return [message, remedyFor(settings, cause as FailureCause)].filter(Boolean).join(' ');
}

export function describeOutage({ model, problem }: Pick<Outage, 'model' | 'problem'>): string {
  return `${model} keeps failing, so nobody new is admitted to any arm. ${problem} The run reopens by itself when a test call succeeds.`;
}

/** True if several people were failed, and at least half of the model's calls have failed since the first was. */
async function keepsFailing(db: Db, of: ModelOfRun): Promise<boolean> {
  const { rows } = await db.execute(sql`
    with earliest as (
      select failed_at from model_failures where ${rowsOf(modelFailures, of)}
      order by failed_at desc offset ${FAILED_PEOPLE - 1} limit 1
    )
    select from earliest where (
      select count(error) * 2 >= count(*)
      from (select * from calls where budget = ${of.runId} order by id desc limit ${RECENT_CALLS}) recent
      where created_at >= failed_at and coalesce(error, '') !~ '^(rate-limit|no-envelope):'
        and settings ->> 'model' = ${of.model} and coalesce(settings ->> 'baseUrl', '') = ${of.baseUrl})`);
  return rows.length > 0;
}

/** Notes that a model has failed someone, whatever it was asked for, and stops admission if it keeps failing. */
export async function noteModelFailure(
  db: Db,
  run: Run,
  { settings, enrolmentId, error }: { settings: ModelSettings; enrolmentId: number; error: string },
): Promise<void> {
  if (run.mode !== 'live') return;
  const of = { runId: run.id, model: settings.model, baseUrl: settings.baseUrl ?? '' };
  await db
    .insert(modelFailures)
    .values({ ...of, enrolmentId })
    .onConflictDoUpdate({
      target: [modelFailures.runId, modelFailures.model, modelFailures.baseUrl, modelFailures.enrolmentId],
      set: { failedAt: sql`now()` },
    });
  if (!(await keepsFailing(db, of))) return;

  await db.transaction(async (tx) => {
    // A model that passes tests and fails people would otherwise cost a few of them again and again.
    const relapses = await tx.$count(
      modelOutages,
      and(rowsOf(modelOutages, of), sql`${modelOutages.endedAt} > now() - interval '1 hour'`),
    );
    const nextTestAt = sql`now() + least(${TEST_EVERY} * ${4 ** Math.min(relapses, 5)}, ${LONGEST_PAUSE})`;
    const [outage] = await tx
      .insert(modelOutages)
      .values({ ...of, problem: explain(settings, error), nextTestAt })
      .onConflictDoNothing()
      .returning();
    if (outage) await notify(tx, run.id, `outage ${outage.id}`, describeOutage(outage));
  });
}

/** The outages of all runs that have not ended. */
export function openOutages(db: Queryable): Promise<Outage[]> {
  return db.select().from(modelOutages).where(isNull(modelOutages.endedAt)).orderBy(modelOutages.id);
}

/** A failure in the last minutes that no answer has followed may be the first of an outage. */
export async function mayBeFailing(db: Queryable, run: Run): Promise<boolean> {
  const { rows } = await db.execute(sql`
    select from model_failures f
    where run_id = ${run.id} and failed_at > now() - interval '5 minutes' and not exists (
      select from (select * from calls where budget = ${run.id} order by id desc limit ${RECENT_CALLS}) recent
      where created_at > failed_at and error is null and settings ->> 'model' = f.model)
    limit 1`);
  return rows.length > 0;
}

/** The outages whose model is due a test. The next is put off, and for longer as the outage lasts. */
export function claimDueTests(db: Db): Promise<Outage[]> {
  const pause = sql`least(greatest(${TEST_EVERY}, (now() - ${modelOutages.startedAt}) / 10), ${LONGEST_PAUSE})`;
  return db
    .update(modelOutages)
    .set({ nextTestAt: sql`now() + ${pause}` })
    .where(
      sql`ended_at is null and next_test_at <= now() and run_id in (select id from runs where status <> 'closed')`,
    )
    .returning();
}

export async function testAtOnce(db: Queryable, run: Run): Promise<void> {
  await db
    .update(modelOutages)
    .set({ nextTestAt: sql`now()` })
    .where(and(eq(modelOutages.runId, run.id), isNull(modelOutages.endedAt)));
}

/** The cause can change, as when a new key is given that has no credit. */
export async function noteFailedTest(
  db: Db,
  { id }: Outage,
  settings: ModelSettings,
  error: string,
): Promise<void> {
  await db
    .update(modelOutages)
    .set({ problem: explain(settings, error) })
    .where(eq(modelOutages.id, id));
}

export async function endOutage(db: Db, outage: Outage): Promise<void> {
  await db.transaction(async (tx) => {
    await tx
      .update(modelOutages)
      .set({ endedAt: sql`now()` })
      .where(eq(modelOutages.id, outage.id));
    await tx.delete(modelFailures).where(rowsOf(modelFailures, outage));
    const text = `${outage.model} is working again: it has answered a test call.`;
    await notify(tx, outage.runId, `outage ${outage.id} ended`, text);
  });
}
