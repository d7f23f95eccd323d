import { execFile } from 'node:child_process';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { OBSERVATION_COLUMNS } from '../../shared/dataset.ts';
import { createObserver } from './observe.ts';
import { resultsJson } from '../report/results-files.ts';
import { analyseStudy } from './study.ts';
import { datasetOf, examplePeople, exampleStudy } from '../testing/analysis-examples.ts';
import { packagePath } from '../paths.ts';
import { freeze } from '../runs/freeze.ts';
import { analyseExport } from './read-export.ts';
import { csvText } from '../tables/write.ts';

const study = exampleStudy();
const { source, hash } = freeze(study);
const run = {
  ids: ['r1'],
  mode: 'live',
  recruiting: false,
  unblindedAt: null,
  studySha256: hash,
  turnedAway: { full: 3 },
};
const dataset = { ...datasetOf(study, examplePeople(60)), missing: undefined, run };

async function writeExport(edits = {}) {
  const folder = await mkdtemp(join(tmpdir(), 'suasion-export-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  const people = dataset.participants.map(({ values, ...person }, index) => ({
    ...person,
    ...values,
    site: index < 30 ? 'north' : 'south',
  }));
  const files = {
    'study.yaml': source,
    'run.json': JSON.stringify(run),
    'participants.csv': csvText(
      ['participant', 'arm', 'status', 'site', ...createObserver(study).columns],
      people,
    ),
    'observations.csv': csvText(OBSERVATION_COLUMNS, dataset.observations),
  };
  for (const [file, text] of Object.entries(files))
    await writeFile(join(folder, file), edits[file]?.(text) ?? text);
  return folder;
}

const suasion = (...args) =>
  promisify(execFile)(process.execPath, [packagePath('dist/server/cli/main.js'), ...args]);

test('analyze DIR gives the same bytes from the files as the data gave before they were written', async () => {
  const { stdout } = await suasion('analyze', await writeExport(), '--json');
  const { description } = JSON.parse(stdout);
  expect(stdout).toBe(resultsJson({ ...analyseStudy(study, dataset), description }));
  expect(JSON.parse(stdout)).toMatchObject({ exploratory: false, flow: { arrived: 63 } });
});

test('analyze FILE.csv gives the same interval from participants.csv', async () => {
  const file = join(await writeExport(), 'participants.csv');
  const { stdout } = await suasion(
    'analyze',
    file,
    ...'--arm arm --outcome given --control control --range 0,20 --resamples 1000 --json'.split(' '),
  );
  const { estimate, low, high, p } = analyseStudy(study, dataset).outcomes[0].contrasts[0];
  expect(JSON.parse(stdout).outcomes[0].contrasts[0]).toMatchObject({ estimate, low, high, p });
  await expect(suasion('analyze', file)).rejects.toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^Name the columns with --arm/),
  });
});

test('whatever departs from the frozen plan is labelled exploratory', async () => {
  const folder = await writeExport();
  const added = await analyseExport(folder, { contrast: ['control vs model'], subgroup: 'site', seed: 1 });
  expect(added.exploratory).toBe(false);
  expect(added.outcomes[0].contrasts.map(({ kind }) => kind)).toEqual(['arms', 'exploratory']);
  expect(added.outcomes[0].contrasts[0]).toEqual(analyseStudy(study, dataset).outcomes[0].contrasts[0]);
  expect(added.outcomes[0].subgroups.map(({ exploratory }) => exploratory)).toEqual([false, true]);
  expect((await analyseExport(folder, { method: 'bca' })).notes[0]).toBe(
    'Exploratory: the frozen plan has method studentized, not bca.',
  );

  const path = join(folder, 'study.yaml');
  await writeFile(path, (await readFile(path, 'utf8')).replace('primary: false', 'primary: true'));
  expect((await analyseExport(folder)).exploratory).toBe(true);
});

test('an export from before missing.csv is read without the later flags, and its failures are no zeros', async () => {
  const { participant } = dataset.observations.find(
    (row) => row.outcome === 'clicked' && row.arm === 'model' && row.value === 0,
  );
  const folder = await writeExport({
    'participants.csv': (text) =>
      text
        .replace('flags.timedOutPages', 'other')
        .replace(new RegExp(`${participant},model,\\w+`), `${participant},model,technical-failure`),
  });
  expect((await analyseExport(folder)).outcomes[1].arms[1]).toMatchObject({ n: 29, missing: 1, cutOff: 1 });
});

test.each([
  ['withdrew', 1, { n: 29, missing: 1, cutOff: 1 }],
  ['withdrew', 0, { n: 30 }],
  ['in-progress', 0, { n: 29, missing: 1 }],
])(
  'in such an export, a 0 counts only if it was chosen: %s after %i failed replies',
  async (status, failures, arm) => {
    const { participant } = dataset.observations.find(
      (row) => row.outcome === 'clicked' && row.arm === 'model' && row.value === 0,
    );
    const people = dataset.participants.map(({ values, ...person }) => ({
      ...person,
      ...values,
      ...(person.participant === participant && { status, 'flags.failures': failures }),
    }));
    const columns = ['participant', 'arm', 'status', ...createObserver(study).columns];
    const folder = await writeExport({ 'participants.csv': () => csvText(columns, people) });
    expect((await analyseExport(folder)).outcomes[1].arms[1]).toMatchObject(arm);
  },
);

test.each([
  [
    'participants.csv',
    (text) => text.replace('p1,model', 'p1,modle'),
    'row 3, column "arm": "modle" is not an arm',
  ],
  ['participants.csv', (text) => text.replace('p1,model', 'p0,model'), '"p0" is listed twice'],
  ['participants.csv', (text) => text.replace(/\np0,.*/, ''), '"p0" is not in participants.csv'],
  ['observations.csv', (text) => text.replace('clicked,,0', 'clicked,,2'), '"2" is neither 0 nor 1'],
  ['observations.csv', (text) => text.replace(/given,,\d+/, 'given,,21'), '"21" is outside 0 to 20'],
  ['run.json', () => '{', 'run.json is damaged'],
])('a damaged %s is refused', async (file, edit, message) => {
  await expect(analyseExport(await writeExport({ [file]: edit }))).rejects.toThrow(message);
});
