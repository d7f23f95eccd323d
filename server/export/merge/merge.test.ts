import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { erase, findPerson, THEMSELVES } from '../../flow/erase.ts';
import { runCommand, scratchFolder } from '../../testing/command.ts';
import { useExports } from '../../testing/export/exports.ts';
import { CONSENT, DEBRIEF, useLab } from '../../testing/lab.ts';
import { exportSummary } from '../summary.ts';

const lab = useLab({ followsRecruiters: false });
const { exported } = useExports(lab);

const pid = (person) => `ff${String(person).padStart(22, '0')}`;
const response = (person) => `R_${String(person).padStart(15, 'a')}`;

function survey(rows) {
  const columns = [
    'StartDate',
    'Status',
    'IPAddress',
    'ResponseId',
    'LocationLatitude',
    'who',
    'Q1',
    'Q2',
    'home_zip',
  ];
  const header = [columns, columns, columns.map((name) => `"{""ImportId"":""${name}""}"`)];
  const cells = rows.map(([person, answer, status = 0]) => [
    '2026-03-02 14:01:07',
    status,
    '192.0.2.7',
    response(person),
    '52.52',
    pid(person),
    answer,
    'write to ann@mail.test',
    '10115',
  ]);
  return { name: '/data/survey.csv', text: [...header, ...cells].map((row) => row.join()).join('\r\n') };
}

const DEMOGRAPHICS = {
  name: 'prolific.csv',
  text: [
    'Submission id,Participant id,Completion code,Age,Sex',
    `s1,${pid(1).toUpperCase()},CODE1,34,Female`,
    `s2,${pid(2)},,CONSENT_REVOKED,CONSENT_REVOKED`,
    `s3,${pid(3)},CODE1,70,DATA_EXPIRED`,
  ].join('\n'),
};

let run;
beforeAll(async () => {
  const launched = await lab.launch({
    arms: [{ id: 'a', control: true }, { id: 'b' }],
    steps: [CONSENT, DEBRIEF],
    recruit: { keep: ['c'] },
    assign: { from: 'link.c' },
    merge: [
      { id: 'support', column: 'Q1', min: 0, max: 100 },
      { id: 'age', min: 18, max: 120, before: true },
    ],
    outcomes: [{ id: 'support', type: 'mean', from: 'merged.support' }],
    analysis: { subgroups: [{ id: 'old', from: 'merged.age', atLeast: 65 }] },
  });
  run = launched.run;
  for (const person of [1, 2, 3, 4, 5, 6]) {
    const query = `PROLIFIC_PID=${pid(person)}&ResponseID=${response(person)}&c=${'ab'[person % 2]}`;
    await (await lab.join(`${launched.link}?${query}`)).answer();
  }
  await erase(lab.db, await findPerson(lab.db, run.study.id, pid(6)), THEMSELVES);
});

test('merged columns are outcomes and subgroups, and hold nothing that identifies people', async () => {
  const merge = [
    survey([
      [1, 80],
      [2, 20],
      [3, -99],
      [4, 1],
      [4, 2],
      [6, 66],
      [9, 5],
      [5, 7, 1],
    ]),
    DEMOGRAPHICS,
  ];
  const files = await exported(run, { merge });
  const people = files.csv('participants.csv');
  expect(people.map((row) => [row.support, row['subgroup.old'], row['merged.Sex']])).toEqual([
    ['80', '0', 'Female'],
    ['20', '', ''],
    ['', '1', ''],
    ['', '', ''],
    ['', '', ''],
    ['', '', ''],
  ]);
  expect(people[0]).toMatchObject({
    'merged.StartDate': '2026-03-02 14:01:07',
    'merged.Q2': 'write to [email]',
  });
  expect(files.csv('missing.csv').map(({ reason }) => reason)).toEqual(['declined', 'declined', 'declined']);
  for (const secret of [pid(1), response(1), '192.0.2.7', '52.52', '10115', 'CODE1', 'ann@', '/data/'])
    expect(files.everything()).not.toContain(secret);

  const unmatched = files.csv('unmatched.csv').filter(({ file }) => file === 'survey.csv');
  expect(unmatched.map(({ participant, row, reason }) => [participant, row, reason])).toEqual([
    [people[3].participant, '7', 'several-rows'],
    [people[3].participant, '8', 'several-rows'],
    [people[4].participant, '', 'no-row'],
    ['', '9', 'no-person'],
    ['', '10', 'no-person'],
  ]);
  expect(exportSummary(files, files)).toContain(
    'survey.csv: 3 people matched. Not matched: 2 people and 4 rows',
  );
  // A second export may replace the first.
  expect((await exported(run, { out: files.out })).names()).not.toContain('unmatched.csv');
});

test('without its file, a declared column is missing and not zero', async () => {
  const files = await exported(run);
  expect(files.csv('observations.csv')).toEqual([]);
  expect(exportSummary(files, files)).toContain('No file gave the columns Q1, age');
});

test.each([
  [survey([[1, 'Agree']]), 'row 4, column "Q1": "Agree" is not a number'],
  [survey([[1, 101]]), 'is not a number from 0 to 100'],
  [survey([[9, 5]]), 'No row of /data/survey.csv belongs to anyone'],
  [{ name: 'other.csv', text: 'a,b\n1,2' }, 'no column that says whose row is whose'],
])('a file that cannot be trusted is refused (%#)', async (file, message) => {
  await expect(exported(run, { merge: [file] })).rejects.toThrow(message);
});

test('in the terminal, one file gives an outcome and another the covariate that it is adjusted for', async () => {
  const { run: own, link } = await lab.launch({
    id: 'adjusted',
    arms: [{ id: 'a', control: true }, { id: 'b' }],
    steps: [CONSENT, DEBRIEF],
    recruit: { keep: ['c'] },
    assign: { from: 'link.c' },
    merge: [
      { id: 'support', column: 'Q1', min: 0, max: 100 },
      { id: 'age', min: 18, max: 120, before: true },
    ],
    outcomes: [{ id: 'support', type: 'mean', from: 'merged.support', covariates: ['merged.age'] }],
  });
  // Support is age, plus 5 in arm b, plus noise that is uncorrelated with both. Arm b is 20 years older.
  const people = [
    { arm: 'a', age: 20, support: 21 },
    { arm: 'a', age: 30, support: 29 },
    { arm: 'a', age: 40, support: 39 },
    { arm: 'a', age: 50, support: 51 },
    { arm: 'b', age: 40, support: 46 },
    { arm: 'b', age: 50, support: 54 },
    { arm: 'b', age: 60, support: 64 },
    { arm: 'b', age: 70, support: 76 },
  ].map((person, index) => ({ ...person, id: 11 + index }));
  for (const { id, arm } of people)
    await (await lab.join(`${link}?PROLIFIC_PID=${pid(id)}&ResponseID=${response(id)}&c=${arm}`)).answer();

  const folder = scratchFolder();
  const ages = people.toReversed().map(({ id, age }) => `${pid(id)},${age}`);
  writeFileSync(join(folder, 'prolific.csv'), ['Participant id,Age', ...ages].join('\n'));
  writeFileSync(join(folder, 'survey.csv'), survey(people.map(({ id, support }) => [id, support])).text);
  const command = `export ${own.study.id} --out out --unblind --merge survey.csv --merge prolific.csv`;
  const { code, stderr } = await runCommand(folder, command.split(' '), {
    DATABASE_URL: lab.server.database.url,
  });
  expect({ code, stderr }).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/survey\.csv: 8 people matched.*\nprolific\.csv: 8 people matched/),
  });

  const results = readFileSync(join(folder, 'out/results.json'), 'utf8');
  expect(JSON.parse(results).outcomes[0].contrasts).toMatchObject([
    { estimate: expect.closeTo(5), unadjusted: { estimate: expect.closeTo(25) } },
  ]);
  // The export holds the covariate, so the files are not needed again.
  expect((await runCommand(folder, ['analyze', 'out', '--json'])).stdout).toBe(results);
});
