// Brings a group together again: for a chat that continues, or one whose group was formed at a lobby step.
import { group } from 'd3-array';
import { sql } from 'drizzle-orm';
import { leaveLobby } from '../../conversations/seats.ts';
import { seats } from '../../db/schema/chat.ts';
import { formatAt, hold, note, openMeeting, type Pass, takeSeats } from './changes.ts';
import { begin, endWithPay, lobbyOf } from './groups.ts';
import { type LastHolder, lastHolders, type Waiter } from './queries.ts';

async function meet(pass: Pass, present: Waiter[], holders: LastHolder[]): Promise<void> {
  const first = present[0]!;
  const opened = await openMeeting(pass, first, holders[0]!.groupId);
  if (!opened) {
    // The others met without them, in another run of this wave.
    for (const { id } of present) {
      await leaveLobby(pass.tx, id);
      pass.changed.add(id);
    }
    return;
  }
  const { ifSomeoneLeaves } = lobbyOf(opened);
  await takeSeats(pass, opened, new Map(present.map((waiter) => [waiter.seats![0]!, waiter])));
  const absent = holders.filter(({ seat }) => !present.some((waiter) => waiter.seats![0] === seat));
  for (const { seat, enrolmentId } of absent) {
    await pass.tx.insert(seats).values({
      conversationId: opened.snapshot.id,
      enrolmentId,
      seat,
      fromSeq: 1,
      toSeq: 0,
      outcome: 'absent',
      standIn: ifSomeoneLeaves === 'model',
      leftAt: sql`now()`,
    });
  }
  if (absent.length === 0) return begin(pass, opened);
  const held = (await hold(pass, { ...first, id: opened.snapshot.id }))!;
  await note(pass, held, 'partner-left');
  await (ifSomeoneLeaves === 'end' ? endWithPay : begin)(pass, held);
}

/** A group meets once all who may still come are there, or one of those who are there has waited long enough. */
export async function meetAgain(pass: Pass, waiting: Waiter[]): Promise<void> {
  const present = waiting.filter(({ isPresent }) => isPresent);
  if (present.length === 0) return;
  const meetings = present.map(({ lastMeeting }) => lastMeeting!);
  const holdersAt = group(await lastHolders(pass, meetings), ({ meeting }) => meeting);
  for (const members of group(present, ({ pool }) => pool).values()) {
    const first = members[0]!;
    const holders = holdersAt.get(first.lastMeeting!) ?? [];
    const isAwaited = ({ seat, mayCome }: LastHolder): boolean =>
      mayCome && !members.some((member) => member.seats![0] === seat);
    const isOverdue = first.minutes > lobbyOf(formatAt(pass.run, first)).waitMinutes;
    if (holders.length > 0 && (isOverdue || !holders.some(isAwaited))) await meet(pass, members, holders);
  }
}
