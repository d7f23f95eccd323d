import { group } from 'd3-array';
import type { Ending } from '../../shared/endings.ts';
import { UserError } from '../../shared/errors.ts';
import { parseRequest } from '../../shared/requests.ts';
import { batchedPerDb } from '../db/batch.ts';
import type { Db, Queryable } from '../db/connect.ts';
import type { Enrolment } from '../db/schema/enrolments.ts';
import type { Run } from '../runs/run.ts';
import { assignArm } from './route/assign.ts';
import { drawBlock } from './route/blocks.ts';
import { contextAt, loadEnrolment } from './context.ts';
import { endAllLocked } from './end.ts';
import { recordEvent } from './events.ts';
import { type Move, storeMove, storeMoves } from './route/move.ts';
import { takeQuotaPlaces } from './route/quotas.ts';
import { loadMeasures } from './records.ts';
import { type Next, nextStep, type Settled } from './route/next.ts';
import { FailedCheck, type StepContext } from './steps/behaviour.ts';
import { behaviourOf } from './steps/index.ts';
import { waitMsOf } from './route/timers.ts';

/** A move that ends the study, or with which its step must write something. */
interface Departure extends Move {
  run: Run;
  leave?: (tx: Queryable) => Promise<void>;
}

/** Stores them in one transaction, and ends the study for those whose route ends. */
function storeDepartures(
  db: Queryable,
  departures: Departure[],
  ending: Ending = 'completed',
): Promise<(Enrolment | undefined)[]> {
  return db.transaction(async (tx) => {
    const moved = await storeMoves(tx, departures);
    const stored = departures.flatMap((departure, index) =>
      moved[index] ? [{ ...departure, enrolment: moved[index] }] : [],
    );
    // All must have finished before a rollback, or a late one would write outside the transaction.
    const left = await Promise.allSettled(stored.map(async ({ leave }) => leave?.(tx)));
    for (const result of left) if (result.status === 'rejected') throw result.reason;

    const ended = new Map<number, Enrolment>();
    const finishing = stored.filter(({ next }) => next.to === 'end');
    for (const [run, ofRun] of group(finishing, (departure) => departure.run)) {
      const leavers = ofRun.map(({ enrolment }) => enrolment);
      for (const enrolment of await endAllLocked(tx, run, leavers, ending))
        ended.set(enrolment.id, enrolment);
    }
    return moved.map((enrolment) => enrolment && (ended.get(enrolment.id) ?? enrolment));
  });
}

const departTogether = batchedPerDb(storeDepartures);

/** Whoever frees a place or leaves a lobby takes further locks, so they share their transaction with nobody. */
async function depart(db: Db, departure: Departure, ending: Ending): Promise<Enrolment | undefined> {
  if (ending === 'completed' && !departure.run.hasLobby) return departTogether(db, departure);
  const [enrolment] = await storeDepartures(db, [departure], ending);
  return enrolment;
}

/** What is stored for an answer. Once the time is up, an answer that cannot be taken leaves the step unanswered. */
async function storedFor(given: unknown, context: StepContext): Promise<unknown> {
  const { step } = context.instance;
  const behaviour = behaviourOf(step);
  try {
    const answer = parseRequest(behaviour.answerSchema, given);
    return behaviour.take ? await behaviour.take(step, answer, context) : answer;
  } catch (error) {
    if (context.timedOut && error instanceof UserError) return undefined;
    throw error;
  }
}

/** Gives undefined if the person has been moved on in the meantime. */
async function takeAnswer(db: Db, run: Run, from: Enrolment, given: unknown): Promise<Enrolment | undefined> {
  const context = await contextAt(db, run, from);
  const {
    instance: { step },
    timedOut,
  } = context;
  const waitMs = waitMsOf(run, from);
  if (waitMs > 0 && !timedOut)
    throw new UserError('too-early', `Please stay for ${Math.ceil(waitMs / 1000)} more seconds.`);

  const behaviour = behaviourOf(step);
  const answer = await storedFor(given, context);
  const screenedOut = answer !== undefined && behaviour.screensOut?.(answer);
  const next: Next = screenedOut ? { to: 'end', skipped: [] } : nextStep(run, from);
  const move = { from, answer, timedOut, next };
  if (next.to !== 'end' && !behaviour.leave) return storeMove(db, move);
  const leave = async (tx: Queryable): Promise<void> => behaviour.leave?.(step, { ...context, db: tx });
  return depart(db, { run, leave, ...move }, screenedOut ? 'screened-out' : 'completed');
}

/** Stores the answer to the step at `position`, and moves on. Sending it again has no second effect. */
export async function advance(
  db: Db,
  run: Run,
  enrolmentId: number,
  position: number,
  answer: unknown,
): Promise<Enrolment> {
  const enrolment = await loadEnrolment(db, enrolmentId);
  if (enrolment.ending || position < enrolment.position) return enrolment;
  if (position > enrolment.position || !enrolment.stepStartedAt)
    throw new UserError('out-of-turn', 'That step has not been reached yet.');
  try {
    return (await takeAnswer(db, run, enrolment, answer)) ?? (await loadEnrolment(db, enrolmentId));
  } catch (error) {
    if (error instanceof FailedCheck) await recordEvent(db, enrolmentId, 'comprehension-retry');
    throw error;
  }
}

/** Takes someone who stands between two steps to the next, and settles whatever decides which that is. */
export async function enterNextStep(
  db: Db,
  run: Run,
  enrolment: Enrolment,
  settled: Settled = {},
): Promise<Enrolment> {
  if (enrolment.ending || enrolment.stepStartedAt) return enrolment;
  const next = nextStep(run, enrolment, settled);
  const goOn = async (now: Enrolment | undefined, more?: Settled): Promise<Enrolment> => {
    // Another tab, a time-out or an erasure came first, so what was settled may be out of date.
    if (now?.position !== enrolment.position)
      return enterNextStep(db, run, now ?? (await loadEnrolment(db, enrolment.id)));
    return enterNextStep(db, run, now, { ...settled, ...more });
  };
  switch (next.to) {
    case 'answers':
      return goOn(enrolment, { measures: await loadMeasures(db, run, enrolment, run.branchSources) });
    case 'quotas':
      return goOn(await takeQuotaPlaces(db, run, enrolment, next.quotas), {
        quotas: [...(settled.quotas ?? []), ...next.quotas],
      });
    case 'arm':
      return goOn(await assignArm(db, run, enrolment));
    case 'block':
      return goOn(await drawBlock(db, run, enrolment, next.block));
    case 'step':
      return goOn(await storeMove(db, { from: enrolment, next }));
    case 'end':
      return goOn(await depart(db, { from: enrolment, next, run }, 'completed'));
  }
}
