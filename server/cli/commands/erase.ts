import type { EraseOptions } from '../ethics/erase.ts';
import { GROUPS, runCommand } from '../options/options.ts';

export const command = runCommand('erase', GROUPS.people)
  .description("permanently erase one person's messages and answers")
  .argument('<person>', "their pseudonym, or the recruiter's id for them")
  .option('--yes', 'ask nothing')
  .action(async (study: string, person: string, options: EraseOptions) =>
    (await import('../ethics/erase.ts')).erasePerson(study, person, options),
  );
