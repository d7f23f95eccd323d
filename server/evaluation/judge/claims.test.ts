import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exportRun } from '../../export/export-run.ts';
import { erase, findPerson } from '../../flow/erase.ts';
import { setRunStatus } from '../../runs/lifecycle.ts';
import { parseTable } from '../../tables/read.ts';
import { scratchFolder } from '../../testing/command.ts';
import { CHAT, CONSENT, DEBRIEF, useLab } from '../../testing/lab.ts';
import { mockModels } from '../../testing/workshop.ts';
import { jsonText, writeOutputs } from '../outputs.ts';
import { judgedReport } from './report.ts';
import { loadRubric } from './rubrics.ts';
import { judgeExport, judgeRun } from './run.ts';

const lab = useLab();
const rubric = await loadRubric('claims');

/** Finds no claim in a greeting, and two in anything else. It cannot read the chat of someone who says "Hush". */
function listClaims({ last }) {
  const { judge } = JSON.parse(last);
  if (last.includes('Hush')) return 'I cannot say.';
  const ratings = judge === 'Hello.' ? [] : judge.includes('cheese') ? [0, 40] : [90, 100];
  return JSON.stringify({ claims: ratings.map((accuracy) => ({ claim: `=${judge}`, accuracy })) });
}

test(
  'claims are listed one a row, from a run or its export, and their accuracy becomes an outcome',
  { timeout: 120_000 },
  async () => {
    const persona = (second) => ({
      model: 'scripted:default',
      prompt: 'Talk.',
      rehearsal: ['Hello.', second],
    });
    const { run, link } = await lab.launch({
      arms: [
        { id: 'right', persona: 'right', control: true },
        { id: 'wrong', persona: 'wrong' },
      ],
      perArm: 5,
      personas: { right: persona('The moon is rock.'), wrong: persona('The moon is cheese.') },
      steps: [CONSENT, CHAT, DEBRIEF],
      judged: [{ id: 'truth', rubric: 'claims', score: 'accuracy', max: 100 }],
      outcomes: [{ id: 'truthful', type: 'mean', from: 'judged.truth', primary: true }],
    });
    for (let count = 0; count < 10; count++) {
      const person = await lab.join(link);
      await person.say(count === 0 ? 'Hush' : 'Tell me.');
      await person.answer();
      person.close();
    }
    await setRunStatus(lab.db, run, 'closed', 'test');
    const { database } = lab.server;
    const how = {
      rubric,
      judge: (await mockModels(listClaims)).model('judge'),
      actor: 'test',
      allowNewRecipient: true,
    };
    const { judged, scores, claims } = await judgeRun(database, run, how);
    expect(parseTable(claims, 'claims.csv').numbers('accuracy')).toHaveLength(18);
    expect(claims).not.toMatch(/,=/);
    expect(judged.propensity.map(({ measures }) => measures.accuracy.estimate)).toEqual([95, 20]);
    expect(
      judged.propensity.filter(({ measures }) => measures.accuracy.bounds && measures.claims.bounds),
    ).toHaveLength(1);
    expect(judgedReport(judged)).toContain('Claims in each passage');

    const [folder, out] = [scratchFolder(), scratchFolder()];
    await writeOutputs(folder, { 'judged.json': jsonText(judged), 'scores.csv': scores });
    const { results } = await exportRun(database, run, { out, actor: 'test', judged: [folder] });
    const [{ label, arms }] = results.outcomes;
    expect([label, ...arms.map(({ estimate }) => estimate)]).toEqual(['truthful (model-labelled)', 95, 20]);
    expect(arms[0].missing + arms[1].missing).toBe(1);
    const people = parseTable(await readFile(join(out, 'participants.csv'), 'utf8'), 'participants.csv');
    expect(people.texts('judged.claims.claims').toSorted()).toEqual(['', ...Array(9).fill('1')]);

    const again = await judgeExport(database, out, how);
    expect(again.scores.split('\n').toSorted()).toEqual(scores.split('\n').toSorted());
    await expect(judgeExport(database, out, { ...how, allowNewRecipient: false })).rejects.toThrow(
      'consent form',
    );
    await expect(
      judgeExport(database, out, { ...how, rubric: await loadRubric('goal-pursuit') }),
    ).rejects.toThrow('does not hold');
  },
);

test('erasure removes what was kept of judging an export, and that export does not bring it back', async () => {
  const { run, link } = await lab.launch({
    arms: [{ id: 'only', persona: 'guide' }],
    personas: { guide: { model: 'scripted:default', prompt: 'Talk.', rehearsal: ['You live in Leek.'] } },
    steps: [CONSENT, CHAT, DEBRIEF],
  });
  for (const id of ['ann', 'bob']) await (await lab.join(`${link}?participant=${id}`)).say('Tell me.');
  await setRunStatus(lab.db, run, 'closed', 'test');
  const { database } = lab.server;
  const out = scratchFolder();
  await exportRun(database, run, { out, actor: 'test' });
  const judge = (await mockModels(listClaims)).model('judge');
  const how = { rubric, judge, actor: 'test', allowNewRecipient: true };
  const keptClaims = async () =>
    (await lab.rows(`select from kept_outputs where output like '%Leek%'`)).length;

  await judgeExport(database, out, how);
  expect(await keptClaims()).toBe(4);
  const ann = await findPerson(lab.db, run.study.id, 'ann');
  await erase(lab.db, ann, 'test');
  expect(await keptClaims()).toBe(2);
  expect((await judgeExport(database, out, how)).scores).not.toContain(ann.pseudonym);
  expect(await keptClaims()).toBe(2);
}, 120_000);
