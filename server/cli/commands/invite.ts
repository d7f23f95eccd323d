import { GROUPS, publicUrlOption, runCommand } from '../options/options.ts';
import type { InviteOptions } from '../pay/invite.ts';

export const command = runCommand('invite', GROUPS.run)
  .description('print a personal link for each person; after this, nobody can join without one')
  .argument('[ids...]', 'ids of your own, such as e-mail addresses or seat numbers')
  .option('--from <file>', 'a table with the column "id"')
  .option('--persuaders', 'links for its human persuaders')
  .addOption(publicUrlOption())
  .action(async (study: string, ids: string[], options: InviteOptions) =>
    (await import('../pay/invite.ts')).invite(study, ids, options),
  );
