import { Option } from 'commander';
import type { DebriefOptions } from '../ethics/debriefs.ts';
import { studyCommand } from '../options/options.ts';

export const command = studyCommand('debriefs')
  .description('list those who never saw the debrief, with the text to send each')
  .option('--out <file>', 'write the list to a CSV file')
  .addOption(new Option('--sent <file>', 'take the people in such a file off the list').conflicts('out'))
  .action(async (study: string, options: DebriefOptions) =>
    (await import('../ethics/debriefs.ts')).debriefs(study, options),
  );
