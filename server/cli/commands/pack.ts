import { Command } from 'commander';
import type { Overrides } from '../../launch/overrides.ts';
import { GROUPS, STUDY_HELP } from '../options/options.ts';
import { withOverrideOptions } from '../options/override-options.ts';

export const command = withOverrideOptions(new Command('pack'))
  .helpGroup(GROUPS.design)
  .description('write all materials and plans to one file, for an ethics board or a preregistration')
  .argument('<study>', STUDY_HELP)
  .requiredOption('--out <file>', 'the HTML file to write')
  .action(async (study: string, options: Overrides & { out: string }) => {
    const { writePack } = await import('../../ethics/pack/write.ts');
    await writePack(study, options);
    console.log(options.out);
  });
