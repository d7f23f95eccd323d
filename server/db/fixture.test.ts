import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { exportRun } from '../export/export-run.ts';
import { findRun } from '../runs/lifecycle.ts';
import { scratchFolder } from '../testing/command.ts';
import { restore } from './backup/restore.ts';
import { connectTo } from './connect.ts';
import { createBlankDatabase } from '../testing/db/database.ts';
import { figuresOf, FIXTURE, rowCountsOf } from '../testing/db/fixture.ts';

test('a database that an earlier version made opens whole after all migrations', async () => {
  const record = JSON.parse(readFileSync(FIXTURE.record, 'utf8'));
  const database = await connectTo(await createBlankDatabase(), { migrate: false });
  onTestFinished(database.close);
  await restore(database.pool, FIXTURE.backup);
  const { turnaways, ...unrenamed } = record.rows;
  expect(await rowCountsOf(database.pool)).toMatchObject({ ...unrenamed, not_enrolled: turnaways });

  const run = await findRun(database.db, FIXTURE.study);
  const { results } = await exportRun(database, run, { out: scratchFolder(), actor: 'test' });
  expect(record.figures).not.toEqual([]);
  expect(figuresOf(results)).toEqual(expect.arrayContaining(record.figures));
});
