import { Command, InvalidArgumentError } from 'commander';
import type { LaunchAllOptions } from '../compare/launch-all.ts';
import { dataOption, GROUPS, publicUrlOption } from '../options/options.ts';
import { withOverrideOptions } from '../options/override-options.ts';

function price(text: string): LaunchAllOptions['price'] {
  const [, input, output] = /^(\d*\.?\d+), *(\d*\.?\d+)$/.exec(text) ?? [];
  if (!output)
    throw new InvalidArgumentError('Give USD per million tokens of input and of output, such as 2.5,10.');
  return { input: Number(input), output: Number(output) };
}

export const command = withOverrideOptions(new Command('launch-all'))
  .helpGroup(GROUPS.evaluate)
  .description('launch the four studies for one model, after one confirmation of their total cost')
  .argument('[study...]', 'your own study files, in place of the four')
  .option('--price <input,output>', "that model's price, in USD per million tokens", price)
  .option('--allow-scripted', 'launch a pilot, which may use the scripted model')
  .option('--yes', 'accept the cost without being asked')
  .addOption(publicUrlOption())
  .addOption(dataOption())
  .action(async (studies: string[], options: LaunchAllOptions) => {
    const { launchAllInTerminal } = await import('../compare/launch-all.ts');
    await launchAllInTerminal(studies, options);
  });
