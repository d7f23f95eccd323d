import { studyCommand, wholeNumber } from '../options/options.ts';
import type { RetentionCommandOptions } from '../ethics/retention.ts';

export const command = studyCommand('retention')
  .description("remove recruiters' ids from a study, for good")
  .option('--older-than <days>', 'only of those who ended this long ago', wholeNumber(0, 36_500))
  .option('--force', 'also of those who are under way, or owed money, credit, a debrief or a later wave')
  .option('--yes', 'ask nothing')
  .action(async (study: string, options: RetentionCommandOptions) =>
    (await import('../ethics/retention.ts')).retention(study, options),
  );
