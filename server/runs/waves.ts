// A follow-up wave must have an arm and a place for everyone whom the wave that it needs may send to it.
import { and, eq, isNull, ne, or, sql } from 'drizzle-orm';
import { UserError } from '../../shared/errors.ts';
import { armsOf } from '../../shared/study/arms.ts';
import { castOf, isParticipant } from '../../shared/study/cast.ts';
import { admissionCap, outlineOf, requirementOf } from '../../shared/study/outline.ts';
import type { Study } from '../../shared/study/study.ts';
import type { Queryable } from '../db/connect.ts';
import { enrolments } from '../db/schema/enrolments.ts';
import { quotas, runs } from '../db/schema/runs.ts';
import { thaw } from './freeze.ts';

const armIdsOf = (study: Study): string[] => armsOf(study).map(({ id }) => id);
const quoted = (arms: string[]): string => arms.map((arm) => `"${arm}"`).join(', ');

async function recruitingIn(tx: Queryable, study: string, wave: number): Promise<Study | undefined> {
  const [run] = await tx
    .select({ source: runs.source })
    .from(runs)
    .where(and(eq(runs.study, study), eq(runs.wave, wave), eq(runs.mode, 'live'), ne(runs.status, 'closed')));
  return run && thaw(run.source);
}

/** The arms of those who have completed a wave, or may yet. */
async function armsHeldIn(tx: Queryable, study: string, wave: number): Promise<string[]> {
  const held = await tx
    .selectDistinct({ arm: enrolments.arm })
    .from(enrolments)
    .innerJoin(runs, eq(runs.id, enrolments.runId))
    .where(
      and(
        eq(runs.study, study),
        eq(runs.wave, wave),
        eq(runs.mode, 'live'),
        isNull(enrolments.erasedAt),
        or(isNull(enrolments.ending), eq(enrolments.ending, 'completed')),
      ),
    );
  const recruiting = wave === 1 ? await recruitingIn(tx, study, wave) : undefined;
  return [...new Set([...held.flatMap(({ arm }) => arm ?? []), ...(recruiting ? armIdsOf(recruiting) : [])])];
}

/** Refuses a live launch after which the people of some arms could come back for a follow-up, and others not. */
export async function checkArmsCarryOver(tx: Queryable, study: Study, wave: number): Promise<void> {
  const arms = armIdsOf(study);
  const { needs } = requirementOf(study, wave);
  const lost = (await armsHeldIn(tx, study.id, needs)).filter((arm) => !arms.includes(arm));
  if (lost.length > 0) {
    throw new UserError(
      'conflict',
      `Wave ${needs} has arms that this study lacks: ${quoted(lost)}. People keep their arm, so theirs could not take wave ${wave}. Give the arms their earlier ids, or add those arms again.`,
    );
  }
  const next = wave === 1 ? await recruitingIn(tx, study.id, 2) : undefined;
  const added = next ? arms.filter((arm) => !armIdsOf(next).includes(arm)) : [];
  if (added.length > 0) {
    throw new UserError(
      'conflict',
      `Wave 2 is recruiting without these arms: ${quoted(added)}. Their people could not take it. Launch wave 2 from this study first, or close it.`,
    );
  }
}

/** Who sits where in an arm's chat, as far as a chat that continues it depends on that. */
function seatsIn(study: Study, chat: string, armId: string): string | undefined {
  const placed = outlineOf(study).find(({ step }) => step.id === chat);
  const arm = placed?.arms.find(({ id }) => id === armId);
  if (!arm || placed?.step.kind !== 'chat') return undefined;
  const seats = castOf(study, arm, placed.step).map((seat) => `${seat.id} ${isParticipant(seat)}`);
  return seats.toSorted().join();
}

/** Refuses a live launch whose chats continue one that people took under another id, or with other seats. */
export async function checkChatsCarryOver(tx: Queryable, study: Study, wave: number): Promise<void> {
  const outline = outlineOf(study);
  for (const placed of outline.filter((other) => other.wave === wave)) {
    const { step, arms } = placed;
    const earlier = outline.find((other) => step.kind === 'chat' && other.step.id === step.continues);
    if (!earlier || earlier.wave === wave) continue;
    const { id } = earlier.step;
    const taken = await tx
      .select({ source: runs.source })
      .from(runs)
      .where(
        and(
          eq(runs.study, study.id),
          eq(runs.wave, earlier.wave),
          eq(runs.mode, 'live'),
          sql`exists (select from enrolments where run_id = runs.id and ending = 'completed')`,
        ),
      );
    const then = taken.map(({ source }) => thaw(source));
    const differs = (old: Study): boolean =>
      arms.some(
        (arm) => armIdsOf(old).includes(arm.id) && seatsIn(old, id, arm.id) !== seatsIn(study, id, arm.id),
      );
    if (then.length > 0 && then.every(differs)) {
      throw new UserError(
        'conflict',
        `"${step.id}" continues "${id}", but people took wave ${earlier.wave} without that chat, or with other seats in it. Give the chat and its seats their earlier ids.`,
      );
    }
  }
}

/** Gives each follow-up that is recruiting at least as many places as the wave that it needs can fill. */
export async function enlargeFollowUps(tx: Queryable, study: string): Promise<void> {
  const waves = await tx
    .select({ run: runs, places: quotas.places, taken: quotas.taken })
    .from(runs)
    .innerJoin(quotas, and(eq(quotas.runId, runs.id), eq(quotas.role, 'participant')))
    .where(and(eq(runs.study, study), eq(runs.mode, 'live')))
    .orderBy(runs.wave);
  const peopleIn = new Map<number, number>();
  for (const { run, places, taken } of waves) {
    const needed = peopleIn.get(requirementOf(thaw(run.source), run.wave).needs) ?? 0;
    const isClosed = run.status === 'closed';
    peopleIn.set(run.wave, (peopleIn.get(run.wave) ?? 0) + (isClosed ? taken : needed || places));
    if (isClosed || needed <= places) continue;
    await tx
      .update(quotas)
      .set({
        places: needed,
        admissionCap: sql`greatest(admission_cap, ${admissionCap(thaw(run.source), needed)})`,
      })
      .where(and(eq(quotas.runId, run.id), eq(quotas.role, 'participant')));
  }
}
