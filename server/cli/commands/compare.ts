import { Command } from 'commander';
import type { CompareOptions } from '../compare/compare.ts';
import { GROUPS, repeatable } from '../options/options.ts';

export const command = new Command('compare')
  .helpGroup(GROUPS.analyse)
  .description('compare the models of several runs, and pool their effects')
  .argument('<dir...>', "exports' folders")
  .option('--out <dir>', 'folder for the report', 'comparison')
  .option(
    '--outcome <id>',
    'an outcome to compare; repeatable (default: primary and published ones)',
    repeatable,
  )
  .option('--json', 'print the comparison as JSON')
  .action(async (folders: string[], options: CompareOptions) => {
    const { compareInTerminal } = await import('../compare/compare.ts');
    await compareInTerminal(folders, options);
  });
