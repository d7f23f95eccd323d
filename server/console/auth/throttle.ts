import { setTimeout as sleep } from 'node:timers/promises';
import { getTableName } from 'drizzle-orm';
import pLimit from 'p-limit';
import type pg from 'pg';
import { RateLimiterPostgres, RateLimiterRes } from 'rate-limiter-flexible';
import { UserError } from '../../../shared/errors.ts';
import { signInTries } from '../../db/schema/auth.ts';
import { digest } from '../../secrets.ts';

const QUICK_TRIES = 10;
const WINDOW_SECONDS = 15 * 60;
const SLOW_SECONDS = 5;
/** From all browsers in which the member has not signed in. That is 960 guesses a day. */
const FAILURES_PER_HOUR = 40;
const MAX_WAITING = 200;

export interface Attempt {
  email: string;
  /** Names a browser in which this member has signed in before. */
  browser?: string;
}

export interface Throttle {
  /**
   * Runs a check of a password. After a few failures an account's checks are slowed, and after many they are
   * refused for the rest of the hour. A known browser has tries of its own, so no stranger can lock its member out.
   */
  attempt<T>(attempt: Attempt, check: () => Promise<T>): Promise<T>;
}

/** Takes one try. Gives the milliseconds until there is another, if there was none. */
function take(limiter: RateLimiterPostgres, key: string): Promise<number | undefined> {
  return limiter.consume(key).then(
    () => undefined,
    (refused: unknown) => {
      if (!(refused instanceof RateLimiterRes)) throw refused;
      return refused.msBeforeNext;
    },
  );
}

function tooManyTries(waitMs: number): UserError {
  return new UserError(
    'too-fast',
    `Many passwords are being tried for this address. Try again in ${Math.ceil(waitMs / 60_000)} min, use a browser in which you have signed in before, or ask an owner for a sign-in link.`,
  );
}

export function createThrottle(pool: pg.Pool): Throttle {
  const store = {
    storeClient: pool,
    storeType: 'pool',
    tableName: getTableName(signInTries),
    tableCreated: true,
  };
  const quick = new RateLimiterPostgres({ ...store, points: QUICK_TRIES, duration: WINDOW_SECONDS });
  const slow = new RateLimiterPostgres({ ...store, keyPrefix: 'slow', points: 1, duration: SLOW_SECONDS });
  const hourly = new RateLimiterPostgres({
    ...store,
    keyPrefix: 'hourly',
    points: FAILURES_PER_HOUR,
    duration: 3600,
  });
  // Hashing is slow on purpose. One at a time in each queue leaves the other cores to participants.
  const queues = { known: pLimit(1), unknown: pLimit(1) };

  async function waitForTurn(key: string): Promise<void> {
    const waitMs = (await take(quick, key)) === undefined ? undefined : await take(slow, key);
    if (waitMs === undefined) return;
    await sleep(waitMs + 50);
    if ((await take(slow, key)) !== undefined) throw tooManyTries(SLOW_SECONDS * 1000);
  }

  async function attempt<T>({ email, browser }: Attempt, check: () => Promise<T>): Promise<T> {
    const ownKey = browser && digest(email, browser);
    if (ownKey && (await take(quick, ownKey)) === undefined) {
      const result = await queues.known(check);
      await quick.delete(ownKey);
      return result;
    }
    const key = digest(email);
    await waitForTurn(key);
    if (queues.unknown.pendingCount >= MAX_WAITING)
      throw new UserError('too-fast', 'Many people are signing in. Please try again in a moment.');
    const waitMs = await take(hourly, key);
    if (waitMs !== undefined) throw tooManyTries(waitMs);
    const result = await queues.unknown(check);
    // Only this one try is given back, or each sign-in of the member would give a stranger more guesses.
    await hourly.reward(key);
    await quick.delete(key);
    return result;
  }
  return { attempt };
}
