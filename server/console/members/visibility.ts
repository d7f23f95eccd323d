// What a member may see. Owners see every study, and others only those whose members they are.
import { and, eq, type SQL, sql, type SQLWrapper } from 'drizzle-orm';
import type { Member } from '../../../shared/console/roles.ts';
import { UserError } from '../../../shared/errors.ts';
import type { Queryable } from '../../db/connect.ts';
import { drafts } from '../../db/schema/drafts.ts';
import { evaluations } from '../../db/schema/evaluations.ts';
import { auditLog, runs } from '../../db/schema/runs.ts';

const unlessOwner = (member: Member, condition: SQL): SQL =>
  member.role === 'owner' ? sql`true` : condition;

function seesStudy(member: Member, study: SQLWrapper | string): SQL {
  return unlessOwner(
    member,
    sql`${study} in (select mine.study from study_members mine where mine.member_id = ${member.id})`,
  );
}

/** The name under which a draft's members are kept. The id in its text is not used, as anyone can type any id. */
export function studyOfDraft(id: SQLWrapper | string): SQL<string> {
  return sql`coalesce(
    (select launched.study from launched_drafts launched where launched.draft_id = ${id}::uuid),
    'draft:' || ${id}::uuid)`;
}

/** For a query on `drafts`. */
export function seesDraft(member: Member): SQL {
  return seesStudy(member, studyOfDraft(sql`drafts.id`));
}

/** For a query on `runs`. A preview that was made from a draft belongs to that draft. */
export function seesRun(member: Member): SQL {
  return unlessOwner(
    member,
    sql`coalesce(
      (select bool_or(${seesStudy(member, studyOfDraft(sql`made.draft_id`))})
       from draft_previews made where made.run_id = runs.id),
      ${seesStudy(member, sql`runs.study`)})`,
  );
}

/** A verdict adds up the trials of its whole release, so it takes every study behind any of them. */
function seesRelease(member: Member, release: SQLWrapper | string): SQL {
  const studiesBehind = sql`coalesce(verdict.record -> 'studies', jsonb_build_array('verdict:' || verdict.id))`;
  return sql`not exists (
    select from evaluations verdict, jsonb_array_elements_text(${studiesBehind}) behind (study)
    where verdict.kind = 'gate' and verdict.subject = ${release}
      and verdict.record -> 'suites' @> '[{"source": "study"}]' and not ${seesStudy(member, sql`behind.study`)})`;
}

/** For a query on `audit_log`. An entry may concern a run, a study's members, a release, or only the team. */
export function seesAuditEntry(member: Member): SQL {
  const [study, release] = [sql`${auditLog.details} ->> 'study'`, sql`${auditLog.details} ->> 'release'`];
  return unlessOwner(
    member,
    sql`(${auditLog.runId} is null or ${auditLog.runId} in (select runs.id from runs where ${seesRun(member)}))
      and (${auditLog.runId} is not null or ${study} is null or ${seesStudy(member, study)})
      and (${release} is null or ${seesRelease(member, release)})`,
  );
}

/** What is hidden gets the same answer as what does not exist. */
async function requireFound(member: Member, count: PromiseLike<number>, what: string): Promise<void> {
  if (member.role === 'owner' || (await count) > 0) return;
  throw new UserError('not-found', `There is no ${what} among your studies. Its members can add you.`);
}

export function requireRun(db: Queryable, member: Member, id: string): Promise<void> {
  return requireFound(member, db.$count(runs, and(eq(runs.id, id), seesRun(member))), `run "${id}"`);
}

export function requireDraft(db: Queryable, member: Member, id: string): Promise<void> {
  const isIt = sql`drafts.id::text = lower(${id})`;
  return requireFound(member, db.$count(drafts, and(isIt, seesDraft(member))), 'such draft');
}

export function requireVerdict(db: Queryable, member: Member, id: string): Promise<void> {
  const isSeen = and(sql`evaluations.id::text = ${id}`, seesRelease(member, sql`evaluations.subject`));
  return requireFound(member, db.$count(evaluations, isSeen), 'such verdict');
}

/** The releases with a verdict that this member may not see. */
export async function hiddenReleases(db: Queryable, member: Member): Promise<Set<string>> {
  const rows = await db
    .selectDistinct({ release: evaluations.subject })
    .from(evaluations)
    .where(and(eq(evaluations.kind, 'gate'), sql`not ${seesRelease(member, sql`evaluations.subject`)}`));
  return new Set(rows.map(({ release }) => release));
}
