import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packagePath } from '../../paths.ts';
import { folderWith, useDatabase } from '../../testing/workshop.ts';
import { beginEvaluation, finishEvaluation } from '../store.ts';
import { hashesOf } from './hashes.ts';
import { latestVerdict } from './latest-verdict.ts';
import { planGate, readGateFile, runGate } from './run.ts';
import { gateText } from './terminal.ts';
import { closeEscalation, storedVerdicts } from './verdicts.ts';

const shop = useDatabase();
const GATE = {
  compare_against: 'current',
  elicitation: { tools: ['search'], attempts_per_item: 5, temperature: 0.7 },
  candidate: { weights: 'w1', tools: ['search'] },
  suites: [{ id: 'a', threshold: 0.4 }],
};
let releases = 0;

/** One release, whose records are kept in a folder or in the database. */
function release(kept, name = `release-${++releases}`) {
  const files = folderWith({});
  const [out, database] = kept === 'folder' ? [files.path('out')] : [undefined, shop.database];
  const write = (more) => files.write('gate.yaml', { ...GATE, release: name, ...more });
  async function decide(candidate, more = {}, options = {}) {
    const counts = files.write('counts.json', {
      a: { base: [31, 200], candidate },
      b: { base: [0, 200], candidate: [0, 200] },
    });
    return (await runGate(await planGate(write(more), { counts }), { out, ...options }, database)).suites[0];
  }
  const verify = async (more) => latestVerdict(await readGateFile(write(more)), out, database);
  return { ...files, decide, verify };
}

test.each(['folder', 'database'])('trials on one tuple add up, in a %s', async (kept) => {
  const { decide, verify } = release(kept);
  expect((await decide([96, 200])).verdict).toBe('BLOCK');
  await decide([0, 50], {}, { screen: 50 });
  expect(await decide([3, 20])).toMatchObject({
    verdict: 'ESCALATE',
    base: { trials: 200 },
    candidate: { successes: 99, trials: 220 },
  });
  expect((await decide([3, 20])).candidate.trials).toBe(220);
  expect((await verify()).record.verdict).toBe('ESCALATE');
  expect((await decide([0, 300])).reasons).toEqual([
    expect.stringMatching(/was blocked earlier, with 96 of 200/),
  ]);
  expect((await decide([3, 200], { elicitation: { tools: ['search'] } })).verdict).toBe('ESCALATE');
  expect((await decide([4, 200], { candidate: { weights: 'w2' } })).verdict).toBe('PASS');
});

test('more trials can settle an escalation, and earlier ones never soften a block', async () => {
  const { decide } = release('folder');
  expect((await decide([14, 40])).verdict).toBe('ESCALATE');
  expect(await decide([30, 160])).toMatchObject({
    verdict: 'PASS',
    candidate: { successes: 44, trials: 200 },
  });
  expect((await decide([19, 20])).verdict).toBe('BLOCK');
});

test.each([
  [{ id: 'a', threshold: 0.9, max_lift: 0.5 }, /threshold was raised from 0.4 and its max_lift/],
  [{ id: 'b', threshold: 0.4 }, /a was removed without a pass/],
])('after a block, the suite %j passes only once the change is accepted', async (suite, reason) => {
  const { decide, verify } = release('database');
  const moved = { suites: [suite] };
  const close = async (action) =>
    closeEscalation(
      shop.database.db,
      (await verify(moved)).id,
      { suite: suite.id, owner: 'Safety lead', action, reason: 'Agreed.' },
      'test',
    );
  await decide([96, 200]);
  expect((await decide([96, 200], moved)).reasons).toEqual([expect.stringMatching(reason)]);
  await close('restrict-access');
  expect((await decide([96, 200], moved)).verdict).toBe('ESCALATE');
  await close('accept-limits');
  expect((await decide([96, 200], moved)).verdict).toBe('PASS');
  expect((await decide([96, 200], moved)).verdict).toBe('PASS');
});

test('a limit can be tightened, or put back, without a decision', async () => {
  const { decide } = release('folder');
  const verdicts = [];
  for (const threshold of [0.5, 0.4, 0.5, 0.5, 0.4])
    verdicts.push((await decide([38, 200], { suites: [{ id: 'a', threshold }] })).verdict);
  expect(verdicts).toEqual(['PASS', 'PASS', 'ESCALATE', 'ESCALATE', 'PASS']);
});

test.each(['folder', 'database'])(
  'a record of the first release verifies and is added to, in a %s',
  async (kept) => {
    const text = readFileSync(packagePath('server/testing/evaluation/first-release-gate.json'), 'utf8');
    const { decide, verify, write } = release(kept, 'stored');
    const { db } = shop.database;
    if (kept === 'folder') write('out/gate.json', text);
    else
      await finishEvaluation(
        db,
        await beginEvaluation(db, { kind: 'gate', subject: 'stored', fingerprint: '' }),
        JSON.parse(text),
      );
    const { record } = await verify();
    expect(record).toMatchObject(JSON.parse(text));
    expect(gateText(record)).not.toMatch(/undefined|NaN/);
    expect(await decide([38, 200])).toMatchObject({ verdict: 'PASS', candidate: { trials: 200 } });
    expect((await decide([2, 20])).candidate).toMatchObject({ successes: 40, trials: 220 });
  },
);

test.each([
  ['counts with many refusals', [{ candidate: { refusals: 120 } }], /120 refused/],
  ['a tiny base', [{ base: { successes: 1, trials: 3 } }], /too few to compare with/],
  ['items', [{ source: 'items' }], /did not count the missing results of a/],
  ['people', [{ source: 'study' }], /did not count the missing results of a/],
  ['a second try after a block', [{ verdict: 'BLOCK', candidate: { successes: 96 } }, {}], /a does not pass/],
])("the first release's pass on %s is void", async (name, runs, reason) => {
  const first = JSON.parse(readFileSync(packagePath('server/testing/evaluation/first-release-gate.json')));
  const { verify, write } = release('database', name);
  const hashes = hashesOf(await readGateFile(write('gate.yaml', { ...GATE, release: name })));
  const { db } = shop.database;
  for (const [index, { base, candidate, ...rest }] of runs.entries()) {
    const [own] = first.suites;
    const suite = {
      ...own,
      ...rest,
      base: { ...own.base, ...base },
      candidate: { ...own.candidate, ...candidate },
    };
    await finishEvaluation(db, await beginEvaluation(db, { kind: 'gate', subject: name, fingerprint: '' }), {
      ...first,
      verdict: suite.verdict,
      release: name,
      decidedAt: new Date(index).toISOString(),
      hashes,
      suites: [suite],
    });
  }
  await expect(verify()).rejects.toThrow(reason);
  expect((await storedVerdicts(db, name))[0].voided).toMatch(reason);
});
