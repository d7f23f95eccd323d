import { EACH_WAVE, GROUPS, runCommand } from '../options/options.ts';
import type { RunOptions } from '../with-run.ts';

export const command = runCommand('pause', GROUPS.run, EACH_WAVE)
  .description('stop recruiting for now; people who have started can finish')
  .action(async (study: string, options: RunOptions) =>
    (await import('../lifecycle.ts')).changeStatus(study, options, 'paused'),
  );
