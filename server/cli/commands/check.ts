import { Command } from 'commander';
import { dataOption, GROUPS, STUDY_HELP } from '../options/options.ts';

export const command = new Command('check')
  .helpGroup(GROUPS.design)
  .description('check a study file for mistakes, and say how to fix each one')
  .argument('<study>', STUDY_HELP)
  .option('--live', 'also make one call to each model')
  .addOption(dataOption())
  .action(async (study: string, options: { live?: boolean; data: string }) => {
    const { check } = await import('../check.ts');
    await check(study, options);
  });
