import { eq, sql } from 'drizzle-orm';
import type { NotEnrolledReason } from '../../../shared/endings.ts';
import { UserError } from '../../../shared/errors.ts';
import { requirementOf } from '../../../shared/study/outline.ts';
import type { Db } from '../../db/connect.ts';
import { type Enrolment, enrolments } from '../../db/schema/enrolments.ts';
import { notEnrolled } from '../../db/schema/runs.ts';
import { takeTurnToJoin } from '../../runs/rate-limits.ts';
import { linkValuesOf } from '../host/link.ts';
import { checkIdentity } from './identity.ts';
import type { Visitor } from './visitor.ts';

function enrolmentIn({ run, history }: Visitor, wave: number): Enrolment | undefined {
  return history.find((enrolment) => enrolment.study === run.study.id && enrolment.wave === wave);
}

/** The enrolment that a follow-up continues. */
export function previousWave(visitor: Visitor): Enrolment | undefined {
  return enrolmentIn(visitor, requirementOf(visitor.run.study, visitor.run.wave).needs);
}

const DAY_MS = 24 * 60 * 60 * 1000;

/** When a follow-up opens for someone who has come too early, in milliseconds since 1970. */
export function opensAt(visitor: Visitor): number | undefined {
  const { run, role } = visitor;
  const completedAt = role === 'participant' && run.mode === 'live' && previousWave(visitor)?.endedAt;
  const time = Number(completedAt) + requirementOf(run.study, run.wave).afterDays * DAY_MS;
  return completedAt && run.study.waves && time > Date.now() ? time : undefined;
}

/**
 * The visitor's own enrolment, in whichever run it began. An id can be guessed, so it is handed only to a
 * browser that had it before, or that brings the whole original link.
 */
export async function resume(db: Db, visitor: Visitor): Promise<Enrolment | undefined> {
  const enrolment = enrolmentIn(visitor, visitor.run.wave);
  if (!enrolment || enrolment.browsers.includes(visitor.browser)) return enrolment;
  if (enrolment.linkProof === null || enrolment.linkProof !== visitor.arrival.proof) {
    throw new UserError('other-browser', 'This study was started in another browser. Please continue there.');
  }
  await db
    .update(enrolments)
    .set({ browsers: sql`(${visitor.browser}::text || ${enrolments.browsers})[1:20]` })
    .where(eq(enrolments.id, enrolment.id));
  return enrolment;
}

function isEligible(visitor: Visitor): boolean {
  const { run, role, history } = visitor;
  if (run.wave === 1 || role === 'persuader') {
    return !history.some(
      ({ study }) => study !== run.study.id && run.study.recruit.excludeStudies.includes(study),
    );
  }
  const previous = previousWave(visitor);
  return previous?.ending === 'completed' && !previous.erasedAt && run.arms.has(previous.arm ?? '');
}

/**
 * Why a newcomer cannot join now, if there is a reason. It is asked before consent, and again at it.
 * A link whose id or values cannot be accepted is refused outright.
 */
export async function obstacleFor(
  db: Db,
  visitor: Visitor,
): Promise<NotEnrolledReason | 'paused' | undefined> {
  const { run, status, hasRoom, device } = visitor;
  if (run.mode === 'live' && !isEligible(visitor)) return 'ineligible';
  if (status === 'closed' || !hasRoom) return 'full';
  const { overBudget, outages } = visitor.restrictions;
  if (overBudget) return 'full';
  if (status === 'paused' || outages.length > 0 || opensAt(visitor)) return 'paused';
  if (run.mode === 'live' && !run.study.recruit.devices.includes(device)) return 'wrong-device';
  linkValuesOf(visitor, previousWave(visitor));
  await checkIdentity(db, visitor);
  return undefined;
}

/** Whether a rate limit keeps a newcomer from the consent form for now. */
export async function mustWait(db: Db, { run, role, restrictions }: Visitor): Promise<boolean> {
  return role === 'participant' && restrictions.slowed && !(await takeTurnToJoin(db, run));
}

export async function countNotEnrolled(
  db: Db,
  { run, role, browser }: Visitor,
  reason: NotEnrolledReason,
): Promise<void> {
  if (role !== 'participant') return;
  await db
    .insert(notEnrolled)
    .values({ runId: run.id, visitor: browser, reason })
    .onConflictDoUpdate({ target: [notEnrolled.runId, notEnrolled.visitor], set: { reason } });
}
