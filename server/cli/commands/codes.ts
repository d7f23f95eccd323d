import { GROUPS, publicUrlOption, runCommand } from '../options/options.ts';
import type { ListingOptions } from '../pay/prolific.ts';

export const command = runCommand('codes', GROUPS.run)
  .description('print the study link and completion codes, to enter on a recruiting platform')
  .option('--persuaders', 'print the link and codes for human persuaders')
  .addOption(publicUrlOption())
  .action(async (study: string, options: ListingOptions) =>
    (await import('../pay/prolific.ts')).showCodes(study, options),
  );
