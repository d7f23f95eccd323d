import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { mkdir, mkdtemp, open, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { UserError } from '../../../shared/errors.ts';
import { beforeInterrupt } from '../../db/interrupt.ts';
import { MANIFEST, manifestSchema } from './data-package.ts';
import { isFileName } from './file-names.ts';
import { spellHash } from '../file-writer.ts';

const STAGING = '.unfinished-export-';
/** It exists only while files are being swapped, and then marks those with an export's names as ours. */
const SWAPPING = 'EXPORT-UNFINISHED.txt';

async function hashOf(path: string): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(path, { highWaterMark: 1 << 20 }), hash);
  return spellHash(hash);
}

/** Waits until a file would outlast a power cut. */
async function settle(path: string): Promise<void> {
  const file = await open(path, 'r+');
  await file.datasync().finally(() => file.close());
}

async function recordedHashes(out: string): Promise<Map<string, string> | undefined> {
  try {
    const { resources, suasion } = manifestSchema.parse(
      JSON.parse(await readFile(join(out, MANIFEST), 'utf8')),
    );
    return new Map([...resources, ...suasion.keptApart].map(({ path, hash }) => [path, hash]));
  } catch {
    return undefined; // Then no export of ours is there.
  }
}

/** The files of an earlier export. Refuses if a file in the way is anything else, or has been edited. */
async function earlierFiles(out: string): Promise<string[]> {
  const inTheWay = (await readdir(out)).filter(isFileName);
  if (existsSync(join(out, SWAPPING))) return inTheWay;
  const hashes = await recordedHashes(out);
  for (const name of inTheWay.filter((other) => !(hashes && other === MANIFEST))) {
    const path = join(out, name);
    if (hashes?.has(name) && hashes.get(name) === (await hashOf(path))) continue;
    const cause = hashes?.has(name) ? 'has been changed since it was exported' : 'is not from an export';
    throw new UserError(
      'conflict',
      `${path} ${cause}, and would be lost. Move it, or choose another folder.`,
    );
  }
  return inTheWay;
}

/** An export is finished when it has its manifest, and can be analysed when it has its participants. */
const rank = (name: string): number => ['participants.csv', MANIFEST].indexOf(name);

async function swap(staging: string, out: string, earlier: string[]): Promise<void> {
  const fresh = (await readdir(staging)).sort((a, b) => rank(a) - rank(b));
  await Promise.all(fresh.map((name) => settle(join(staging, name))));
  await writeFile(join(out, SWAPPING), 'The export in this folder did not finish. Export it again.\n');
  for (const name of earlier.toSorted((a, b) => rank(b) - rank(a)))
    await rm(join(out, name), { force: true });
  for (const name of fresh) await rename(join(staging, name), join(out, name));
  await rm(join(out, SWAPPING));
}

/** Refuses a folder in which an export would destroy someone's work. */
export async function checkFolder(out: string): Promise<void> {
  if (existsSync(out) && !(await stat(out)).isDirectory())
    throw new UserError('invalid', `${out} is a file. Name a folder for the export.`);
  if (existsSync(out)) await earlierFiles(out);
}

/** Has `write` fill a hidden folder. Only when it succeeds do its files replace an earlier export in `out`. */
export async function replaceExport<T>(out: string, write: (staging: string) => Promise<T>): Promise<T> {
  await mkdir(out, { recursive: true });
  const remove = (folder: string): Promise<void> =>
    rm(folder, { recursive: true, force: true, maxRetries: 3 });
  // What a killed export left behind may hold reasoning or ids.
  for (const name of await readdir(out)) if (name.startsWith(STAGING)) await remove(join(out, name));
  const staging = await mkdtemp(join(out, STAGING));
  const cancel = beforeInterrupt(() => remove(staging));
  try {
    const result = await write(staging);
    await swap(staging, out, await earlierFiles(out));
    return result;
  } finally {
    await remove(staging).finally(cancel);
  }
}
