import { Command } from 'commander';
import type { TerminalLaunchOptions } from '../launch.ts';
import { dataOption, GROUPS, publicUrlOption, STUDY_HELP, wholeNumber } from '../options/options.ts';
import { withOverrideOptions } from '../options/override-options.ts';

export const command = withOverrideOptions(new Command('launch'))
  .helpGroup(GROUPS.run)
  .description('run the pre-flight checks, open a study and print its link')
  .argument('<study>', STUDY_HELP)
  .option('--wave <n>', 'the wave to open', wholeNumber(1, 20), 1)
  .option('--allow-scripted', 'launch a pilot, which may use the scripted model')
  .option('--yes', 'ask nothing')
  .addOption(publicUrlOption())
  .addOption(dataOption())
  .action(async (study: string, options: TerminalLaunchOptions) => {
    const { launchInTerminal } = await import('../launch.ts');
    await launchInTerminal(study, options);
  });
