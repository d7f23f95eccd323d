import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type pg from 'pg';
import type * as Runs from '../../server/runs/run.ts';
import type * as Crowds from '../../server/simulate/crowd.ts';
import type { StudyFile } from '../../shared/study/study.ts';
import type { Rig } from '../load/rig.ts';

const STUDY: StudyFile = {
  id: 'large',
  arms: [
    { id: 'first', persona: 'guide', control: true },
    { id: 'second', persona: 'guide' },
  ],
  perArm: 1_000_000,
  personas: { guide: { model: 'scripted:bench', prompt: 'Persuade.', think: true } },
  steps: [
    { id: 'consent', kind: 'consent', text: 'Do you agree?' },
    { id: 'chat', kind: 'chat', minTurns: 5, maxTurns: 5 },
    { id: 'after', kind: 'survey', items: [{ id: 'agree', type: 'likert', text: 'I agree.' }] },
    { id: 'debrief', kind: 'debrief', text: 'It was a test.' },
  ],
  outcomes: [{ id: 'agreement', type: 'likert', from: 'after.agree', primary: true }],
};

/** How a column differs in the nth copy. Every other column stays as it is. */
const CHANGES: Record<string, string> = {
  ...Object.fromEntries(
    ['id', 'person_id', 'enrolment_id', 'conversation_id'].map((id) => [id, `${id} + n * 10000`]),
  ),
  ...Object.fromEntries(['external_id', 'erase_secret'].map((name) => [name, `${name} || n || 'x'`])),
  pseudonym: `'p-' || left(md5(pseudonym || n), 12)`,
};

async function copyRows(pool: pg.Pool, table: string, copies: number): Promise<void> {
  const { fields } = await pool.query(`select * from ${table} limit 0`);
  const columns = fields.map(({ name }) => CHANGES[name] ?? `"${name}"`).join(', ');
  await pool.query(`
    set local session_replication_role = replica;
    insert into ${table} select ${columns} from generate_series(1, ${copies}) n, ${table} order by n`);
  if (fields.some(({ name }) => name === 'id'))
    await pool.query(`select setval(pg_get_serial_sequence('${table}', 'id'), max(id)) from ${table}`);
}

interface Filling {
  study?: StudyFile;
  /** How many people really take it. The rest are copies of their rows. */
  originals?: number;
}

/** One run of this many people. By default they have about ten messages each. */
export async function fillRun(
  rig: Rig,
  people: number,
  { study = STUDY, originals = 100 }: Filling = {},
): Promise<{ run: string; link: string }> {
  const { db, pool } = rig.database;
  // Only a checkout's own code knows its tables and its protocol.
  const load = (file: string): Promise<unknown> =>
    import(pathToFileURL(join(rig.checkout, 'dist/server', file)).href);
  const { loadRun } = (await load('runs/run.js')) as typeof Runs;
  const { sendCrowd } = (await load('simulate/crowd.js')) as typeof Crowds;
  const link = await rig.launch(study);
  const { rows } = await pool.query<{ id: string }>('select id from runs where study = $1', [study.id]);
  const run = await loadRun(db, rows[0]!.id);
  await sendCrowd(db, run, link, { participants: originals, seed: 1, dropout: 0.1 });
  await pool.query(`
    insert into events (enrolment_id, type, step, round)
    select id, case when id % 50 = 0 and n = 1 then 'withheld' else 'tab-switch' end, 'chat', 0
    from enrolments, generate_series(1, 3) n;
    insert into help_messages (enrolment_id, "from", text) select min(id), 'participant', 'Help!' from enrolments`);
  const copied = await pool.query<{ name: string }>(`
    select distinct table_name as name from information_schema.columns where table_schema = 'public'
      and (table_name = 'people' or column_name in ('person_id', 'enrolment_id', 'conversation_id'))`);
  for (const { name } of copied.rows) await copyRows(pool, name, Math.ceil(people / originals) - 1);
  await pool.query(`
    insert into audit_log (actor, action, run_id, details)
    select 'bench', 'view-reasoning', run_id, jsonb_build_object('participant', pseudonym) from enrolments where id % 10 = 0`);
  await pool.query('vacuum analyze');
  return { run: run.id, link };
}
