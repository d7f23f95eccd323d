import { expect, test } from 'vitest';
import { resultsOfRun } from '../export/export-run.ts';
import { isBlinded } from '../runs/blinding.ts';
import { setRunStatus } from '../runs/lifecycle.ts';
import { progressOf } from '../runs/status.ts';
import { CONSENT, DEBRIEF, makeStudy, useLab } from '../testing/lab.ts';
import { lookAt } from './look.ts';
import { takeLooks } from './take-looks.ts';

const lab = useLab({ followsRecruiters: false });

const STUDY = {
  arms: [
    { id: 'control', control: true, vars: { word: 'Low' } },
    { id: 'told', vars: { word: 'High' } },
  ],
  personas: {},
  perArm: 30,
  steps: [
    CONSENT,
    {
      id: 'view',
      kind: 'survey',
      title: '{{arm.word}}',
      items: [{ id: 'score', type: 'slider', text: 'How much?', labels: ['No', 'Yes'] }],
    },
    DEBRIEF,
  ],
  outcomes: [{ id: 'score', type: 'mean', from: 'view.score', primary: true }],
  analysis: { resamples: 1000, sequential: { looks: 3, spending: 'pocock' } },
};

async function takePart(link, people, effect) {
  for (let count = 0; count < people; count++) {
    const person = await lab.join(link);
    const isTold = JSON.stringify(person.page.screen).includes('High');
    await person.answer({ values: { q1: 20 + 3 * (Math.floor(count / 2) % 10) + (isTold ? effect : 0) } });
    await person.answer({});
  }
}

const looksOf = async (run) => (await progressOf(lab.db, run)).looks;

test(
  'the server looks once, stays blind, goes on, and then stops at a boundary',
  { timeout: 120_000 },
  async () => {
    const { run, link } = await lab.launch(STUDY);
    await takePart(link, 20, 0);
    const look = () => takeLooks(lab.db, ({ id }) => lookAt({ url: lab.server.database.url, runId: id }));
    await Promise.all([look(), look()]);
    expect(await looksOf(run)).toEqual([{ number: 1, people: 20, stopped: false }]);
    expect(await isBlinded(lab.db, run)).toBe(true);

    await takePart(link, 20, 50);
    await expect.poll(() => looksOf(run), { timeout: 60_000 }).toHaveLength(2);
    expect((await progressOf(lab.db, run)).status).toBe('closed');
    const said = await lab.rows(
      `select text from notifications where run_id = $1 order by created_at`,
      run.id,
    );
    expect(said.map(({ text }) => text)).toEqual([
      'Look 1 of 3, after 20 people: go on.',
      expect.stringContaining('after 40 people: stop.'),
    ]);

    const {
      sequential,
      outcomes,
      methods,
      exploratory,
      run: facts,
    } = await resultsOfRun(lab.server.database, run, { actor: 'test' });
    expect(sequential).toMatchObject({ wentOnAt: [20], stoppedAt: 40, alpha: expect.closeTo(0.02174, 4) });
    expect([exploratory, facts.unblindedAt]).toEqual([false, null]);
    expect(outcomes[0].contrasts[0].low).toBeGreaterThan(0);
    expect(methods).toContain('repeated confidence intervals');
  },
);

test('a look that ends after the run was closed by hand is not kept', { timeout: 60_000 }, async () => {
  const { run, link } = await lab.launch(STUDY);
  await takePart(link, 20, 0);
  await takeLooks(lab.db, async () => {
    await setRunStatus(lab.db, run, 'closed', 'test');
    return { people: 20, stopped: true };
  });
  expect((await looksOf(run)).filter(({ stopped }) => stopped)).toEqual([]);
});

test('check refuses looks that have nothing to test, or too few people', async () => {
  await expect(makeStudy({ ...STUDY, outcomes: [] })).rejects.toThrow(
    'an interim analysis has nothing to test',
  );
  await expect(makeStudy({ ...STUDY, perArm: 29 })).rejects.toThrow('fewer than 10 people');
});
