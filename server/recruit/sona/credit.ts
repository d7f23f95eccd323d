import { eq, sql } from 'drizzle-orm';
import { fetch } from 'undici';
import { UNPAID_ENDINGS } from '../../../shared/study/recruit.ts';
import type { Study } from '../../../shared/study/study.ts';
import type { Db, Queryable } from '../../db/connect.ts';
import { enrolments, people } from '../../db/schema/enrolments.ts';
import { credits } from '../../db/schema/payments.ts';
import { log } from '../../log.ts';
import { loadRun, type Run } from '../../runs/run.ts';
import { fromEnvironment } from '../../settings.ts';
import { addressFromEnvironment } from '../environment.ts';
import { loadRecruits, type Recruit } from '../recruits.ts';

const UNREACHABLE = 'SONA could not be reached.';

const UNCREDITED = sql`${people.platform} = 'sona' and ${people.externalId} is not null
  and ${enrolments.ending} is not null
  and not exists (select from credits where enrolment_id = ${enrolments.id} and granted_at is not null)`;

/** The address that grants credit for a wave, less the survey code; or else what is missing. */
export function creditUrlOf(study: Study, wave: number): URL | string {
  const { sona } = study.recruit;
  const experiment = sona && [sona.experiment, ...sona.followUps][wave - 1];
  if (!experiment) return 'The study has no recruit.sona, so credit has to be granted by hand.';
  const site = addressFromEnvironment('SONA_URL');
  if (!site) return 'Set SONA_URL to the address of your SONA site, such as https://school.sona-systems.com.';
  const token = fromEnvironment(`SONA_TOKEN_${experiment}`);
  if (!token)
    return `Set SONA_TOKEN_${experiment} to the credit_token in the study's completion URL on SONA.`;
  const url = new URL('/services/SonaAPI.svc/WebstudyCredit', site);
  url.search = new URLSearchParams({ experiment_id: String(experiment), credit_token: token }).toString();
  return url;
}

/** Those from SONA whose ending earns credit that they do not have yet. */
export async function owedCredit(db: Queryable, runs: Run[]): Promise<Recruit[]> {
  return (await loadRecruits(db, runs, UNCREDITED)).filter(
    ({ run, ending }) =>
      run.study.recruit.sona?.credit.includes(ending!) ?? !UNPAID_ENDINGS.includes(ending!),
  );
}

/** Returns why no credit was granted, if none was. */
async function askSona({ run, externalId }: Recruit): Promise<string | undefined> {
  const url = creditUrlOf(run.study, run.wave);
  if (typeof url === 'string') return url;
  url.searchParams.set('survey_code', externalId!);
  const xml = await fetch(url, { redirect: 'error', signal: AbortSignal.timeout(10_000) })
    .then((response) => (response.ok ? response.text() : undefined))
    .catch(() => undefined);
  if (xml === undefined) return UNREACHABLE;
  if (/<(\w+:)?credit_status>\s*G\s*</.test(xml)) return undefined;
  const errors = /<(?:\w+:)?Errors[^>]*>(.*)<\/(?:\w+:)?Errors>/s.exec(xml.slice(0, 5000))?.[1] ?? '';
  // The reason is stored and shown, so it must quote neither the token nor the person's code.
  const reason = errors.replaceAll(/<[^>]*>/g, ' ').replaceAll(url.searchParams.get('credit_token')!, '…');
  return `SONA refused. ${reason.replaceAll(externalId!, '…').trim()}`.trim();
}

export async function recordCredit(db: Queryable, enrolmentId: number, problem?: string): Promise<void> {
  const outcome = problem ? { problem } : { problem: null, grantedAt: sql`now()` };
  await db
    .insert(credits)
    .values({ enrolmentId, ...outcome })
    .onConflictDoUpdate({ target: credits.enrolmentId, set: outcome });
}

/** Tries to grant one person's credit now. Returns why that failed, if it did. */
export async function grantCredit(db: Db, recruit: Recruit): Promise<string | undefined> {
  const problem = await askSona(recruit);
  await recordCredit(db, recruit.id, problem);
  return problem;
}

/** Takes the next attempt if it is due, which only one server can. Waits double, up to about a day. */
async function takeAttempt(db: Db, enrolmentId: number): Promise<boolean> {
  const taken = await db
    .insert(credits)
    .values({ enrolmentId })
    .onConflictDoUpdate({
      target: credits.enrolmentId,
      set: { attempts: sql`${credits.attempts} + 1`, triedAt: sql`now()` },
      setWhere: sql`${credits.grantedAt} is null
        and ${credits.triedAt} < now() - interval '1 minute' * 2 ^ least(${credits.attempts} - 1, 10)`,
    })
    .returning({ attempts: credits.attempts });
  return taken.length > 0;
}

export async function followSona(db: Db): Promise<void> {
  const rows = await db
    .selectDistinct({ id: enrolments.runId })
    .from(enrolments)
    .innerJoin(people, eq(people.id, enrolments.personId))
    .where(UNCREDITED);
  const runs = await Promise.all(rows.map(({ id }) => loadRun(db, id)));
  const ready = runs.filter(({ study, wave }) => creditUrlOf(study, wave) instanceof URL);
  for (const recruit of await owedCredit(db, ready)) {
    const problem = (await takeAttempt(db, recruit.id)) && (await grantCredit(db, recruit));
    if (problem) log.warn({ run: recruit.run.id, enrolment: recruit.id }, `No credit yet. ${problem}`);
    if (problem === UNREACHABLE) return;
  }
}
