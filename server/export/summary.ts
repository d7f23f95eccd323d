import { join } from 'node:path';
import { formatCount, formatPeople } from '../../shared/format.ts';
import { runIdsOf } from '../../shared/results.ts';
import { KEY } from './codebook.ts';
import type { MergeReport } from './merge/merge.ts';
import type { Exported, ExportOptions } from './export-run.ts';

function mergeSummary({ file, matched, unmatched, leftOut }: MergeReport): string {
  const count = (key: 'participant' | 'row'): number =>
    new Set(unmatched.flatMap((entry) => entry[key] ?? [])).size;
  const lost = `${formatPeople(count('participant'))} and ${formatCount(count('row'), 'row')}`;
  return [
    `${file}: ${formatPeople(matched)} matched.`,
    unmatched.length > 0 && `Not matched: ${lost}, listed in unmatched.csv.`,
    leftOut.length > 0 && `Left out, as they may identify people or share a heading: ${leftOut.join(', ')}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** What someone at a terminal should know about the export that they just made. */
export function exportSummary(
  { results, files, masked, leftOut, merge }: Exported,
  { out, unmasked, withIds }: Omit<ExportOptions, 'actor'>,
): string {
  return [
    `Wrote ${files.length} files about ${runIdsOf(results).join(', ')} to ${out}. Open ${join(out, 'report.html')}.`,
    unmasked
      ? 'E-mail addresses and phone numbers are not masked.'
      : `Masked ${formatCount(masked, 'contact detail')}.`,
    ...merge.reports.map(mergeSummary),
    merge.absent.length > 0 &&
      `No file gave the columns ${merge.absent.join(', ')}, so they are missing. Add it with --merge.`,
    withIds && `${join(out, KEY.path)} identifies people. Move it away before you share the folder.`,
    leftOut.length > 0 &&
      `Not in this export: ${leftOut.join(', ')}. Choose one with --run, or join them with --pool.`,
  ]
    .filter(Boolean)
    .join('\n');
}
