import { memoize } from '../../shared/memoize.ts';
import type { Queryable } from './connect.ts';

/**
 * Builds a query with placeholders once, as Drizzle takes longer to build a short one than PostgreSQL to run it.
 * The statement has no name, so no plan that was made for an empty table is kept.
 */
export function prepared<Query>(
  build: (db: Queryable) => { prepare(name: string): Query },
): (db: Queryable) => Query {
  return memoize((db: Queryable) => build(db).prepare(''));
}
