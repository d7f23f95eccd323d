// Chats in which a human persuader plays the persona.
import { PERSONA } from '../../../shared/study/cast.ts';
import { nextTurn, tableOf } from '../../conversations/format.ts';
import { leaveLobby } from '../../conversations/seats.ts';
import type { Holder } from '../../conversations/snapshot.ts';
import type { SeatOutcome } from '../../db/schema/chat.ts';
import { type Held, hold, note, type Pass, seatedIn, store, takeSeats, vacate } from './changes.ts';
import type { Trouble, Vacancy, Waiter } from './queries.ts';

function outcomeFor(
  { snapshot }: Held,
  holder: Holder,
  { gone, isOverdue }: Trouble,
): SeatOutcome | undefined {
  const { due, state, messages } = snapshot;
  const speakers = new Set(messages.slice(holder.fromSeq - 1).map(({ seat }) => seat));
  if (due.length === 0) return 'finished';
  if (state === 'closed') return speakers.size > 1 ? 'finished' : 'cut-short';
  if (gone.includes(holder.enrolmentId)) return 'left';
  if (isOverdue) return due.includes(PERSONA) ? 'missed' : 'cut-short';
  return undefined;
}

/** Frees a persuader whose chat is over or stalled, and sends a participant who is owed a reply back to the lobby. */
export async function tendPersuaderChat(pass: Pass, held: Held, trouble: Trouble): Promise<void> {
  const { snapshot, persuader } = held;
  const { turn, due, state } = snapshot;
  const [holder] = seatedIn(snapshot);
  if (holder) {
    const outcome = outcomeFor(held, holder, trouble);
    if (!outcome) return;
    await vacate(pass, held, [holder], outcome);
    // Their page may have reported them as waiting just after they were seated.
    await leaveLobby(pass.tx, holder.enrolmentId);
  }
  if (state !== 'idle') return;
  if (!due.includes(PERSONA)) return store(pass, held, { turn, due, state, seconds: null });
  await store(pass, held, { turn, due, state: 'lobby', seconds: null, waitMinutes: persuader!.waitMinutes });
  await note(pass, held, 'partner-left');
}

/** Pairs those who are present, longest wait first. */
export async function matchPersuaders(pass: Pass, vacancies: Vacancy[], waiting: Waiter[]): Promise<void> {
  const free: number[] = [];
  for (const waiter of waiting.filter(({ role }) => role === 'persuader')) {
    const step = pass.run.steps.get(waiter.step)?.step;
    if (step?.kind !== 'persuade') await leaveLobby(pass.tx, waiter.id);
    else if (waiter.minutes > step.waitMinutes) pass.unmatched.add(waiter.id);
    else if (waiter.isPresent && waiter.chatsHeld < step.chats) free.push(waiter.id);
  }
  const present = new Set(waiting.filter(({ isPresent }) => isPresent).map(({ id }) => id));

  for (const vacancy of vacancies) {
    if (vacancy.isOverdue) pass.unmatched.add(vacancy.enrolmentId);
    if (vacancy.isOverdue || !present.has(vacancy.enrolmentId) || free.length === 0) continue;
    const held = await hold(pass, vacancy);
    if (held?.snapshot.state !== 'lobby') continue;
    await takeSeats(pass, held, [[PERSONA, { id: free.shift()! }]]);
    await leaveLobby(pass.tx, vacancy.enrolmentId);
    await store(pass, held, nextTurn(held, tableOf(held, held.snapshot), held.snapshot));
    await note(pass, held, 'paired');
  }
}
