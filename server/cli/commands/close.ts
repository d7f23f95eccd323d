import { EACH_WAVE, GROUPS, runCommand } from '../options/options.ts';
import type { RunOptions } from '../with-run.ts';

export const command = runCommand('close', GROUPS.run, EACH_WAVE)
  .description('stop recruiting for good; people who have started can finish')
  .action(async (study: string, options: RunOptions) =>
    (await import('../lifecycle.ts')).changeStatus(study, options, 'closed'),
  );
