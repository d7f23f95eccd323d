// Who has come, and whether an id that nobody vouches for may take a place.
import { eq, sql } from 'drizzle-orm';
import { BLAMELESS_ENDINGS } from '../../../shared/endings.ts';
import { UserError } from '../../../shared/errors.ts';
import { batchedPerDb } from '../../db/batch.ts';
import type { Db } from '../../db/connect.ts';
import { prepared } from '../../db/prepared.ts';
import { type Enrolment, enrolments, people } from '../../db/schema/enrolments.ts';
import { type Arrival, badLink, isPlaceholder, withId } from '../../recruit/arrival.ts';
import { ERASED, isStoredAs, storedForms } from '../../recruit/ids.ts';
import { isIssued } from '../../recruit/issued-links.ts';
import { recruiterOf } from '../../recruit/platforms/index.ts';
import { verifyArrival } from '../../recruit/prolific/verify.ts';
import type { Run } from '../../runs/run.ts';
import type { Visitor } from './visitor.ts';

/** How many more people may leave a run unfinished than finish it, from one browser. */
const MAX_UNFINISHED = 3;

export interface Identity {
  /** With the id spelled as it was first stored. */
  arrival: Arrival;
  /** This person's enrolments, in any study. */
  history: Enrolment[];
  /** Everyone's enrolments from this browser, in any study. */
  fromBrowser: Pick<Enrolment, 'runId' | 'ending'>[];
}

// Each browser is looked up alone. Asked for many at once, the planner would read the whole table.
const peopleMatching = prepared((db) =>
  db
    .select({ platform: people.platform, spelling: people.externalId, enrolment: enrolments })
    .from(people)
    .leftJoin(enrolments, eq(enrolments.personId, people.id))
    .where(
      sql`${people.id} = any(array(
        select id from people where ${isStoredAs(sql.placeholder('forms'))}
        union all select unnest(array(select person_id from enrolments where browsers @> array[browser]))
          from unnest(${sql.placeholder('browsers')}::text[]) as browser))`,
    )
    .orderBy(people.id),
);

// People follow a posted link in bursts, so those who arrive together share this query.
const lookUp = batchedPerDb(async (db, visits: { arrival: Arrival; browser: string }[]) => {
  const rows = await peopleMatching(db).execute({
    forms: visits.flatMap(({ arrival }) => storedForms(arrival.externalId)),
    browsers: visits.map(({ browser }) => browser),
  });
  return visits.map(({ arrival: { platform, externalId }, browser }) => {
    const forms = storedForms(externalId);
    return {
      records: rows.filter(
        (row) => row.platform === platform && forms.includes(row.spelling?.toLowerCase() ?? ''),
      ),
      fromBrowser: rows.flatMap(({ enrolment }) => (enrolment?.browsers.includes(browser) ? enrolment : [])),
    };
  });
});

/** An id is one person in any letter case. Where a database holds two spellings as two people, each keeps their own. */
export async function recognise(db: Db, run: Run, arrival: Arrival, browser: string): Promise<Identity> {
  const { records, fromBrowser } = await lookUp(db, { arrival, browser });
  const inStudy = records.filter(({ enrolment }) => enrolment?.study === run.study.id);
  const candidates = inStudy.length > 0 ? inStudy : records;
  const { spelling } =
    candidates.find((record) => record.spelling === arrival.externalId) ??
    candidates.find(({ enrolment }) => enrolment?.browsers.includes(browser)) ??
    candidates[0] ??
    {};
  const history = records
    .filter((record) => record.spelling === spelling || !inStudy.includes(record))
    .flatMap(({ enrolment }) => enrolment ?? []);
  const isStored = spelling && !spelling.startsWith(ERASED);
  return { arrival: isStored ? withId(arrival, spelling) : arrival, history, fromBrowser };
}

/** At a lab's computer most people finish. Someone who makes ids up leaves one after another. */
function hasLeftTooOften(run: Run, { fromBrowser }: Identity): boolean {
  const endings = fromBrowser.filter(({ runId }) => runId === run.id).map(({ ending }) => ending);
  const finished = endings.filter((ending) => ending === 'completed').length;
  const blameless = endings.filter((ending) => ending !== null && BLAMELESS_ENDINGS.includes(ending)).length;
  const unfinished = endings.length - finished - blameless;
  return unfinished - finished >= MAX_UNFINISHED;
}

/** Refuses a newcomer to a live run whose id is a placeholder, is disowned, or is one too many from a browser. */
export async function checkIdentity(db: Db, visitor: Visitor): Promise<void> {
  const { run, role, arrival, linkSecret } = visitor;
  if (run.mode !== 'live') return;
  const isConfirmed = await verifyArrival(db, run, role, arrival);
  // Only those who completed the wave before get this far in a follow-up.
  if (isConfirmed || (run.wave > 1 && role === 'participant')) return;
  const recruiter = recruiterOf(arrival.platform);
  if (recruiter && isPlaceholder(arrival.externalId)) throw badLink(recruiter.id);

  const secret = run.study.recruit.platform === 'open' ? linkSecret : undefined;
  if (isIssued(secret, arrival)) return;
  if (secret !== undefined && role === 'participant') {
    throw new UserError(
      'bad-link',
      'This study is by invitation. Please use the whole link that you were sent.',
    );
  }
  if (hasLeftTooOften(run, visitor)) {
    throw new UserError(
      'bad-link',
      'This study has been started in this browser several times, and not finished. If this is a shared computer, please ask the researchers for a link of your own.',
    );
  }
}
