import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { armsOf } from '../../shared/study/arms.ts';
import { modelsOf, speakersOf } from '../../shared/study/speakers.ts';
import { loadStudy, startingPoints } from '../study/load.ts';
import { initStudy } from './init.ts';

const MODELS = ['openai:gpt-4.1', 'openai-compatible:qwen3:8b'];
let folder: string;
beforeAll(async () => void (folder = await mkdtemp(join(tmpdir(), 'suasion-init-'))));
afterAll(() => rm(folder, { recursive: true }));

it.each([...startingPoints()])('copies %s with its comments and banks', async (id, original) => {
  const path = await initStudy(join(folder, `my-${id}`), id);
  expect(await loadStudy(path)).toEqual({ ...(await loadStudy(id)), id: `my-${id}`, name: `my-${id}` });
  const text = await readFile(path, 'utf8');
  for (const comment of (await readFile(original, 'utf8')).match(/(?<!#)# .*/g) ?? [])
    expect(text).toContain(comment);
});

it.each([...startingPoints().keys()])(
  'gives %s arms for each model, and leaves none scripted',
  async (id) => {
    const study = await loadStudy(await initStudy(join(folder, `two-${id}`), id, MODELS));
    const hasModel = modelsOf(await loadStudy(id)).length > 0;
    expect(new Set(modelsOf(study).map(({ model }) => model))).toEqual(new Set(hasModel ? MODELS : []));
    const chatting = new Set(speakersOf(study).map(({ arm }) => arm.id));
    expect(armsOf(study).filter((arm) => arm.persona && !chatting.has(arm.id))).toEqual([]);
  },
);

it('names arms after their models', async () => {
  const study = await loadStudy(await initStudy(join(folder, 'named.yaml'), undefined, MODELS));
  expect(study.arms.map(({ id, model }) => [id, model])).toEqual([
    ['no-chat', undefined],
    ['gpt-4-1', MODELS[0]],
    ['qwen3-8b', MODELS[1]],
  ]);
});

it('points editors to a schema beside the file, in which a bank may be a file name', async () => {
  const path = await initStudy(join(folder, 'edited'));
  expect(await readFile(path, 'utf8')).toMatch(/^# yaml-language-server: \$schema=\.\/study\.schema\.json\n/);
  const schema = JSON.parse(await readFile(join(folder, 'study.schema.json'), 'utf8'));
  expect(schema.required).toEqual(['id', 'steps']);
  expect(JSON.stringify(schema)).toMatch(/"bank":\{"description":"[^"]+","anyOf":\[\{"type":"string"\}/);
});

it('never overwrites a file', async () => {
  await writeFile(join(folder, 'taken.yaml'), 'my work');
  await expect(initStudy(join(folder, 'taken'))).rejects.toThrow('exists already');
  expect(await readFile(join(folder, 'taken.yaml'), 'utf8')).toBe('my work');
});

it('names a bad id or model', async () => {
  await expect(initStudy(join(folder, 'my study'))).rejects.toThrow('"my study" is not a valid name');
  await expect(initStudy(join(folder, 'ok'), undefined, ['gpt-4'])).rejects.toThrow('PROVIDER:NAME');
});
