import { Command } from 'commander';
import { dataOption, EACH_WAVE, GROUPS, publicUrlOption, runOption, STUDY_HELP } from '../options/options.ts';
import type { StatusOptions } from '../status.ts';

export const command = new Command('status')
  .helpGroup(GROUPS.run)
  .description('show how recruiting is going, without revealing outcomes')
  .argument('[study]', `${STUDY_HELP} (default: every run)`)
  .option('--json', 'print JSON: an object for one run, or without a study a list')
  .addOption(runOption(`${EACH_WAVE}, or with --json the latest`))
  .addOption(publicUrlOption())
  .addOption(dataOption())
  .action(async (study: string | undefined, options: StatusOptions) =>
    (await import('../status.ts')).status(study, options),
  );
