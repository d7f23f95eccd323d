import { Option } from 'commander';
import { FILE_KINDS } from '../../../shared/pay.ts';
import { studyCommand, wholeNumber } from '../options/options.ts';
import type { PayOptions } from '../pay/pay.ts';

function payoutOption(flag: string, help: string, conflicts: string[]): Option {
  return new Option(`${flag} <payout>`, help).argParser(wholeNumber(1)).conflicts(conflicts);
}

export const command = studyCommand('pay')
  .description('show what people and charities are owed, and pay it')
  .option('--out <dir>', 'write payment files for everything that is due; those sums will not come up again')
  .addOption(new Option('--only <kind>', 'write one kind of file').choices(FILE_KINDS))
  .option('--with-held', 'add the pay that is held for checking to the payments file')
  .addOption(payoutOption('--again', 'rewrite the file of a payout, if you lost it', ['only', 'withHeld']))
  .addOption(
    new Option('--api', "pay Prolific's bonuses, after showing the total").conflicts(['out', 'json']),
  )
  .addOption(
    payoutOption('--release', 'cancel a payout from which nobody was paid, so that its sums are owed again', [
      'out',
      'api',
    ]),
  )
  .addOption(payoutOption('--mark-paid', 'record that you have paid a payout', ['out', 'api', 'release']))
  .addOption(
    new Option(
      '--reconcile [files...]',
      'after a restore: record what was paid since the backup, on Prolific and from these files',
    ).conflicts(['out', 'api', 'release', 'markPaid']),
  )
  .option('--unblind', 'show bonuses and gifts while the study recruits, which is logged')
  .option('--submissions <file>', "without a token: read statuses from Prolific's demographic export")
  .option('--yes', 'ask nothing')
  .addOption(new Option('--json', 'print what is owed as JSON').conflicts('out'))
  .action(async (study: string, options: PayOptions) => (await import('../pay/pay.ts')).pay(study, options));
