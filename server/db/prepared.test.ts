import { sql } from 'drizzle-orm';
import { expect, onTestFinished, test } from 'vitest';
import { createTestDatabase } from '../testing/db/database.ts';
import { executePrepared, statementName } from './prepared.ts';

test('a statement is planned again only when its rows have doubled, and never takes the name of another', () => {
  const names = (text) => new Set(Array.from({ length: 1000 }, () => statementName(text, 1)));
  const [first, second] = [names('select 1'), names('select 2')];
  expect(first.size).toBe(10);
  expect(new Set([...first, ...second]).size).toBe(20);
});

test('a table that was empty when a statement was planned is not read whole once it has grown', async () => {
  const { db, close } = await createTestDatabase();
  onTestFinished(close);
  await db.transaction(async (tx) => {
    await tx.execute(sql`create table growing (id int primary key)`);
    await tx.execute(sql`analyze growing`);
    const find = (id, rows) => executePrepared(tx, sql`select id from growing where id = ${id}`, rows);
    const scans = async () =>
      (await tx.execute(sql`select pg_stat_get_xact_numscans('growing'::regclass) as scans`)).rows[0].scans;
    for (let id = 0; id < 30; id++) await find(id, 1);
    await tx.execute(sql`insert into growing select generate_series(1, 5000)`);

    const before = await scans();
    expect((await find(7, 500)).rows).toEqual([{ id: 7 }]);
    expect(await scans()).toBe(before);
  });
});
