import { type SQL, sql } from 'drizzle-orm';
import { memoize } from '../../shared/memoize.ts';
import type { Queryable } from './connect.ts';
import { executePrepared } from './prepared.ts';

const MAX_BATCH = 500;

interface Waiting<Item, Result> {
  item: Item;
  resolve: (result: Result) => void;
  reject: (error: unknown) => void;
}

/**
 * Group commit. Items that arrive while a write is under way share the next one, so a lone item never waits
 * and a crowd shares one statement. Each caller is answered only once its own write has committed.
 */
export function batched<Item, Result>(
  write: (items: Item[]) => Promise<Result[]>,
): (item: Item) => Promise<Result> {
  const queue: Waiting<Item, Result>[] = [];
  let writing = false;

  async function settle(batch: Waiting<Item, Result>[]): Promise<void> {
    try {
      const results = await write(batch.map(({ item }) => item));
      batch.forEach(({ resolve }, index) => resolve(results[index] as Result));
    } catch (error) {
      if (batch.length === 1) return batch[0]?.reject(error);
      // One item's fault must not fail the others.
      await Promise.all(batch.map((waiting) => settle([waiting])));
    }
  }

  async function drain(): Promise<void> {
    while (queue.length > 0) await settle(queue.splice(0, MAX_BATCH));
    writing = false;
  }

  return (item) =>
    new Promise((resolve, reject) => {
      queue.push({ item, resolve, reject });
      if (!writing) setImmediate(() => void drain());
      writing = true;
    });
}

/** One such queue for each database. An answer comes from a query that began after it was asked for, so it is no cache. */
export function batchedPerDb<Item, Result>(
  query: (db: Queryable, items: Item[]) => Promise<Result[]>,
): (db: Queryable, item: Item) => Promise<Result> {
  const queueOf = memoize((db: Queryable) => batched((items: Item[]) => query(db, items)));
  return (db, item) => queueOf(db)(item);
}

/**
 * One statement for many items. It reads them from JSON, each with its `index`, and returns that index with each row.
 * Gives each item its row, if it has one.
 */
export async function rowForEach<Row>(
  db: Queryable,
  items: object[],
  statement: (json: string) => SQL,
): Promise<(Row | undefined)[]> {
  const numbered = JSON.stringify(items.map((item, index) => ({ index, ...item })));
  const { rows } = await executePrepared<{ index: number }>(db, statement(numbered), items.length);
  const byIndex = new Map(rows.map(({ index, ...row }) => [index, row as Row]));
  return items.map((_, index) => byIndex.get(index));
}

/** Beside a join with JSON, whose size the planner cannot know, `= anyOf(ids)` keeps it from reading a whole table. */
export function anyOf(ids: number[]): SQL {
  return sql`any(${sql.param(ids)})`;
}
