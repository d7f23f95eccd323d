// A group that meets again keeps its name, and each member their seat.
import { sql } from 'drizzle-orm';
import { isParticipant } from '../../shared/study/cast.ts';
import type { StepInstance } from '../../shared/study/itinerary.ts';
import { formedAt } from '../../shared/study/meetings.ts';
import type { Queryable } from '../db/connect.ts';
import type { Enrolment } from '../db/schema/enrolments.ts';
import type { Run } from '../runs/run.ts';
import { heldBy, inAnyWave } from './conversation.ts';
import { formatOf } from './format.ts';

export interface Membership {
  lastMeeting: number;
  seat: string;
}

/**
 * This person's place in the group that meets again at this step. Whoever has once lost their seat, or come too late,
 * is `out` for good, so that the others do not wait for them at each meeting. Undefined where a new group is formed.
 */
export async function membershipAt(
  db: Queryable,
  run: Run,
  enrolment: Enrolment,
  { step, round }: StepInstance,
): Promise<Membership | 'out' | undefined> {
  const formed = step.kind === 'chat' && formedAt(run.steps.values(), step);
  if (!formed) return undefined;
  const { rows } = await db.execute<Pick<Membership, keyof Membership> & { seats: string[] }>(sql`
    select latest::float8 as "lastMeeting", seat,
      array(select distinct seat from seats where conversation_id = latest) as seats
    from conversations c,
      lateral (select coalesce(max(id), c.id) as latest from conversations where group_id = c.id) meetings,
      lateral (select seat, enrolment_id, outcome from seats where conversation_id = latest) s
    where ${heldBy(inAnyWave(enrolment))} and c.step = ${formed.step.id} and c.round = ${formed.repeat ? round : 0}
      and s.enrolment_id = ${inAnyWave(enrolment)} and coalesce(outcome, 'finished') = 'finished'`);
  // An edit between two runs of a wave can leave some groups with seats that the chat no longer has.
  const seats = formatOf(run, enrolment.arm, step).cast.filter(isParticipant);
  const [found] = rows;
  return found?.seats.length === seats.length && seats.every(({ id }) => found.seats.includes(id))
    ? found
    : 'out';
}
