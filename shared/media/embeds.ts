import { mapStrings } from '../study/template.ts';
import { addressOf, captionsOf, isClip } from './formats.ts';
import type { MediaList } from './schema.ts';

/** One `![description](FILE)` in a text. Written as `![description][name]`, it has no file. */
export interface Embed {
  description: string;
  file?: string;
}

const CODE = /(?<!`)(?<ticks>`+)(?!`)[^]*?(?<!`)\k<ticks>(?!`)/;
const ESCAPE = /\\[^]/;
const DESCRIPTION = /!\[(?<description>(?:\\[^]|[^[\]\\]|\[(?:\\[^]|[^[\]\\])*\])*)\]/;
// A Markdown parser would take a name with spaces, such as "Photo (1).png", for plain text.
const TARGET = /\((?<target>(?:[^()\n]|\([^()\n]*\))*)\)/;
/** Code and escapes are matched only so that what they hold is passed over. */
const EMBED = new RegExp(
  `${CODE.source}|${ESCAPE.source}|${DESCRIPTION.source}(?:${TARGET.source}|\\[)`,
  'g',
);

/** One name for a file, however its path was spelt. */
export function plainPath(path: string): string {
  return path
    .trim()
    .replaceAll('%20', ' ')
    .replaceAll('\\', '/')
    .replace(/^(\.\/)+/, '');
}

function embedOf({ description, target }: Record<string, string | undefined>): Embed | undefined {
  if (description === undefined) return undefined;
  const path = target
    ?.trim()
    .replace(/\s"[^"]*"$/, '')
    .trim()
    .replace(/^<(.*)>$/, '$1');
  return { description, file: path && plainPath(path) };
}

export function embedsIn(text: string): Embed[] {
  if (!text.includes('![')) return [];
  return [...text.matchAll(EMBED)].flatMap(({ groups }) => embedOf(groups!) ?? []);
}

/** Puts its address in the place of each file's name, with that of a clip's captions as the title. */
export function withAddresses<T>(value: T, media: MediaList | undefined): T {
  if (!media) return value;
  const addressFor = (file: string): string | undefined =>
    Object.hasOwn(media, file) ? addressOf(file, media[file]!) : undefined;
  return mapStrings(value, (text) =>
    text.replace(EMBED, (whole, ...rest: unknown[]) => {
      const { description, file = '' } = embedOf(rest.at(-1) as Record<string, string>) ?? {};
      const address = addressFor(file);
      const captions = isClip(file) && addressFor(captionsOf(file));
      return address ? `![${description}](${address}${captions ? ` "${captions}"` : ''})` : whole;
    }),
  );
}
