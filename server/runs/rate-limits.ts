import { gt, type SQL, sql } from 'drizzle-orm';
import { memoize } from '../../shared/memoize.ts';
import { isScripted } from '../../shared/model.ts';
import { castOf, holdsConversation, isParticipant, mostCalls } from '../../shared/study/cast.ts';
import { modelsOf, personasInUse } from '../../shared/study/speakers.ts';
import type { Db } from '../db/connect.ts';
import { rateLimits } from '../db/schema/monitoring.ts';
import { accountOf, extendWait, takeNewWaits } from '../models/rate-limit.ts';
import type { Run } from './run.ts';

/** Admission stays slow for this many times the length of a wait, so a stray short one hardly slows it. */
const SLOW_FACTOR = 5;

export const SLOWED =
  "The model's provider is at its rate limit, so people are admitted only as fast as it answers. To recruit faster, raise the account's limit.";

const inMs = (ms: number | SQL): SQL => sql`now() + interval '1 ms' * ${ms}`;

/** Tells the other servers of the waits that providers have asked of this one, and learns of theirs. */
export async function shareRateLimits(db: Db): Promise<void> {
  for (const { account, waitMs, msPerCall } of takeNewWaits()) {
    await db
      .insert(rateLimits)
      .values({ account, msPerCall, waitUntil: inMs(waitMs), slowUntil: inMs(SLOW_FACTOR * waitMs) })
      .onConflictDoUpdate({
        target: rateLimits.account,
        set: {
          msPerCall,
          waitUntil: sql`greatest(${rateLimits.waitUntil}, excluded.wait_until)`,
          slowUntil: sql`greatest(${rateLimits.slowUntil}, excluded.slow_until)`,
        },
      });
  }
  const waitMs = sql<number>`(extract(epoch from ${rateLimits.waitUntil} - now()) * 1000)::float8`;
  const waits = await db
    .select({ account: rateLimits.account, waitMs })
    .from(rateLimits)
    .where(gt(rateLimits.waitUntil, sql`now()`));
  for (const wait of waits) extendWait(wait.account, wait.waitMs);
}

const accountsOf = memoize(({ study }: Run) =>
  modelsOf(study).flatMap((model) => (isScripted(model) ? [] : accountOf(model))),
);

const isSlowing = sql`rate_limits.slow_until > now()`;

/** The limits that slow admission now, for a run with these accounts. */
function slowing(accounts: string[]): SQL {
  return sql`${rateLimits.account} = any(${sql.param(accounts)}) and ${isSlowing}`;
}

export const slowedAccounts = sql`array(select account from rate_limits where ${isSlowing})`;

export function isSlowed(run: Run, slowed: string[]): boolean {
  return run.mode === 'live' && accountsOf(run).some((account) => slowed.includes(account));
}

/** The most calls that the average participant can need. */
function callsPerPerson({ study, wave, arms }: Run): number {
  let calls = 0;
  for (const { persona, placed, arm } of personasInUse(study)) {
    const { step, repeat } = placed;
    if (placed.wave !== wave || persona.kind !== 'model' || !holdsConversation(step)) continue;
    const cast = castOf(study, arm, step);
    const people = Math.max(1, cast.filter(isParticipant).length);
    calls += (arm.weight * mostCalls(step, cast) * (repeat?.sample ?? 1)) / people;
  }
  const weights = [...arms.values()].reduce((sum, arm) => sum + arm.weight, 0);
  return ((study.screening ? 2 : 1) * calls) / weights;
}

/** In a slowed run, lets one person in, and the next once the provider has had time for this one's calls. */
export async function takeTurnToJoin(db: Db, run: Run): Promise<boolean> {
  const { rows } = await db.execute(sql`
    with turns as (
      update rate_limits
      set next_admission_at = least(slow_until, ${inMs(sql`ms_per_call * ${callsPerPerson(run)}`)})
      where ${slowing(accountsOf(run))} and greatest(wait_until, next_admission_at) <= now()
      returning account
    )
    select where (select count(*) from turns) = (select count(*) from rate_limits where ${slowing(accountsOf(run))})`);
  return rows.length > 0;
}
