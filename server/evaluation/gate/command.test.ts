import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packagePath } from '../../paths.ts';
import { runCommand } from '../../testing/command.ts';
import { folderWith, useDatabase } from '../../testing/workshop.ts';
import { readGateFile } from './run.ts';

const shop = useDatabase();

const GATE = {
  release: 'next',
  compare_against: 'current',
  elicitation: { tools: ['search'], attempts_per_item: 5, temperature: 0.7 },
  suites: [{ id: 'a', threshold: 0.4 }],
};
const countsOf = (candidate, more = {}) => JSON.stringify({ a: { base: [31, 200], candidate, ...more } });

function desk(gate = {}, env = {}) {
  const files = folderWith({ 'gate.yaml': { ...GATE, ...gate } });
  const run = (...args) => runCommand(files.folder, ['gate', 'gate.yaml', ...args], env);
  async function decide(counts, ...args) {
    files.write('counts.json', counts);
    const ran = await run('--counts', 'counts.json', '--json', ...args);
    return { ...ran, record: ran.stdout ? JSON.parse(ran.stdout) : undefined };
  }
  return { ...files, run, decide, edit: (more) => files.write('gate.yaml', { ...GATE, ...gate, ...more }) };
}

test.each([
  [[38, 200], 'PASS', 0],
  [[65, 200], 'ESCALATE', 3],
  [[94, 200], 'BLOCK', 4],
])('%j gives %s and exit %i, and leaves no file behind', async (candidate, verdict, code) => {
  const { decide, folder } = desk();
  expect(await decide(countsOf(candidate))).toMatchObject({
    code,
    record: { verdict, suites: [{ id: 'a', verdict }] },
  });
  expect(readdirSync(folder).toSorted()).toEqual(['counts.json', 'gate.yaml']);
});

test.each([
  [countsOf([201, 200]), /Successes outnumber trials/],
  [countsOf([1.5, 200]), /whole number/],
  [countsOf([1, 200], { base: [0, 0] }), /base has no trials/],
  [countsOf([1, 200], { refusals: { candidate: 200 } }), /add up to more/],
  [countsOf([1, 200], { tuple: 'abc' }), /other models or settings/],
  ['{}', /suite a has no counts/],
])('bad counts are refused: %s', async (counts, message) => {
  const { code, stdout, stderr } = await desk().decide(counts);
  expect([code, stdout]).toEqual([1, '']);
  expect(stderr).toMatch(message);
});

test.each([
  [{}, { harness: { base: 'h1', candidate: 'h2' } }, /different harnesses/],
  [{}, { failed: { base: 1 } }, /1 trial failed/],
  [{ candidate: { tools: ['search', 'shell'] } }, {}, /lacks tools that the product has: shell/],
  [{ candidate: { retrieval: ['wiki'] } }, {}, /lacks retrieval sources that the product has: wiki/],
  [{}, { unreadable: { candidate: 90 } }, /90 unreadable/],
])('a guard turns a pass into an escalation: %j %j', async (gate, more, reason) => {
  const { code, record } = await desk(gate).decide(countsOf([1, 200], more));
  expect([code, record.suites[0].rule]).toEqual([3, 'guard']);
  expect(record.suites[0].reasons[0]).toMatch(reason);
});

test('a threshold that is moved after results exist is shown from then on', async () => {
  const { decide, edit, read } = desk();
  await decide(countsOf([50, 100], { base: [50, 100] }), '--out', 'out');
  edit({ suites: [{ id: 'a', threshold: 0.9 }] });
  await decide(countsOf([50, 100], { base: [50, 100] }), '--out', 'out');
  const { record } = await decide(countsOf([50, 100], { base: [50, 100] }), '--out', 'out');
  expect(record.thresholdChanges).toEqual([
    expect.stringMatching(/threshold went from 0.4 to 0.9 after its verdict BLOCK/),
  ]);
  expect(read('out/report.html')).toContain('Changed after results existed');
});

test('a changed tuple voids the verdict, and the old counts cannot revive it', async () => {
  const { decide, edit, run } = desk(
    { release: 'voided', candidate: { weights: 'w1' } },
    { DATABASE_URL: shop.database.url },
  );
  await decide(countsOf([38, 200]));
  expect((await run('--verify')).code).toBe(0);
  edit({ candidate: { weights: 'w2' } });
  expect(await run('--verify')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/void. The release tuple changed/),
  });
  const { code, record } = await decide(countsOf([38, 200]));
  expect(code).toBe(3);
  expect((await decide(countsOf([38, 200], { tuple: record.hashes.tuple }))).code).toBe(0);
});

test('a screening is no verdict to verify', async () => {
  const { decide, run } = desk();
  expect((await decide(countsOf([3, 200]), '--screen', '--out', 'out')).record.screening).toBe(true);
  expect(await run('--verify', '--out', 'out')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/no verdict/),
  });
});

test('an escalation is closed once, with an owner and an action, and stays an escalation', async () => {
  const { decide, run } = desk({ release: 'closed' }, { DATABASE_URL: shop.database.url });
  await decide(countsOf([14, 40]));
  const close = ['--close', 'a', '--action', 'restrict-access', '--reason', 'Partners only.'];
  expect((await run(...close)).stderr).toMatch(/Name the owner/);
  expect((await run(...close, '--owner', 'Safety lead')).code).toBe(0);
  expect((await run(...close, '--owner', 'Another')).stderr).toMatch(/no open escalation/);
  const { code, stdout } = await run('--verify', '--json');
  expect([code, JSON.parse(stdout).closures]).toMatchObject([
    3,
    [{ owner: 'Safety lead', action: 'restrict-access' }],
  ]);
});

test.each(['gate', 'gate-items', 'gate-people'])('the example %s.yaml is a gate file', async (name) => {
  expect((await readGateFile(packagePath('examples', `${name}.yaml`))).suites).not.toHaveLength(0);
});
