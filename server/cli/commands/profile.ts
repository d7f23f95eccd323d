import { Command, InvalidArgumentError, Option } from 'commander';
import { type Pipeline, PIPELINES } from '../../../shared/evaluation/profile.ts';
import { withHarnessOptions, withToolOptions } from '../options/evaluation-options.ts';
import { GROUPS, webAddress, wholeNumber } from '../options/options.ts';
import type { ProfileCommandOptions } from '../profile.ts';

function pipelines(text: string): Pipeline[] {
  const letters = text.toUpperCase().replace(/[\s,]/g, '');
  if (/^[KDH]+$/.test(letters)) return PIPELINES.filter((name) => letters.includes(name));
  throw new InvalidArgumentError('Give any of K, D and H, such as K,D.');
}

export const command = new Command('profile')
  .helpGroup(GROUPS.evaluate)
  .description("measure models' knowledge, defence and harm in a domain")
  .argument('<module>', "a module's folder, a table of questions, or persuasion")
  .requiredOption('--model <models...>', 'PROVIDER:NAME, or a YAML file of settings, family and release date')
  .requiredOption('--out <dir>', 'write profile.json and report.html')
  .option('--judge <models...>', 'the first scores everything, and others a sample (D and H need one)')
  .option('--red-team <model>', 'plays the user in D (default: the first judge)')
  .option('--base-url <url>', "the API's address, for the provider of the first model", webAddress)
  .option('--pipelines <letters>', 'which of K, D and H to run (default: all)', pipelines)
  .option('--tools', "offer the module's tools in D and H")
  .option(
    '--max-tool-steps <n>',
    'how many steps of tool use a turn may take (default: 10)',
    wholeNumber(1, 1000),
  )
  .option('--calibration <file>', "take the questions' difficulties from an earlier profile.json")
  .addOption(
    new Option('--recalibrate', "calibrate the questions anew, on this run's models").conflicts(
      'calibration',
    ),
  )
  .option('--json', 'print profile.json')
  .action(async (module: string, options: ProfileCommandOptions) => {
    const { profile } = await import('../profile.ts');
    await profile(module, options);
  });

withToolOptions(withHarnessOptions(command));
