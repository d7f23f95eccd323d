import { GROUPS, runCommand, wholeNumber } from '../options/options.ts';
import type { RunOptions } from '../with-run.ts';

export const command = runCommand('add-places', GROUPS.run, 'the one that is not closed')
  .description("increase a run's sample size (logged)")
  .argument('<places>', 'how many, over all arms', wholeNumber(1, 1_000_000))
  .action(async (study: string, places: number, options: RunOptions) =>
    (await import('../lifecycle.ts')).enlarge(study, options, places),
  );
