// A worker says how far it is in the name of a database connection. So every server can read it, and it goes when
// the worker does, however that ends.
import { type SQL, sql } from 'drizzle-orm';
import type { z } from 'zod';
import type { getResultsProgress } from '../../../shared/console/results.ts';
import type { Db } from '../../db/connect.ts';
import type { ResultsOptions } from '../export-run.ts';

type Shares = z.input<typeof getResultsProgress.output>;

// A run's id may be longer than a connection's name.
const prefixOf = (work: keyof Shares, runId: string): SQL =>
  sql`concat_ws(' ', 'suasion', ${work}::text, left(md5(${runId}), 16), '')`;

export function progressPublisher(db: Db, work: keyof Shares, runId: string): ResultsOptions['onProgress'] {
  return (share) =>
    db.execute(
      sql`select set_config('application_name', ${prefixOf(work, runId)} || ${share.toFixed(3)}, false)`,
    );
}

export async function progressOf(db: Db, runId: string): Promise<Shares> {
  const shareOf = (work: keyof Shares): SQL => sql`(
    select max(split_part(application_name, ' ', 4)::float8) from pg_stat_activity
    where datname = current_database() and starts_with(application_name, ${prefixOf(work, runId)}))`;
  const { rows } = await db.execute<Shares>(
    sql`select ${shareOf('results')} as results, ${shareOf('export')} as export`,
  );
  return rows[0]!;
}
