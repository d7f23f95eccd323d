import { createReadStream } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { addAbortSignal, finished, type Readable } from 'node:stream';
import { ZipFile } from 'yazl';
import type { Database } from '../db/connect.ts';
import { log } from '../log.ts';
import type { Run } from '../runs/run.ts';
import { KEY } from './codebook.ts';
import type { ExportOptions } from './export-run.ts';
import { type Cancellable, exportOffThread } from './worker/off-thread.ts';

/** Some files of a folder as a zip. If one cannot be read, the stream fails, and so does a download of it. */
export function zipOf(folder: string, names: string[]): Readable {
  const zip = new ZipFile();
  const bytes = zip.outputStream as Readable;
  for (const name of names) {
    // The quickest level leaves the most processor time to live chats.
    zip.addReadStreamLazy(
      name,
      { compressionLevel: 1, mode: name === KEY.path ? 0o100600 : 0o100644 },
      (give) => {
        const file = createReadStream(join(folder, name), { highWaterMark: 1 << 18 }).on('error', (error) =>
          bytes.destroy(error),
        );
        // yazl would leave the file open when a download is called off.
        const stopWatching = finished(bytes, () => file.destroy());
        give(null, file.once('close', stopWatching));
      },
    );
  }
  zip.end();
  return bytes;
}

/**
 * Exports a run off the event loop, and gives it as one zip. The stream exists only once the export is whole,
 * so a refusal or a failure can still be answered as an error. Its files are removed when it closes.
 */
export async function exportZip(
  database: Database,
  run: Run,
  options: Omit<ExportOptions, 'out'> & Cancellable,
): Promise<Readable> {
  const out = await mkdtemp(join(tmpdir(), 'suasion-export-'));
  const remove = (): Promise<void> =>
    rm(out, { recursive: true, force: true }).catch((err: unknown) =>
      log.error({ err }, `${out} is left over.`),
    );
  try {
    const { files } = await exportOffThread(database, run, { ...options, out });
    options.signal?.throwIfAborted();
    const zip = zipOf(out, files).once('close', () => void remove());
    return options.signal ? addAbortSignal(options.signal, zip) : zip;
  } catch (error) {
    await remove();
    throw error;
  }
}
