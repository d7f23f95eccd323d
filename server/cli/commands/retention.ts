import { studyCommand, wholeNumber } from '../options/options.ts';
import type { RetentionCommandOptions } from '../ethics/retention.ts';

export const command = studyCommand('retention')
  .description("remove recruiters' ids from a study, for good")
  .option(
    '--older-than <days>',
    'remove only the ids of people who finished at least this many days ago',
    wholeNumber(0, 36_500),
  )
  .option(
    '--force',
    'also remove the ids of people who are still taking part, or are owed money, credit, a debrief or a later wave',
  )
  .option('--yes', 'ask nothing')
  .action(async (study: string, options: RetentionCommandOptions) =>
    (await import('../ethics/retention.ts')).retention(study, options),
  );
