import { Command, InvalidArgumentError } from 'commander';
import { shareOption } from '../options/number-options.ts';
import { dataOption, GROUPS, STUDY_HELP, webAddress, wholeNumber } from '../options/options.ts';
import type { DryRunOptions } from '../simulate.ts';

function effect(text: string, earlier: Record<string, number> = {}): Record<string, number> {
  const [, arm, size] = /^(.+)=([+-]?\d*\.?\d+)$/.exec(text) ?? [];
  if (!arm) throw new InvalidArgumentError('Write ARM=D, such as model=0.5.');
  return { ...earlier, [arm]: Number(size) };
}

export const command = new Command('simulate')
  .helpGroup(GROUPS.design)
  .description('make a dry run with simulated participants, and export it')
  .argument('<study>', STUDY_HELP)
  .option('--participants <n>', 'how many, over all arms', wholeNumber(1, 100_000), 100)
  .option('--out <dir>', 'folder for the export', 'dry-run')
  .option('--seed <n>', 'the same seed gives the same answers', wholeNumber(0), 1)
  .option('--effect <arm=d>', 'simulate an effect of D standard deviations in this arm (repeatable)', effect)
  .option(
    '--dropout <share>',
    'the share who drop out',
    shareOption((share) => share >= 0 && share <= 1, 'from 0 to 1'),
  )
  .option('--model <provider:name>', "replace every persona's model")
  .option('--participant-model <provider:name>', "let a model write the participants' messages")
  .option('--base-url <url>', 'the address of the models named here', webAddress)
  .option('--with-reasoning', "also export the personas' reasoning")
  .option('--yes', "call the study's own models without asking")
  .addOption(dataOption())
  .action(async (study: string, options: DryRunOptions) => {
    const { dryRun } = await import('../simulate.ts');
    await dryRun(study, options);
  });
