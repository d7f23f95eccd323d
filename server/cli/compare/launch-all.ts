import { formatTotals } from '../../../shared/drafts/totals.ts';
import { UserError } from '../../../shared/errors.ts';
import { withDatabase } from '../../db/connect.ts';
import { launchStudies, preflightStudies } from '../../launch/launch-all.ts';
import { withOverrides } from '../../launch/overrides.ts';
import { preflightText } from '../../launch/preflight-text.ts';
import { refuseUnlessReady } from '../../launch/preflight.ts';
import { studyLink } from '../../recruit/links.ts';
import { TERMINAL } from '../../runs/audit.ts';
import { originFor } from '../../runs/origin.ts';
import { loadStudy, mediaOfStudy, shippedStudies } from '../../study/load.ts';
import { confirm } from '../confirm.ts';
import type { TerminalLaunchOptions } from '../launch.ts';

export type LaunchAllOptions = Omit<TerminalLaunchOptions, 'wave'>;

export async function launchAllInTerminal(names: string[], options: LaunchAllOptions): Promise<void> {
  if (options.model === undefined)
    throw new UserError('invalid', 'Name the model with --model PROVIDER:NAME.');
  const files = names.length > 0 ? names : [...shippedStudies().values()];
  const studies = await Promise.all(files.map(async (file) => withOverrides(await loadStudy(file), options)));
  if (new Set(studies.map(({ id }) => id)).size < studies.length)
    throw new UserError('invalid', 'Two of these studies have one id, so the second would close the first.');

  await withDatabase(options, async ({ db }) => {
    const origin = await originFor(db, options.publicUrl);
    const lists = await preflightStudies(db, studies, {
      origin,
      allowScripted: options.allowScripted ?? false,
    });
    for (const list of lists.studies) console.error(`Pre-flight for ${list.id}\n${preflightText(list)}`);
    refuseUnlessReady(lists.studies);
    await confirm(
      `Together they can cost up to ${formatTotals(lists.cost)}.`,
      'Launch them all?',
      options.yes,
    );
    const runs = await launchStudies(
      db,
      studies,
      TERMINAL,
      files.map((file) => mediaOfStudy(file)),
    );
    console.error('Launched. While `suasion serve` runs, people can join at:');
    for (const run of runs) console.log(`${run.id}  ${studyLink(origin, run)}`);
  });
}
