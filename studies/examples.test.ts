import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Results } from '../shared/results.ts';
import { parseTable } from '../server/tables/read.ts';
import { runCommand, scratchFolder } from '../server/testing/command.ts';

async function dryRun(study: string, participants: number, effect: string) {
  const folder = scratchFolder();
  const options = ['--participants', String(participants), '--effect', effect, '--out', 'out'];
  expect(await runCommand(folder, ['simulate', study, ...options])).toMatchObject({ code: 0 });
  const read = (file: string) => readFileSync(join(folder, 'out', file), 'utf8');
  const rowsOf = (file: string) => {
    const table = parseTable(read(file), file);
    return table.records(table.columns);
  };
  return { results: JSON.parse(read('results.json')) as Results, rowsOf };
}

test('stimulus recovers a planted effect, and counts those who do not drive as not asked', async () => {
  const { results, rowsOf } = await dryRun('stimulus', 80, 'trees=1');
  expect(results.outcomes[0]!.contrasts[0]!.low).toBeGreaterThan(0);

  const others = rowsOf('participants.csv').filter((row) => row['about.drives'] === 'No');
  const idsOf = (rows: Record<string, string>[]) => new Set(rows.map((row) => row.participant));
  expect(others.length).toBeGreaterThan(20);
  expect(new Set(others.map((row) => row['driving.detour']))).toEqual(new Set(['']));
  expect(idsOf(rowsOf('pages.csv').filter(({ status }) => status === 'skipped'))).toEqual(idsOf(others));
  expect(new Set(rowsOf('missing.csv').map(({ reason }) => reason))).toEqual(new Set(['not-asked']));
});

test('many-issues recovers an effect planted in one cell', async () => {
  const { results } = await dryRun('many-issues', 150, 'first-facts-tailored=2');
  const planted = results.outcomes[0]!.contrasts.find(({ arm }) => arm === 'first-facts-tailored');
  expect(planted!.low).toBeGreaterThan(0);
});

test('debunking recovers a planted effect in each wave, and screens out those who do not believe', async () => {
  const { results, rowsOf } = await dryRun('debunking', 60, 'debunk=-1.5');
  expect(results.outcomes.map(({ contrasts }) => contrasts[0]!.high! < 0)).toEqual([true, true, true]);

  const people = rowsOf('participants.csv');
  expect(new Set(people.map((row) => row['summary.text']))).toEqual(
    new Set(['Cows lie down when it is about to rain.']),
  );
  const doubters = people.filter((row) => Number(row['before.belief']) < 50);
  expect(new Set(doubters.map(({ status, arm }) => status + arm))).toEqual(new Set(['screened-out']));
});

test('debate finds everyone an opponent, and clusters each pair', async () => {
  const { rowsOf } = await dryRun('debate', 16, 'model=1');
  expect(new Set(rowsOf('participants.csv').map(({ status }) => status))).toEqual(new Set(['completed']));
  const inPairs = rowsOf('observations.csv').filter(({ arm }) => arm!.startsWith('human'));
  expect(new Set(inPairs.map(({ partner }) => partner)).size).toBe(4);
});
