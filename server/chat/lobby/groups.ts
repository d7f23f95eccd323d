// Conversations of several participants, and the clocks of rounds and free talk.
import { group } from 'd3-array';
import { and, eq, inArray, isNull } from 'drizzle-orm';
import { createRandom } from '../../../shared/random.ts';
import { type ChatStep, DEFAULT_WAIT_MINUTES } from '../../../shared/steps/chat.ts';
import type { LobbyStep } from '../../../shared/steps/lobby.ts';
import { isParticipant, type Seat } from '../../../shared/study/cast.ts';
import { holds } from '../../../shared/study/conditions/conditions.ts';
import type { StepInstance } from '../../../shared/study/itinerary.ts';
import { type Format, nextTurn, tableOf } from '../../conversations/format.ts';
import { membershipAt } from '../../conversations/meetings.ts';
import type { PlaceInLobby } from '../../conversations/seats.ts';
import type { Turn } from '../../conversations/turn-policies.ts';
import { enrolments } from '../../db/schema/enrolments.ts';
import { drawForGroup } from '../../flow/route/rounds.ts';
import type { StepContext } from '../../flow/steps/behaviour.ts';
import { instanceAt } from '../../runs/run.ts';
import { digest } from '../../secrets.ts';
import {
  formatAt,
  type Held,
  hold,
  note,
  openMeeting,
  participantsOf,
  type Pass,
  seatedIn,
  store,
  takeSeats,
  vacate,
} from './changes.ts';
import { fillSeats } from './fill-seats.ts';
import type { Trouble, Vacancy, Waiter } from './queries.ts';

export function lobbyOf({ step }: Format): NonNullable<ChatStep['lobby']> {
  return (
    (step.kind === 'chat' && step.lobby) || { waitMinutes: DEFAULT_WAIT_MINUTES, ifSomeoneLeaves: 'go-on' }
  );
}

/** How groups are formed at a step: by a lobby's own settings, or by the chat's. */
function rulesAt({ step }: StepInstance, format: Format): Pick<LobbyStep, 'waitMinutes' | 'same'> {
  return step.kind === 'lobby' ? step : lobbyOf(format);
}

/**
 * Whom this person may meet, and in which seats: their own group, or else anyone in their arm who has the same item
 * of a bank. Undefined if their group has gone on without them.
 */
export async function placeInLobby(format: Format, context: StepContext): Promise<PlaceInLobby | undefined> {
  const { db, run, enrolment, instance, scope } = context;
  // It begins with the step, so that a pass can tell a row that was left over from an earlier one.
  const poolOf = (...marks: unknown[]): string =>
    `${instance.step.id} ${instance.round} ${digest(JSON.stringify([run.id, enrolment.arm, ...marks]))}`;
  const member = await membershipAt(db, run, enrolment, instance);
  if (member === 'out') return undefined;
  if (member)
    return { pool: poolOf(member.lastMeeting), seats: [member.seat], lastMeeting: member.lastMeeting };
  return {
    pool: poolOf(scope.item, rulesAt(instance, format).same?.map(scope.valuesOf)),
    seats: format.cast
      .filter((seat) => isParticipant(seat) && (!seat.where || holds(seat.where, scope.valuesOf)))
      .map(({ id }) => id),
  };
}

function emptySeatsOf(held: Held): Seat[] {
  const table = tableOf(held, held.snapshot);
  return held.cast.filter((seat) => !table.isTaken(seat));
}

/** The turn once these seats have let theirs go. */
function skipping(held: Held, now: Turn, seats: Seat[]): Turn {
  const table = tableOf(held, held.snapshot);
  return seats
    .filter(({ id }) => now.due.includes(id))
    .reduce((turn, { id }) => held.policy.after(turn, { seat: id, wrote: false }, table), now);
}

async function close(pass: Pass, held: Held, { turn }: Turn): Promise<void> {
  await store(pass, held, { turn, due: [], state: 'closed', seconds: null });
  await vacate(pass, held, seatedIn(held.snapshot), 'finished');
}

export async function endWithPay(pass: Pass, held: Held): Promise<void> {
  for (const id of participantsOf(held)) pass.unmatched.add(id);
  await close(pass, held, held.snapshot);
}

function isDeserted(held: Held): boolean {
  return participantsOf(held).length === 0 || held.cast.length - emptySeatsOf(held).length < 2;
}

/** Starts a meeting with the seats that are taken, if there is someone to talk with. */
export async function begin(pass: Pass, held: Held): Promise<void> {
  if (isDeserted(held)) return close(pass, held, held.snapshot);
  const table = tableOf(held, held.snapshot);
  await store(pass, held, nextTurn(held, table, held.policy.first(table)));
}

/** Goes on with the seats that are taken, if there is still someone to talk with. */
async function goOn(pass: Pass, held: Held, now: Turn, { afresh = false } = {}): Promise<void> {
  const turn = skipping(held, now, emptySeatsOf(held));
  if (isDeserted(held) || turn.due.length === 0) return close(pass, held, turn);
  const restarts = afresh && held.policy.clock !== 'conversation';
  await store(
    pass,
    held,
    nextTurn(held, tableOf(held, held.snapshot), turn, restarts ? undefined : held.snapshot),
  );
}

function withNewcomers(held: Held, seats: Seat[]): Turn {
  const table = tableOf(held, held.snapshot);
  return seats.reduce<Turn>((turn, seat) => held.policy.withNewcomer(turn, seat, table), held.snapshot);
}

/** Acts on a clock that has run out, and on members who have left, as the study says. */
export async function tendConversation(pass: Pass, held: Held, trouble: Trouble): Promise<void> {
  const { snapshot, policy, isGroup, cast } = held;
  const { due, state, turn } = snapshot;
  if (due.length === 0 || state === 'closed' || (trouble.isOverdue && policy.clock === 'conversation'))
    return close(pass, held, snapshot);
  const { isAutomated } = tableOf(held, snapshot);
  const late = cast.filter((seat) => trouble.isOverdue && due.includes(seat.id) && !isAutomated(seat));
  // Someone who is alone with models loses only the round, as nobody is kept waiting.
  if (!isGroup) return late.length > 0 ? goOn(pass, held, skipping(held, snapshot, late)) : undefined;

  const { ifSomeoneLeaves, waitMinutes } = lobbyOf(held);
  const leavers = seatedIn(snapshot).filter(
    ({ enrolmentId, seat }) => trouble.gone.includes(enrolmentId) || late.some(({ id }) => id === seat),
  );
  if (leavers.length === 0) return;
  const staying = seatedIn(snapshot).length - leavers.length;
  const hasStandIn = ifSomeoneLeaves === 'model' && staying > 0;
  const gone = leavers.filter(({ enrolmentId }) => trouble.gone.includes(enrolmentId));
  const silent = leavers.filter((holder) => !gone.includes(holder));
  await vacate(pass, held, gone, 'left', hasStandIn);
  await vacate(pass, held, silent, 'missed', hasStandIn);
  await note(pass, held, 'partner-left');

  if (staying === 0 || ifSomeoneLeaves === 'go-on') return goOn(pass, held, snapshot);
  if (ifSomeoneLeaves === 'model') {
    const seats = cast.filter(({ id }) => leavers.some(({ seat }) => seat === id));
    return goOn(pass, held, withNewcomers(held, seats));
  }
  if (ifSomeoneLeaves === 'replace') return store(pass, held, { turn, due, state: 'lobby', waitMinutes });
  await endWithPay(pass, held);
}

/** Fills the seats of those who left. Once the wait is over, the others go on without them. */
async function replace(pass: Pass, vacancy: Vacancy, candidates: Waiter[]): Promise<Waiter[]> {
  const held = candidates.length > 0 || vacancy.isOverdue ? await hold(pass, vacancy) : undefined;
  if (held?.snapshot.state !== 'lobby') return [];
  const empty = emptySeatsOf(held);
  const found = fillSeats(
    empty.map(({ id }) => id),
    candidates,
  );
  if (!found && !vacancy.isOverdue) return [];
  const newcomers = [...(found?.values() ?? [])];
  if (found?.size) await takeSeats(pass, held, found);
  await note(
    pass,
    held,
    'paired',
    newcomers.map(({ id }) => id),
  );
  await goOn(pass, held, withNewcomers(held, found ? empty : []), { afresh: true });
  return newcomers;
}

/** Makes the draws that a group shares or splits. Gives false if a member is busy, as with leaving the study. */
async function drawTogether({ tx, run }: Pass, step: LobbyStep, ids: number[]): Promise<boolean> {
  if (step.share.length + step.split.length === 0) return true;
  // Whoever is leaving holds their enrolment and wants their row in the lobby, so waiting for them could deadlock.
  const members = await tx
    .select({ id: enrolments.id, draws: enrolments.draws })
    .from(enrolments)
    .where(and(inArray(enrolments.id, ids), isNull(enrolments.ending)))
    .orderBy(enrolments.id)
    .for('no key update', { skipLocked: true });
  if (members.length < ids.length) return false;
  const random = createRandom(`${run.seed} ${step.id} ${ids.join()}`);
  const own = members.map(({ draws }) => draws);
  for (const [index, draws] of drawForGroup(run.study, step, own, random).entries())
    await tx.update(enrolments).set({ draws }).where(eq(enrolments.id, members[index]!.id));
  return true;
}

/** Seats one group, if these people make one. Who gets which seat does not depend on who came first. */
async function form(pass: Pass, candidates: Waiter[]): Promise<Waiter[]> {
  const [first] = candidates;
  if (!first) return [];
  const { step } = instanceAt(pass.run, first);
  const random = createRandom(`${pass.run.seed} ${first.id} ${first.pool}`);
  const seats = formatAt(pass.run, first)
    .cast.filter(isParticipant)
    .map(({ id }) => id);
  const found = fillSeats(random.shuffle(seats), candidates);
  if (!found) return [];
  const members = [...found.values()];
  const ids = members.map(({ id }) => id);
  if (step.kind === 'lobby' && !(await drawTogether(pass, step, ids))) return [];
  const held = await openMeeting(pass, members[0]!);
  if (!held) return [];
  await takeSeats(pass, held, found);
  await note(pass, held, 'paired');
  await (step.kind === 'lobby' ? close(pass, held, held.snapshot) : begin(pass, held));
  return members;
}

/** Replaces those who left, and then forms new groups, from those who are present and have waited longest. */
export async function matchGroups(pass: Pass, vacancies: Vacancy[], waiting: Waiter[]): Promise<void> {
  const pools = new Map<string | null, Waiter[]>();
  for (const [pool, people] of group(waiting, (waiter) => waiter.pool)) {
    const { waitMinutes } = rulesAt(instanceAt(pass.run, people[0]!), formatAt(pass.run, people[0]!));
    for (const { id } of people.filter(({ minutes }) => minutes > waitMinutes)) pass.unmatched.add(id);
    pools.set(
      pool,
      people.filter(({ id, isPresent }) => isPresent && !pass.unmatched.has(id)),
    );
  }
  const freeIn = (pool: string | null): Waiter[] => pools.get(pool) ?? [];
  function take(pool: string | null, seated: Waiter[]): boolean {
    pools.set(
      pool,
      freeIn(pool).filter((waiter) => !seated.includes(waiter)),
    );
    return seated.length > 0;
  }
  for (const vacancy of vacancies) take(vacancy.pool, await replace(pass, vacancy, freeIn(vacancy.pool)));
  for (const pool of pools.keys()) while (take(pool, await form(pass, freeIn(pool))));
}
