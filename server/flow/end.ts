import { and, eq, inArray, isNull, ne, sql } from 'drizzle-orm';
import { BLAMELESS_ENDINGS, type Ending } from '../../shared/endings.ts';
import type { StepInstance } from '../../shared/study/itinerary.ts';
import { heldBy } from '../conversations/conversation.ts';
import { isInLobby, leaveLobby, recordOf } from '../conversations/seats.ts';
import type { Db, Queryable } from '../db/connect.ts';
import { conversations } from '../db/schema/chat.ts';
import { type Enrolment, enrolments } from '../db/schema/enrolments.ts';
import { quotas } from '../db/schema/runs.ts';
import { type Debt, writeEarnings } from '../pay/earnings.ts';
import type { Run } from '../runs/run.ts';
import { loadEnrolment } from './context.ts';
import { loadMeasures } from './records.ts';
import { stepsAhead } from './route/next.ts';
import { freeQuotaPlaces } from './route/quota-places.ts';
import { behaviourOf } from './steps/index.ts';
import { loadVisits } from './visits.ts';

/** Steps that rest on an open branch may rule each other out, so only the first of those counts. */
async function payingAhead(tx: Queryable, run: Run, enrolment: Enrolment): Promise<StepInstance[]> {
  const { certain, open } = stepsAhead(
    run,
    enrolment,
    await loadMeasures(tx, run, enrolment, run.branchSources),
  );
  const pays = ({ step }: StepInstance): boolean => 'owes' in behaviourOf(step);
  return [...certain.filter(pays), ...open.filter(pays).slice(0, 1)];
}

/** What the steps on each person's route owe. Someone who is not to blame for leaving is also owed what lay ahead. */
export async function debtsOf(
  tx: Queryable,
  run: Run,
  leavers: Enrolment[],
  ending: Ending,
): Promise<Debt[][]> {
  const paying = [...run.steps.values()]
    .filter(({ step }) => 'owes' in behaviourOf(step))
    .map(({ step }) => step.id);
  if (paying.length === 0) return leavers.map(() => []);
  const isBlameless = BLAMELESS_ENDINGS.includes(ending);
  const visits = await loadVisits(
    tx,
    run,
    leavers.map(({ id }) => id),
    paying,
  );
  const debts: Debt[][] = [];
  for (const enrolment of leavers) {
    const reached = visits
      .get(enrolment.id)!
      .filter(({ answer, skipped, timedOut }) => !skipped && (answer || timedOut || isBlameless));
    const ahead = isBlameless ? await payingAhead(tx, run, enrolment) : [];
    const owing = [...reached, ...ahead.map((instance) => ({ instance, answer: undefined }))];
    debts.push(
      owing.flatMap(({ instance: { step }, answer }) => behaviourOf(step).owes?.(step, answer) ?? []),
    );
  }
  return debts;
}

/** Ends enrolments that the transaction has locked: closes their chats, settles their pay, frees their places. */
export async function endAllLocked(
  tx: Queryable,
  run: Run,
  leavers: Enrolment[],
  ending: Ending,
): Promise<Enrolment[]> {
  const ids = leavers.map(({ id }) => id);
  // A group goes on without them, which the lobby's next pass sees to.
  await tx
    .update(conversations)
    .set({ state: 'closed', deadline: null, dueAt: null })
    .where(
      and(
        inArray(conversations.enrolmentId, ids),
        isNull(conversations.pool),
        ne(conversations.state, 'closed'),
      ),
    );
  if (run.hasLobby) for (const id of ids) await leaveLobby(tx, id);
  await writeEarnings(tx, run, leavers, ending, await debtsOf(tx, run, leavers, ending));
  const ended = await tx
    .update(enrolments)
    .set({ ending, endedAt: sql`now()` })
    .where(inArray(enrolments.id, ids))
    .returning();
  for (const leaver of ending === 'completed' ? [] : leavers) {
    await tx
      .update(quotas)
      .set({ taken: sql`${quotas.taken} - 1` })
      .where(and(eq(quotas.runId, run.id), eq(quotas.role, leaver.role)));
    if (run.quotas.length > 0) await freeQuotaPlaces(tx, leaver);
  }
  return ended;
}

export async function endLocked(
  tx: Queryable,
  run: Run,
  enrolment: Enrolment,
  ending: Ending,
): Promise<Enrolment> {
  const [ended] = await endAllLocked(tx, run, [enrolment], ending);
  return ended!;
}

/** Leaving is not held against someone who had reached the debrief, or whom we had left waiting. */
export async function fairEnding(tx: Queryable, enrolment: Enrolment, ending: Ending): Promise<Ending> {
  if (enrolment.debriefedAt) return 'completed';
  if (ending !== 'withdrew' && ending !== 'timed-out') return ending;
  if (enrolment.role === 'persuader') {
    const metNobody = (await recordOf(tx, enrolment.id)).held === 0;
    return metNobody && (await isInLobby(tx, enrolment.id)) ? 'no-partner' : ending;
  }
  // A late reply counts until someone writes again, as it can come just while they leave.
  const { rows: chats } = await tx.execute<{ state: string; wasKeptWaiting: boolean }>(sql`
    select state, delayed_at is not null and not exists (
      select from messages where conversation_id = c.id and sender_id is not null and created_at > delayed_at
    ) as "wasKeptWaiting"
    from conversations c where ${heldBy(enrolment.id)} and state <> 'closed' and not exists (
      select from seats where conversation_id = c.id and enrolment_id = ${enrolment.id} and left_at is not null)`);
  if (chats.some((chat) => chat.state === 'failed' || chat.wasKeptWaiting)) return 'technical-failure';
  const isWaiting =
    chats.some(({ state }) => state === 'lobby') || (await isInLobby(tx, enrolment.id, 'for a group'));
  return isWaiting ? 'no-partner' : ending;
}

/** Ends an enrolment before its last step. One that has ended already stays as it is. */
export async function endEarly(db: Db, run: Run, enrolmentId: number, ending: Ending): Promise<Enrolment> {
  return db.transaction(async (tx) => {
    const enrolment = await loadEnrolment(tx, enrolmentId, 'lock');
    return enrolment.ending
      ? enrolment
      : endLocked(tx, run, enrolment, await fairEnding(tx, enrolment, ending));
  });
}
