import { setImmediate } from 'node:timers/promises';
import { type SQL, sql } from 'drizzle-orm';
import type { Db, Queryable } from '../db/connect.ts';

const ROWS_AT_ONCE = 1000;

/** The same parts, each of which the database finds while the one before it is in use. */
export async function* readAhead<Part>(parts: AsyncIterator<Part>): AsyncGenerator<Part> {
  let next = parts.next();
  try {
    for (let part = await next; !part.done; part = await next) {
      next = parts.next();
      next.catch(() => {}); // The reader may fail first, and never ask for this part.
      await setImmediate(); // Lets the query go out.
      yield part.value;
    }
  } finally {
    // No query may outlast its transaction.
    await next.catch(() => {});
  }
}

async function* fetchAll<Row>(tx: Queryable, query: SQL): AsyncGenerator<Row[]> {
  await tx.execute(sql`declare exported no scroll cursor for ${query}`);
  for (let more = true; more;) {
    const { rows } = await tx.execute(sql.raw(`fetch ${ROWS_AT_ONCE} from exported`));
    more = rows.length === ROWS_AT_ONCE;
    yield rows as Row[];
  }
  await tx.execute(sql`close exported`);
}

/** A query's rows, a part at a time. It needs a transaction, and only one may be read at once. */
export function partsOf<Row>(tx: Queryable, query: SQL): AsyncGenerator<Row[]> {
  return readAhead(fetchAll<Row>(tx, query));
}

/** Two transactions that see the same snapshot of the database, so that two queries can run at once. */
export function inSnapshot(
  db: Db,
  read: (first: Queryable, second: Queryable) => Promise<void>,
): Promise<void> {
  const options = { isolationLevel: 'repeatable read', accessMode: 'read only' } as const;
  return db.transaction(async (first) => {
    const { rows } = await first.execute<{ id: string }>(sql`select pg_export_snapshot() as id`);
    await db.transaction(async (second) => {
      await second.execute(sql.raw(`set transaction snapshot '${rows[0]!.id}'`));
      await read(first, second);
    }, options);
  }, options);
}

/** The row's `created_at` as `Date.toISOString` writes it, without the cost of a Date. */
export const CREATED_AT = sql`to_char(created_at at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`;
