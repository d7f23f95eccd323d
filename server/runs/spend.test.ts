import { expect, onTestFinished, test } from 'vitest';
import { erase } from '../flow/erase.ts';
import { loadEnrolment } from '../flow/context.ts';
import { useLab } from '../testing/lab.ts';
import { startMockProvider } from '../testing/models/mock-provider.ts';
import { isOverBudget, spendOf } from './spend.ts';

const lab = useLab();

async function launch(step, persona = {}) {
  const model = await startMockProvider('openai-compatible', step);
  onTestFinished(model.close);
  const guide = { ...model.settings, prompt: 'Be kind.', price: { input: 1, output: 1 }, ...persona };
  return { model, ...(await lab.launch({ personas: { guide }, limits: { tokens: 10 } })) };
}

async function eraseAll(run) {
  for (const { id } of await lab.rows('select id from enrolments where run_id = $1', run.id))
    await erase(lab.db, await loadEnrolment(lab.db, Number(id)), 'test');
}

test('calls that time out count towards the spend and its cap', async () => {
  const { run, link } = await launch({ fault: 'stall' }, { timeoutSeconds: 0.1 });
  await (await lab.join(link)).waitForTurn();
  expect((await spendOf(lab.db, run.id)).costUsd).toBeGreaterThan(0);
  expect(isOverBudget(run, await spendOf(lab.db, run.id))).toBe(true);
});

test('erasing a person takes nothing off the spend', async () => {
  const { run, link } = await launch('<reply>Hello.</reply>');
  await (await lab.join(link)).say('Hi.');
  const spent = await spendOf(lab.db, run.id);
  expect(spent.calls).toBe(2);
  await eraseAll(run);
  expect(await lab.rows('select from calls where budget = $1', run.id)).toEqual([]);
  expect(await spendOf(lab.db, run.id)).toEqual(spent);
});

test('a call that is under way when its person is erased counts too', async () => {
  const { run, link, model } = await launch({ text: '<reply>Hello.</reply>', delayMs: 500 });
  await lab.join(link);
  await expect.poll(() => model.requests).toHaveLength(1);
  await eraseAll(run);
  await expect.poll(() => spendOf(lab.db, run.id), { timeout: 5000 }).toMatchObject({ calls: 1, errors: 0 });
});
