import { and, asc, eq, inArray, isNull, or, sql } from 'drizzle-orm';
import { UserError } from '../../shared/errors.ts';
import { conditionsOn } from '../../shared/study/references.ts';
import { eraseConversations } from '../conversations/erase.ts';
import type { Db, Queryable } from '../db/connect.ts';
import {
  answers,
  type Enrolment,
  enrolments,
  events,
  helpMessages,
  people,
  routeSteps,
} from '../db/schema/enrolments.ts';
import { gifts } from '../db/schema/ledgers.ts';
import { isStoredAs, storedForms } from '../recruit/ids.ts';
import { forgetKept } from '../recruit/kept.ts';
import { audit } from '../runs/audit.ts';
import { loadRun, type Run } from '../runs/run.ts';
import { endEarly } from './end.ts';
import { freeQuotaPlaces } from './route/quota-places.ts';

/** Which branch someone took tells how they answered, so those steps go with the answers. */
async function eraseRoute(tx: Queryable, run: Run, enrolmentId: number): Promise<void> {
  const branches = [...run.steps].filter(([, placed]) => conditionsOn(placed).length > 0).map(([id]) => id);
  const ofPerson = eq(routeSteps.enrolmentId, enrolmentId);
  await tx.delete(routeSteps).where(and(ofPerson, inArray(routeSteps.step, branches)));
  await tx.update(routeSteps).set({ draw: null }).where(ofPerson);
}

/** The actor of an erasure that people ask for themselves. */
export const THEMSELVES = 'participant';

/** The enrolment that erasing this person would end, in whichever wave. */
export async function underWayOf(db: Db, { personId, study }: Enrolment): Promise<Enrolment | undefined> {
  const [enrolment] = await db
    .select()
    .from(enrolments)
    .where(and(eq(enrolments.personId, personId), eq(enrolments.study, study), isNull(enrolments.ending)));
  return enrolment;
}

/**
 * Erases a person's words and answers from every wave of a study. The arm, the ending and what payment
 * needs are kept. Returns the enrolments that it covered.
 */
export async function erase(
  db: Db,
  { personId, study, pseudonym, runId }: Enrolment,
  actor: string,
): Promise<number[]> {
  const ofPerson = and(eq(enrolments.personId, personId), eq(enrolments.study, study));
  const waves = await db.select().from(enrolments).where(ofPerson).orderBy(asc(enrolments.id));
  // Ending first settles the pay, which depends on answers that are about to go.
  const ending = actor === THEMSELVES ? 'withdrew' : 'released';
  for (const wave of waves) await endEarly(db, await loadRun(db, wave.runId), wave.id, ending);
  const ids = waves.map(({ id }) => id);
  if (waves.every(({ erasedAt }) => erasedAt)) return ids;

  await db.transaction(async (tx) => {
    await tx
      .update(enrolments)
      .set({ erasedAt: sql`now()`, draws: {}, link: {}, stratum: null, helpAskedAt: null })
      .where(inArray(enrolments.id, ids));
    await eraseConversations(tx, ids);
    for (const table of [answers, events, helpMessages]) {
      await tx.delete(table).where(inArray(table.enrolmentId, ids));
    }
    for (const wave of waves) {
      await freeQuotaPlaces(tx, wave);
      await eraseRoute(tx, await loadRun(db, wave.runId), wave.id);
    }
    await forgetKept(
      tx,
      personId,
      waves.map((wave) => wave.runId),
    );
    await tx.update(gifts).set({ enrolmentId: null }).where(inArray(gifts.enrolmentId, ids));
    await audit(tx, { actor, action: 'erase', runId, details: { participant: pseudonym } });
  });
  return ids;
}

/** Someone who took a study, by their pseudonym or their recruiter's id, in any letter case. */
export async function findPerson(db: Db, study: string, name: string): Promise<Enrolment> {
  const alike = await db
    .selectDistinctOn([enrolments.personId], { enrolment: enrolments, id: people.externalId })
    .from(enrolments)
    .innerJoin(people, eq(people.id, enrolments.personId))
    .where(
      and(
        eq(enrolments.study, study),
        or(eq(enrolments.pseudonym, name.toLowerCase()), isStoredAs(storedForms(name))),
      ),
    );
  const exact = alike.filter(({ id }) => id === name);
  const found = exact.length > 0 ? exact : alike;
  if (found.length > 1)
    throw new UserError('conflict', `More than one person is known as "${name}". Give the pseudonym.`);
  if (!found[0]) throw new UserError('not-found', `Nobody in ${study} is called "${name}".`);
  return found[0].enrolment;
}
