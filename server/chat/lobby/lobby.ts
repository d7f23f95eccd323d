import { sql } from 'drizzle-orm';
import { groupFormatAt } from '../../conversations/format.ts';
import { waitInLobby } from '../../conversations/seats.ts';
import type { Db } from '../../db/connect.ts';
import { tryLock } from '../../db/locks.ts';
import type { Enrolment } from '../../db/schema/enrolments.ts';
import { contextAt } from '../../flow/context.ts';
import { endEarly } from '../../flow/end.ts';
import { instanceAt, type Run } from '../../runs/run.ts';
import { hold, type Pass } from './changes.ts';
import { matchGroups, placeInLobby, tendConversation } from './groups.ts';
import { meetAgain } from './meet-again.ts';
import { matchPersuaders, tendPersuaderChat } from './persuaders.ts';
import { troubled, vacancies, type Waiter, waiters } from './queries.ts';

/** Says that this person is waiting at their step. Returns true if they have just come, or come back. */
export async function joinLobby(db: Db, run: Run, enrolment: Enrolment): Promise<boolean> {
  const format = groupFormatAt(run, enrolment.arm, instanceAt(run, enrolment).step);
  if (!format) return waitInLobby(db, enrolment.id);
  const place = await placeInLobby(format, await contextAt(db, run, enrolment));
  return place !== undefined && waitInLobby(db, enrolment.id, place);
}

/** Nobody could write during an outage, so clocks go on from where they stood at the last message. */
async function stopClocksUntil({ tx, run }: Pass, outageEnded: Date): Promise<void> {
  await tx.execute(sql`
    update conversations set due_at = due_at + (${outageEnded} - updated_at), updated_at = ${outageEnded}
    where id in (
      select c.id from enrolments e join conversations c on c.enrolment_id = e.id
      where e.run_id = ${run.id} and e.ending is null and due_at is not null and updated_at < ${outageEnded}
      for no key update of c skip locked)`);
}

/**
 * Brings a run's shared conversations up to date with what the tables say, whatever happened and on whichever
 * server. Only a `sweep` acts on people's clocks, as only it knows of outages. Returns the people whose page has changed.
 */
export async function tendLobby(db: Db, run: Run, sweep?: { outageEnded?: Date }): Promise<number[]> {
  const [changed, unmatched] = [new Set<number>(), new Set<number>()];
  await db.transaction(async (tx) => {
    // One pass at a time is enough: whoever is turned away here is served by that pass or the next sweep.
    if (!(await tryLock(tx, `lobby ${run.id}`))) return;
    const pass: Pass = { tx, run, changed, unmatched };
    if (sweep?.outageEnded) await stopClocksUntil(pass, sweep.outageEnded);
    for (const trouble of await troubled(pass, sweep !== undefined)) {
      const held = await hold(pass, trouble);
      if (!held) continue;
      // A message may have come, and set the clock anew, since the search.
      const isOverdue = trouble.isOverdue && (held.snapshot.dueAt ?? Infinity) < Date.now();
      await (held.persuader ? tendPersuaderChat : tendConversation)(pass, held, { ...trouble, isOverdue });
    }
    const open = await vacancies(pass);
    const isForGroup = ({ pool }: { pool: string | null }): boolean => pool !== null;
    // While no participant needs a persuader, only a sweep has business with those who wait.
    const waiting = await waiters(pass, !sweep && open.every(isForGroup) ? 'for groups' : undefined);
    await matchPersuaders(
      pass,
      open.filter((vacancy) => !isForGroup(vacancy)),
      waiting,
    );
    const isNew = ({ lastMeeting }: Waiter): boolean => lastMeeting === null;
    await matchGroups(pass, open.filter(isForGroup), waiting.filter(isForGroup).filter(isNew));
    await meetAgain(
      pass,
      waiting.filter((waiter) => !isNew(waiter)),
    );
  });
  for (const id of unmatched) await endEarly(db, run, id, 'no-partner');
  return [...new Set([...changed, ...unmatched])];
}
