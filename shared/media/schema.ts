import { z } from 'zod';
import { UserError } from '../errors.ts';
import type { MeasureInfo } from '../steps/kind.ts';
import { EXTENSIONS, formatOf, type MediaKind } from './formats.ts';

export const MAX_MEGABYTES: Record<MediaKind, number> = { image: 10, audio: 50, video: 50, captions: 1 };
export const MAX_STUDY_MEGABYTES = 200;
export const MAX_STUDY_FILES = 1000;

export function checkSize(file: string, bytes: number): void {
  const kind = formatOf(file)?.kind;
  if (!kind) throw new UserError('invalid', `"${file}" is not one of: ${EXTENSIONS.join(', ')}.`);
  if (bytes > MAX_MEGABYTES[kind] * 1e6)
    throw new UserError(
      'too-large',
      `"${file}" is over the limit of ${MAX_MEGABYTES[kind]} MB for ${kind} files.`,
    );
}

export const mediaFileSchema = z.strictObject({
  hash: z
    .string()
    .regex(/^[\da-f]{64}$/, 'Give a SHA-256 hash.')
    .describe("The SHA-256 hash of the file's content."),
  bytes: z.int().min(1).describe("The file's size."),
});
export type MediaFile = z.infer<typeof mediaFileSchema>;

export const mediaListSchema = z
  .record(z.string().max(500), mediaFileSchema)
  .describe('The images and clips that the study shows. Suasion writes this list itself.');
export type MediaList = z.infer<typeof mediaListSchema>;

export const playToEndSchema = z
  .boolean()
  .optional()
  .describe(
    'People must play every clip in full, unless time runs out. Setting it either way adds the measure STEP.played.',
  );

export const PLAYED = 'played';

export function playedMeasures({ playToEnd }: { playToEnd?: boolean }): MeasureInfo[] {
  const wording = 'The share that was played of the least played clip on the page';
  return playToEnd === undefined ? [] : [{ name: PLAYED, type: 'number', range: [0, 1], wording }];
}

/** The share of each clip that was played, by its address, as the browser reports it. */
export const playedSchema = z.record(z.string(), z.number().min(0).max(1));
export type Played = z.infer<typeof playedSchema>;
