import { studyCommand } from '../options/options.ts';
import type { CreditOptions } from '../pay/credit.ts';

export const command = studyCommand('credit')
  .description('grant the SONA credit that is still owed, and list who could not be credited')
  .option('--granted <codes...>', 'survey codes that you have credited by hand')
  .action(async (study: string, options: CreditOptions) =>
    (await import('../pay/credit.ts')).credit(study, options),
  );
