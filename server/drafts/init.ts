import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { bankName } from '../../shared/drafts/names.ts';
import { UserError } from '../../shared/errors.ts';
import { refuseFaults } from '../../shared/faults.ts';
import { modelNameSchema } from '../../shared/model.ts';
import { idSchema } from '../../shared/study/primitives.ts';
import { loadStudy, mediaOfStudy, studyPath } from '../study/load.ts';
import { findBeside } from '../study/media/read.ts';
import { parseStudy } from '../study/parse.ts';
import { studyJsonSchema } from './json-schema.ts';
import { adaptStudy, STARTER } from './template.ts';

const SCHEMA_FILE = 'study.schema.json';
const SCHEMA_LINE = /^# yaml-language-server:.*\n/m;

/** Writes a study to start from, its banks and media, and the schema that editors read. Returns the study's path. */
export async function initStudy(name: string, from = STARTER, models: string[] = []): Promise<string> {
  const path = /\.ya?ml$/i.test(name) ? name : `${name}.yaml`;
  const id = basename(path).replace(/\.ya?ml$/i, '');
  for (const [value, schema] of [
    [id, idSchema] as const,
    ...models.map((model) => [model, modelNameSchema] as const),
  ]) {
    const problem = schema.safeParse(value).error?.issues[0]?.message;
    if (problem) throw new UserError('invalid', `"${value}" is not a valid name. ${problem}`);
  }

  const { source, banks } = await adaptStudy(studyPath(from), {
    id,
    name: id,
    models: [...new Set(models)],
    placeBank: (bank) => `banks/${id}-${bankName(bank)}`,
  });
  const text = `# yaml-language-server: $schema=./${SCHEMA_FILE}\n${source.replace(SCHEMA_LINE, '')}`;
  const { faults } = await parseStudy(text, path, async (file) => ({ file, text: banks[file] ?? '' }));
  if (faults.length > 0) throw refuseFaults(faults);

  const beside = (file: string): string => join(dirname(path), file);
  const files = new Map<string, string | Buffer>([
    [path, text],
    ...Object.entries(banks).map(([file, bank]) => [beside(file), bank] as const),
  ]);
  for (const [file, listed] of Object.entries((await loadStudy(from)).media ?? {})) {
    // A study that was started earlier in this folder may have brought the same file.
    if ((await findBeside(path, file))?.hash === listed.hash) continue;
    if (file.split('/').includes('..'))
      throw new UserError(
        'invalid',
        `${from} shows "${file}", which is outside its folder. Copy the study by hand.`,
      );
    files.set(beside(file), await mediaOfStudy(from)(file, listed));
  }
  const existing = [...files.keys()].find((file) => existsSync(file));
  if (existing) throw new UserError('conflict', `${existing} exists already. Choose another name.`);
  if (!existsSync(beside(SCHEMA_FILE)))
    files.set(beside(SCHEMA_FILE), JSON.stringify(studyJsonSchema(), null, 2));
  for (const [file, content] of files) {
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, content, { flag: 'wx' });
  }
  return path;
}
