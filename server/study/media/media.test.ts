import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { embedsIn, withAddresses } from '../../../shared/media/embeds.ts';
import { escapeMarkdown } from '../../../shared/study/template.ts';
import { studyOf } from '../../drafts/draft-study.ts';
import { initStudy } from '../../drafts/init.ts';
import { renderPack } from '../../ethics/pack/pack.ts';
import { launchRun } from '../../launch/launch.ts';
import { studyLink } from '../../recruit/links.ts';
import { freeze } from '../../runs/freeze.ts';
import { scratchFolder } from '../../testing/command.ts';
import { useExports } from '../../testing/export/exports.ts';
import { CHAT, CONSENT, DEBRIEF, useLab } from '../../testing/lab.ts';
import { CAPTIONS, hum, PNG, square, writeFiles } from '../../testing/media.ts';
import { loadStudy, mediaOfStudy } from '../load.ts';
import { describeMedia } from './read.ts';
import { readStored, removeUnusedMedia, sizeOf, storeFile } from './store.ts';

const lab = useLab();
const { exported } = useExports(lab);

const page = (text: string, more = {}) => ({ id: 'look', kind: 'text', text, ...more });
let studies = 0;

function sourceOf(steps: object[], more = {}) {
  return stringify({
    id: `media-${++studies}`,
    arms: [{ id: 'only' }],
    steps: [CONSENT, ...steps, DEBRIEF],
    ...more,
  });
}

function save(steps: object[], files: Parameters<typeof writeFiles>[1], more = {}) {
  const folder = scratchFolder();
  writeFiles(folder, { ...files, 'study.yaml': sourceOf(steps, more) });
  return { folder, path: join(folder, 'study.yaml') };
}

async function launch(path: string) {
  const run = await launchRun(lab.db, await loadStudy(path), {
    mode: 'live',
    actor: 'test',
    readMedia: mediaOfStudy(path),
  });
  const person = await lab.join(studyLink(lab.server.origin, run));
  const addresses = JSON.stringify(person.page).match(/\/media\/[\w.]+/g) ?? [];
  return { run, person, addresses };
}

const fetchFile = (address: string, range?: string) =>
  fetch(lab.server.origin + address, { headers: range ? { range } : {} });
const bytesOf = async (response: Response) => Buffer.from(await response.arrayBuffer());

test.each([
  ['a missing file', '![A dot](gone.png)', 'There is no file "gone.png"'],
  ['a remote file', '![A dot](https://example.org/dot.png)', 'is not beside the study'],
  ['an absolute path', '![A dot](/dot.png)', 'is not beside the study'],
  ['an image without a description', '![ ](dot.png)', 'has no description'],
  ['a clip without a description or captions', '![](hum.wav)', 'add captions as hum.vtt'],
  ['a format that browsers lack', '![A dot](dot.tiff)', 'is not in a format'],
  ['a file that is not what its name says', '![A dot](text.png)', 'is not a real .png file'],
  ['an empty file', '![A hum](empty.mp3)', 'is not a real .mp3 file'],
  ['a file that is too large', '![A dot](large.png)', 'over the limit of 10 MB'],
  ['a reference in place of a file', '![A dot][dot]\n\n[dot]: dot.png', 'names no file'],
  ['a name that is not known in advance', '![A dot]({{study.title}}.png)', 'is not known until'],
])('check refuses %s', async (name, text, problem) => {
  const large = Buffer.concat([PNG, Buffer.alloc(name.includes('large') ? 10e6 : 0)]);
  const files = {
    'dot.png': PNG,
    'hum.wav': hum(1),
    'text.png': 'version 1',
    'empty.mp3': '',
    'large.png': large,
  };
  await expect(loadStudy(save([page(text)], files).path)).rejects.toThrow(
    new RegExp(`steps\\[1\\].text: .*${problem}`),
  );
});

test('check refuses a file in a scripted message, and leaves prompts and code alone', async () => {
  const withPersona = (guide: object) =>
    loadStudy(
      save(
        [page('`![x](y)` \\![x](y)'), CHAT],
        { 'dot.png': PNG },
        { arms: [{ id: 'only', persona: 'guide' }], personas: { guide } },
      ).path,
    );
  await expect(withPersona({ script: ['![A dot](dot.png)'] })).rejects.toThrow(
    'A message in a chat cannot show a file',
  );
  const study = await withPersona({ model: 'scripted:default', prompt: 'Never write ![x](y).' });
  expect(freeze(study).source).not.toContain('media:');
});

test('the files of every arm, bank item and draw are found, however their paths are spelt', async () => {
  const repeat = {
    id: 'rounds',
    kind: 'repeat',
    sample: 1,
    bank: [
      { id: 'a', extra: '![A dot](<./my dot.png> "Title")' },
      { id: 'b', extra: '![A dot](Photo%20(1).PNG)' },
    ],
    draw: { size: { big: { file: '{{item.id}}-big' }, small: { file: '{{item.id}}-small' } } },
    steps: [page('![A dot]({{arm.folder}}/{{ item.file }}.png) {{item.extra}}')],
  };
  const arms = ['x', 'y'].map((id) => ({ id, vars: { folder: id } }));
  const names = ['x', 'y']
    .flatMap((arm) => ['a-big', 'a-small', 'b-big', 'b-small'].map((file) => `${arm}/${file}.png`))
    .concat('my dot.png', 'Photo (1).PNG');
  const filesOf = (list: string[]) => Object.fromEntries(list.map((name) => [name, PNG]));
  const { path } = save([repeat], filesOf([...names, 'unused.png']), { arms });
  expect(Object.keys((await loadStudy(path)).media!).toSorted()).toEqual(names.toSorted());
  expect((await launch(path)).addresses).toHaveLength(2);
  await expect(loadStudy(save([repeat], filesOf(names.toSpliced(7, 1)), { arms }).path)).rejects.toThrow(
    'no file "y/b-small.png"',
  );
});

test('a run keeps its file after an edit, at an address without its name, and a relaunch is a new run', async () => {
  const arms = [{ id: 'scary', vars: { poster: 'scary.svg' } }];
  const { folder, path } = save(
    [page('![A square]({{arm.poster}})')],
    { 'scary.svg': square('red') },
    { arms },
  );
  const first = await launch(path);
  expect(JSON.stringify(first.person.page)).not.toContain('scary');
  writeFiles(folder, { 'scary.svg': square('blue') });
  const second = await launch(path);
  expect(second.run.hash).not.toBe(first.run.hash);
  const [old, changed] = await Promise.all([first, second].map(({ addresses }) => fetchFile(addresses[0]!)));
  expect([await old!.text(), await changed!.text()]).toEqual([square('red'), square('blue')]);
  expect(old!.headers.get('content-security-policy')).toMatch(/^sandbox;/);
  expect(await renderPack(first.run.study, readStored(lab.db))).toContain(
    Buffer.from(square('red')).toString('base64'),
  );
});

test('any range of a clip is served exactly', async () => {
  const clip = hum(150);
  const [address = ''] = (await launch(save([page('![A hum](hum.wav)')], { 'hum.wav': clip }).path))
    .addresses;
  const place = fc.oneof(
    fc.nat(clip.length - 1),
    fc.constantFrom(0, 32_767, 32_768, 1_048_576, clip.length - 1),
  );
  await fc.assert(
    fc.asyncProperty(place, place, async (one, other) => {
      const [start, end] = [Math.min(one, other), Math.max(one, other)];
      const response = await fetchFile(address, `bytes=${start}-${end}`);
      expect([response.status, response.headers.get('content-range')]).toEqual([
        206,
        `bytes ${start}-${end}/${clip.length}`,
      ]);
      expect((await bytesOf(response)).equals(clip.subarray(start, end + 1))).toBe(true);
    }),
    { seed: 1, numRuns: 25 },
  );
  expect((await bytesOf(await fetchFile(address))).equals(clip)).toBe(true);
  expect(await bytesOf(await fetchFile(address, 'bytes=-5'))).toEqual(clip.subarray(-5));
  expect((await fetchFile(address, `bytes=${clip.length}-`)).status).toBe(416);
  for (const wrong of [address.replace('.wav', '.html'), `/media/${'0'.repeat(64)}.png`])
    expect((await fetchFile(wrong)).status).toBe(404);
});

test('a page can require its clip, and the export says how much of each was played', async () => {
  const survey = {
    id: 'rate',
    kind: 'survey',
    playToEnd: false,
    items: [{ id: 'liked', type: 'likert', text: '![Another hum](short.wav)' }],
  };
  const outcomes = [{ id: 'heard', type: 'mean', from: 'rate.played' }];
  const files = { 'hum.wav': hum(2), 'hum.vtt': CAPTIONS, 'short.wav': hum(1) };
  const { run, person, addresses } = await launch(
    save([page('![](hum.wav)', { playToEnd: true }), survey], files, { outcomes }).path,
  );
  const [clip = '', captions = ''] = addresses;
  expect(await (await fetchFile(captions)).text()).toBe(CAPTIONS);
  for (const answer of [{}, { played: { [clip]: 0.99 } }])
    await expect(person.answer(answer)).rejects.toThrow('play the whole recording');
  const [second = ''] = JSON.stringify(await person.answer({ played: { [clip]: 1 } })).match(
    /\/media\/[\w.]+/,
  )!;
  await person.answer({ values: { q1: 3 }, played: { [second]: 0.4 } });

  const tables = await exported(run);
  const rows = tables.csv('responses.csv').filter(({ question }) => question === 'played');
  expect(rows.map(({ step, label, value }) => [step, label, value])).toEqual([
    ['look', 'hum.wav', '1'],
    ['rate', 'short.wav', '0.4'],
  ]);
  expect(tables.csv('observations.csv')).toMatchObject([{ outcome: 'heard', value: '0.4' }]);
});

test('nothing that a person types becomes a file when a page quotes it', () => {
  const media = { 'dot.png': { hash: 'a'.repeat(64), bytes: 1 } };
  const piece = fc.constantFrom('![x](dot.png)', '!', '[', ']', '(dot.png)', '`', '\\', '\n', ' ');
  fc.assert(
    fc.property(fc.array(piece), fc.constantFrom('', '!', '`', '\\'), (pieces, before) => {
      const text = `${before}${escapeMarkdown(pieces.join(''))}${before}`;
      expect(embedsIn(text)).toEqual([]);
      expect(withAddresses(text, media)).toBe(text);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('an escaped bracket neither opens nor closes a part of a description', () => {
  const description = String.raw`Figure [a \] b \[ c]`;
  expect(embedsIn(`![${description}](dot.png)`)).toEqual([{ description, file: 'dot.png' }]);
  expect(embedsIn(String.raw`![a [b \]](dot.png)`)).toEqual([]);
});

test('init copies the files of the study that it starts from', async () => {
  const folder = scratchFolder();
  const { path } = save([page('![A dot](media/dot.png)')], { 'media/dot.png': PNG });
  for (const name of ['mine', 'another']) await loadStudy(await initStudy(join(folder, name), path));
  expect(readFileSync(join(folder, 'media/dot.png'))).toEqual(PNG);
});

test('a draft knows uploaded files by name, and unused ones are removed after a day', async () => {
  const [kept, unused] = await Promise.all(
    ['green', 'pink'].map(async (colour) => {
      const content = Buffer.from(square(colour));
      const file = await describeMedia('poster.svg', content);
      await storeFile(lab.db, file, content);
      return file;
    }),
  );
  const draft = (text: string, file = kept) =>
    studyOf({ source: sourceOf([page(text)], { media: { 'poster.svg': file } }), banks: {} });
  await expect(draft('![A](a/poster.svg) ![B](b/poster.svg)')).rejects.toThrow('have the same name');
  await launchRun(lab.db, await draft('![A](media/poster.svg)'), { mode: 'preview', actor: 'test' });

  await removeUnusedMedia(lab.db);
  expect(await sizeOf(lab.db, unused!.hash)).toBe(unused!.bytes);
  await lab.rows("update media set stored_at = now() - interval '2 days'");
  await removeUnusedMedia(lab.db);
  expect(await sizeOf(lab.db, kept!.hash)).toBe(kept!.bytes);
  await expect(
    launchRun(lab.db, await draft('![A](poster.svg)', unused), { mode: 'live', actor: 'test' }),
  ).rejects.toThrow('this server does not have it');
});
