import { readFile, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { fileTypeFromBuffer } from 'file-type';
import { UserError } from '../../../shared/errors.ts';
import { extensionOf, formatOf } from '../../../shared/media/formats.ts';
import { checkSize, type MediaFile } from '../../../shared/media/schema.ts';
import { sha256 } from '../../secrets.ts';

/** Gives the content of a file in a study's list. */
export type MediaReader = (file: string, listed: MediaFile) => Promise<Buffer>;

const TEXT_FORMATS: Record<string, RegExp> = { svg: /<svg[\s>]/, vtt: /^\uFEFF?WEBVTT/ };

/** Browsers go by the content, so a JPEG that is named .png is shown. A renamed HEIC or an empty file is not. */
async function isShowable(file: string, content: Buffer): Promise<boolean> {
  const pattern = TEXT_FORMATS[extensionOf(file)];
  if (pattern) return pattern.test(content.toString());
  const found = (await fileTypeFromBuffer(content))?.ext ?? '';
  const kind = formatOf(`.${{ apng: 'png', m4v: 'mp4' }[found] ?? found}`)?.kind;
  return kind !== undefined && (kind === 'image') === (formatOf(file)?.kind === 'image');
}

/** Refuses a file that is too large, or is not what its name says. */
export async function describeMedia(file: string, content: Buffer): Promise<MediaFile> {
  checkSize(file, content.length);
  if (!(await isShowable(file, content)))
    throw new UserError(
      'invalid',
      `"${file}" is damaged, or is not a real .${extensionOf(file)} file. Export it again.`,
    );
  return { hash: sha256(content), bytes: content.length };
}

export async function findBeside(studyPath: string, file: string): Promise<MediaFile | undefined> {
  const path = join(dirname(studyPath), file);
  const found = await stat(path).catch(() => undefined);
  if (!found?.isFile()) return undefined;
  checkSize(file, found.size);
  return describeMedia(file, await readFile(path));
}

export function readBeside(studyPath: string): MediaReader {
  return async (file, { hash }) => {
    const content = await readFile(join(dirname(studyPath), file));
    if (sha256(content) !== hash) throw new UserError('conflict', `"${file}" has just changed. Try again.`);
    return content;
  };
}
