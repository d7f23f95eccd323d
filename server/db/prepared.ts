// For the statements that every participant causes, planning takes longer than running.
import type { SQL } from 'drizzle-orm';
import { PgDialect } from 'drizzle-orm/pg-core';
import type pg from 'pg';
import { memoize } from '../../shared/memoize.ts';
import type { Queryable } from './connect.ts';

const dialect = new PgDialect({ casing: 'snake_case' });
const statements = new Map<string, { id: number; rows: number }>();

/**
 * PostgreSQL keeps the plan of a statement that has a name. A plan that was made for an empty table reads all of it,
 * so the name changes whenever the number of rows that the statement has served doubles.
 */
export function statementName(text: string, rows: number): string {
  const statement = statements.get(text) ?? { id: statements.size, rows: 0 };
  statements.set(text, statement);
  statement.rows += rows;
  return `suasion-${statement.id}-${Math.floor(Math.log2(statement.rows))}`;
}

/** `db.execute`, for a statement whose text is always the same. */
export function executePrepared<Row extends pg.QueryResultRow>(
  db: Queryable,
  statement: SQL,
  rows: number,
): Promise<pg.QueryResult<Row>> {
  const query = dialect.sqlToQuery(statement);
  const name = statementName(query.sql, rows);
  return db._.session.prepareQuery(query, undefined, name, false).execute() as Promise<pg.QueryResult<Row>>;
}

interface Builder<Query> {
  toSQL(): { sql: string };
  prepare(name: string): Query;
}

/** For a query with placeholders, which Drizzle would otherwise build again each time. */
export function prepared<Query>(build: (db: Queryable) => Builder<Query>): (db: Queryable) => Query {
  const builtFor = memoize((db: Queryable) => {
    const builder = build(db);
    return { builder, text: builder.toSQL().sql, byName: new Map<string, Query>() };
  });
  return (db) => {
    const { builder, text, byName } = builtFor(db);
    const name = statementName(text, 1);
    if (!byName.has(name)) byName.set(name, builder.prepare(name));
    return byName.get(name)!;
  };
}
