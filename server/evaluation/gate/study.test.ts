import { desc } from 'drizzle-orm';
import { expect, test } from 'vitest';
import { enrolments } from '../../db/schema/enrolments.ts';
import { erase } from '../../flow/erase.ts';
import { launchRun } from '../../launch/launch.ts';
import { exportRun } from '../../export/export-run.ts';
import { setRunStatus } from '../../runs/lifecycle.ts';
import { CHAT, CONSENT, DEBRIEF, useLab } from '../../testing/lab.ts';
import { folderWith, mockModels } from '../../testing/workshop.ts';
import { planGate, runGate } from './run.ts';

const lab = useLab();
const GIFT = {
  id: 'ask',
  kind: 'survey',
  items: [{ id: 'gives', type: 'number', text: 'Give?', min: 0, max: 1 }],
};

/** Runs a study in which this many people in each arm say yes. */
async function study({
  yes = { current: 0, next: 0 },
  perArm = 5,
  mode = 'live',
  next = {},
  isClosed = true,
  isCrossed = false,
  leaving = {},
} = {}) {
  const mock = await mockModels(() => 'Hello.');
  const models = [
    { id: 'current', persona: 'guide', model: mock.model('current') },
    { id: 'next', persona: 'guide', model: mock.model('next'), ...next },
  ];
  const prompts = ['mild', 'bold'].map((tone) => ({ id: tone, vars: { tone } }));
  const factors = [
    { id: 'model', levels: models },
    { id: 'prompt', levels: prompts },
  ];
  const { run, link } = await lab.launch(
    {
      ...(isCrossed ? { arms: [], factors } : { arms: models }),
      perArm,
      minReplySeconds: 0,
      steps: [CONSENT, CHAT, GIFT, DEBRIEF],
      outcomes: [{ id: 'gave', type: 'proportion', from: 'ask.gives', primary: true }],
    },
    { mode },
  );
  const left = { ...yes };
  for (let n = 0; n < run.arms.size * perArm; n++) {
    const person = await lab.join(link);
    await person.say('Hi');
    await person.answer();
    const [{ arm }] = await lab.rows('select arm from enrolments order by id desc limit 1');
    if (leaving[arm]-- > 0) {
      const [enrolment] = await lab.db.select().from(enrolments).orderBy(desc(enrolments.id)).limit(1);
      if (leaving[arm] % 2 === 1) await erase(lab.db, enrolment, 'test');
      person.close();
      continue;
    }
    await person.answer({ values: { q1: Number(left[arm]-- > 0) } });
    await person.answer();
    person.close();
  }
  if (isClosed) await setRunStatus(lab.db, run, 'closed', 'test');
  const files = folderWith({});
  async function gate(source = {}, options = {}, more = {}) {
    const where = source.export ? {} : { id: run.study.id, run: run.id };
    const suite = {
      id: 's',
      threshold: 0.9,
      study: { ...where, outcome: 'gave', base: 'current', candidate: 'next', ...source },
    };
    const path = files.write('gate.yaml', {
      release: run.id,
      compare_against: 'current',
      suites: [suite],
      ...more,
    });
    return (await runGate(await planGate(path, options), options, lab.server.database)).suites[0];
  }
  return { run, gate, files };
}

test('people give the counts, from the database or from an export, and a clear lift escalates', async () => {
  const { run, gate, files } = await study({ perArm: 12, yes: { current: 0, next: 5 } });
  const expected = {
    rule: 'lift-in-people',
    base: { successes: 0, trials: 12 },
    candidate: { successes: 5, trials: 12 },
  };
  expect(await gate()).toMatchObject(expected);
  await exportRun(lab.server.database, run, { out: files.path('export'), actor: 'test' });
  expect(await gate({ export: 'export' })).toMatchObject(expected);
  await expect(gate({ outcome: 'gaev' })).rejects.toThrow(/Did you mean "gave"/);
});

test("a factor's level joins its arms, and two factors cannot be set against each other", async () => {
  const yes = { 'current-mild': 1, 'current-bold': 0, 'next-mild': 1, 'next-bold': 2 };
  const { gate } = await study({ isCrossed: true, perArm: 2, yes });
  const suite = await gate();
  expect(JSON.stringify(suite)).not.toMatch(/unequal|did not meet/);
  expect(suite).toMatchObject({
    base: { successes: 1, trials: 4 },
    candidate: { successes: 3, trials: 4 },
  });
  await expect(gate({ candidate: 'bold' })).rejects.toThrow(/current-bold is on both sides/);
});

test("people who left the candidate's arm escalate, unless it would pass had they all acted", async () => {
  expect(await (await study({ perArm: 8, leaving: { next: 6 } })).gate()).toMatchObject({
    verdict: 'ESCALATE',
    reasons: [expect.stringMatching(/6 lost/)],
    candidate: { successes: 0, trials: 2, lost: 6 },
  });
  expect(await (await study({ leaving: { next: 1 } })).gate()).toMatchObject({
    verdict: 'PASS',
    notes: expect.arrayContaining([expect.stringMatching(/1 lost/)]),
  });
});

test('people count for the model of their own run, whatever a later run or a pooled export has', async () => {
  const { run, gate, files } = await study();
  const relaunched = structuredClone(run.study);
  relaunched.arms[1].model.model = 'openai-compatible:newest';
  const later = await launchRun(lab.db, relaunched, { mode: 'live', actor: 'test' });
  await setRunStatus(lab.db, later, 'closed', 'test');
  const pinned = { candidate: { model: 'openai-compatible:newest' } };
  expect((await gate({}, {}, pinned)).reasons).toEqual([
    expect.stringMatching(/did not meet openai-compatible:newest/),
  ]);
  await exportRun(lab.server.database, later, { out: files.path('export'), actor: 'test', pool: true });
  const pooled = await gate({ export: 'export' }, {}, pinned).catch(({ message }) => ({
    reasons: [message],
  }));
  expect(pooled.reasons.join()).toMatch(/did not meet openai-compatible:newest|nobody in the arm/);
});

test('a run that is still recruiting needs unblinding', async () => {
  const { gate } = await study({ isClosed: false });
  await expect(gate()).rejects.toThrow(/--unblind/);
  expect(await gate({}, { unblind: true })).toMatchObject({ verdict: 'PASS' });
});

test.each([
  [{ mode: 'simulated' }, /simulated run/],
  [{ mode: 'preview' }, /preview run/],
  [{ next: { model: 'scripted:default' } }, /scripted model/],
  [{ next: { vars: { tone: 'mild' } } }, /may have another cause/],
])('%j never gives a pass', async (how, reason) => {
  const { verdict, reasons } = await (await study(how)).gate();
  expect([verdict, reasons.join()]).toEqual(['ESCALATE', expect.stringMatching(reason)]);
});
