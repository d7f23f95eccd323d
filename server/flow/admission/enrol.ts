import { DrizzleQueryError, inArray, sql } from 'drizzle-orm';
import { UserError } from '../../../shared/errors.ts';
import { memoize } from '../../../shared/memoize.ts';
import { createRandom } from '../../../shared/random.ts';
import { placedRepeatsOf } from '../../../shared/study/outline.ts';
import { suggest } from '../../../shared/study/suggest.ts';
import { batchedPerDb } from '../../db/batch.ts';
import type { Db } from '../../db/connect.ts';
import { type Enrolment, enrolments } from '../../db/schema/enrolments.ts';
import type { Arrival } from '../../recruit/arrival.ts';
import { digest, newSecret } from '../../secrets.ts';
import { previousWave } from './admission.ts';
import { armFromLink, isFromHost, linkValuesOf } from '../host/link.ts';
import { drawRounds } from '../route/rounds.ts';
import type { Visitor } from './visitor.ts';

const UNIQUE_VIOLATION = '23505';

const repeatsIn = memoize(placedRepeatsOf);

/** Only a preview may choose its arm. */
function chosenArm({ run, role, query }: Visitor): string | null {
  const arm = run.mode === 'preview' && role === 'participant' ? query.get('arm') : null;
  if (arm === null || run.arms.has(arm)) return arm;
  throw new UserError('bad-link', `This study has no such arm. ${suggest(arm, run.arms.keys())}`);
}

interface Applicant
  extends
    Arrival,
    Pick<
      Enrolment,
      | 'runId'
      | 'study'
      | 'wave'
      | 'role'
      | 'pseudonym'
      | 'arm'
      | 'stratum'
      | 'draws'
      | 'link'
      | 'fromHost'
      | 'step'
      | 'origin'
      | 'eraseSecret'
      | 'consentVersion'
    > {
  browser: string;
  /** How many enrolments the browser had when it was let in. Admission rests on that number. */
  earlier: number;
}

/** One statement gives the free places to those who asked first, so a burst takes the quota's lock once. */
const admit = batchedPerDb(async (db, applicants: Applicant[]) => {
  const numbered = JSON.stringify(applicants.map((applicant, index) => ({ index, ...applicant })));
  const { rows } = await db.execute<{ id: string }>(sql`
    with applying as (
      select distinct on (browser) *
      from json_to_recordset(${numbered}) as applicant (index int, "runId" text, study text, wave int, role text,
        platform text, "externalId" text, details jsonb, proof text, browser text, pseudonym text, arm text,
        stratum text, draws jsonb, step text, origin text, "eraseSecret" text, "consentVersion" text,
        earlier int, link jsonb, "fromHost" boolean)
      where earlier = (select count(*) from enrolments where browsers @> array[browser])
      order by browser, index
    ), asking as (
      select *, row_number() over (partition by "runId", role order by index) as place from applying
    ), room as (
      select run_id as "runId", role, least(places - taken, admission_cap - admitted) as free from quotas
      where (run_id, role) in (select "runId", role from asking)
        and run_id in (select id from runs where status = 'open')
      order by run_id, role for no key update
    ), chosen as (
      select asking.* from asking join room using ("runId", role) where place <= free
    ), counted as (
      update quotas set taken = taken + added, admitted = admitted + added
      from (select "runId", role, count(*) as added from chosen group by 1, 2) as joining
      where run_id = "runId" and quotas.role = joining.role
    ), person as (
      insert into people (platform, external_id, arrivals)
      select platform, "externalId", jsonb_build_object("runId", details) from chosen
      on conflict (platform, external_id) do update set arrivals = people.arrivals || excluded.arrivals
      returning id, platform, external_id as "externalId"
    ), forgotten as (
      delete from not_enrolled using chosen where run_id = "runId" and visitor = browser
    ), enrolled as (
      insert into enrolments (person_id, run_id, study, wave, role, pseudonym, arm, stratum, assigned_at, draws,
        step, browsers, link_proof, origin, erase_secret, consent_version, link, from_host)
      select id, "runId", study, wave, role, pseudonym, arm, stratum, case when arm is not null then now() end, draws,
        step, array[browser], proof, origin, "eraseSecret", "consentVersion", link, "fromHost"
      from chosen join person using (platform, "externalId") order by index
      returning id, step
    )
    insert into route_steps (enrolment_id, position, step, round, started_at, ended_at)
    select id, 0, step, 0, now(), now() from enrolled
    returning enrolment_id as id`);
  const made = await db
    .select()
    .from(enrolments)
    .where(
      inArray(
        enrolments.id,
        rows.map(({ id }) => Number(id)),
      ),
    );
  return applicants.map(({ eraseSecret }) => made.find((enrolment) => enrolment.eraseSecret === eraseSecret));
});

/**
 * Takes a place and enrols. Gives undefined if there was no place, or the same person or browser enrolled a
 * moment ago. Either way nothing has changed then.
 */
export async function enrol(
  db: Db,
  visitor: Visitor,
  consentVersion: string,
): Promise<Enrolment | undefined> {
  const { run, role, arrival, browser, origin } = visitor;
  const previous = role === 'participant' ? previousWave(visitor) : undefined;
  const link = linkValuesOf(visitor, previous);
  const arm = previous?.arm ?? chosenArm(visitor) ?? armFromLink(run, link) ?? null;
  // A dry run must repeat exactly. A real pseudonym must not follow from the recruiter's id.
  const name = run.mode === 'simulated' ? digest(run.seed, arrival.externalId) : newSecret();
  const pseudonym = previous?.pseudonym ?? `p-${name.slice(0, 12)}`;
  const fresh = repeatsIn(run.study)
    .filter((repeat) => repeat.wave <= run.wave && repeat.role === role)
    .map(({ step: repeat }) => [
      repeat.id,
      drawRounds(repeat, createRandom(`${run.seed} ${pseudonym} ${repeat.id}`)),
    ]);

  try {
    return await admit(db, {
      runId: run.id,
      ...arrival,
      study: run.study.id,
      wave: run.wave,
      role,
      browser,
      earlier: visitor.fromBrowser.length,
      origin,
      pseudonym,
      arm,
      stratum: previous?.stratum ?? null,
      draws: { ...Object.fromEntries(fresh), ...previous?.draws },
      step: run.itinerary({ role, arm })[0]!.step.id,
      eraseSecret: newSecret(),
      consentVersion,
      link,
      fromHost: isFromHost(visitor),
    });
  } catch (error) {
    const code = error instanceof DrizzleQueryError && (error.cause as { code?: string }).code;
    if (code === UNIQUE_VIOLATION) return undefined;
    throw error;
  }
}
