import { sql } from 'drizzle-orm';
import type { Db, Queryable } from '../../db/connect.ts';
import { type Acting, audit } from '../../runs/audit.ts';
import { removeCopies } from '../../pay/copies.ts';
import { lockPay } from '../../pay/payouts.ts';
import { liveRunsOf, type Recruit } from '../../recruit/recruits.ts';
import { planRetention, type RetentionOptions, type RetentionPlan } from './plan.ts';

/** An id such as a SONA code or a name cannot be told from any other number or word that someone typed. */
const UNMISTAKABLE = /^(?=.*[a-z])(?=.*[\d@]).{12,}$/i;

/** Each column that holds what people or models wrote, with the key that ties a row to a person. */
const WRITTEN = [
  { table: 'help_messages', key: 'enrolment_id', columns: ['text'], type: 'text' },
  { table: 'answers', key: 'enrolment_id', columns: ['value'], type: 'jsonb' },
  { table: 'messages', key: 'conversation_id', columns: ['text'], type: 'text' },
  {
    table: 'reasoning',
    key: 'conversation_id',
    columns: ['provider', 'prompted', 'original', 'screening_reason'],
    type: 'text',
  },
] as const;

/** People type their id into chats, answers and requests for help, and models repeat it. */
async function removeTypedIds(tx: Queryable, recruits: Recruit[]): Promise<void> {
  const typed = recruits.filter(
    ({ platform, externalId }) => platform !== 'browser' && UNMISTAKABLE.test(externalId!),
  );
  const [enrolmentIds, ids] = [
    typed.map(({ id }) => id),
    typed.map(({ externalId }) => externalId!.toLowerCase()),
  ];
  const ofEnrolments = sql`unnest(${sql.param(enrolmentIds)}::bigint[], ${sql.param(ids)}::text[]) as ids (owner, typed)`;
  const owners = {
    enrolment_id: sql`select owner, typed from ${ofEnrolments}`,
    conversation_id: sql`select chats.id as owner, typed from ${ofEnrolments} join (
      select id, enrolment_id from conversations union all select conversation_id, enrolment_id from seats
    ) chats on enrolment_id = ids.owner`,
  };
  for (const { table, key, columns, type } of WRITTEN) {
    for (const column of columns.map((name) => sql.identifier(name))) {
      // A plain search first: compiling a pattern for each row would take far longer.
      await tx.execute(sql`
        update ${sql.identifier(table)}
        set ${column} = regexp_replace(${column}::text, '***=' || typed, '[id]', 'gi')::${sql.raw(type)}
        from (${owners[key]}) owners
        where ${sql.identifier(key)} = owner and strpos(lower(${column}::text), typed) > 0`);
    }
  }
}

/**
 * Moves this study's enrolments to people who have no id. The old row stays only where another study needs it,
 * and then nothing leads from here to there: no shared row, browser hash or link.
 */
async function detach(tx: Queryable, runIds: string[], personIds: number[]): Promise<void> {
  const [ofRuns, ofPeople] = [sql.param(runIds), sql.param(personIds)];
  await tx.execute(sql`
    with pairs as materialized (
      select id as old, platform, nextval(pg_get_serial_sequence('people', 'id')) as fresh
      from (select * from people where id = any(${ofPeople}) order by random()) shuffled
    ), made as (insert into people (id, platform) select fresh, platform from pairs)
    update enrolments set person_id = fresh, browsers = '{}', link_proof = null
    from pairs where person_id = old and run_id = any(${ofRuns})`);
  await tx.execute(
    sql`update people set arrivals = arrivals - ${ofRuns}::text[] where id = any(${ofPeople})`,
  );
  await tx.execute(sql`
    delete from people where id = any(${ofPeople}) and not exists (select from enrolments where person_id = people.id)`);
  await tx.execute(sql`update not_enrolled set visitor = gen_random_uuid() where run_id = any(${ofRuns})`);
}

export interface Removal {
  plan: RetentionPlan;
  /** Payment files that held a removed id. */
  deleted: string[];
  edited: string[];
  /** Files that were kept, as they may be all that is left to pay from. */
  unpaid: string[];
}

/** Removes recruiters' ids from a study for good. Answers, pseudonyms and sums stay. */
export async function removeIds(db: Db, { run, actor }: Acting, options: RetentionOptions): Promise<Removal> {
  const live = await liveRunsOf(db, run.study.id);
  const plan = await db.transaction(async (tx) => {
    await lockPay(tx, run.study.id);
    const planned = await planRetention(tx, live, options);
    if (planned.remove.length === 0) return planned;
    await removeTypedIds(tx, planned.remove.flat());
    await detach(
      tx,
      live.map(({ id }) => id),
      planned.remove.map(([{ personId }]) => personId),
    );
    const details = { people: planned.remove.length, forced: options.force ? planned.held : 0 };
    await audit(tx, { actor, action: 'remove-ids', runId: run.id, details });
    return planned;
  });
  const { entries, payouts } = plan.ledger;
  const removed = new Set(plan.remove.flat());
  const named = new Set(
    entries.filter(({ recruit }) => removed.has(recruit)).map(({ payoutId }) => payoutId),
  );
  const files = payouts.filter(
    ({ id, status }) => named.has(id) || (removed.size > 0 && status === 'released'),
  );
  const unpaid = files
    .filter(({ status }) => status === 'issued')
    .flatMap(({ copies }) => copies.map(({ path }) => path));
  return { plan, unpaid, ...(await removeCopies(files.filter(({ status }) => status !== 'issued'))) };
}
