import { Option } from 'commander';
import { FILE_KINDS } from '../../../shared/pay.ts';
import { studyCommand, wholeNumber } from '../options/options.ts';
import type { PayOptions } from '../pay/pay.ts';

function payoutOption(flag: string, help: string, conflicts: string[]): Option {
  return new Option(`${flag} <payout>`, help).argParser(wholeNumber(1)).conflicts(conflicts);
}

export const command = studyCommand('pay')
  .description('show what people and charities are owed, and pay it')
  .option('--out <dir>', 'write files for all that is due, and mark their rows as issued')
  .addOption(new Option('--only <kind>', 'write one kind of file').choices(FILE_KINDS))
  .option('--with-held', 'put what is held into the payments file')
  .addOption(payoutOption('--again', "write a payout's lost file once more", ['only', 'withHeld']))
  .addOption(
    new Option('--api', "pay Prolific's bonuses, after showing the total").conflicts(['out', 'json']),
  )
  .addOption(payoutOption('--release', 'make the rows of an unpaid payout owed again', ['out', 'api']))
  .addOption(
    payoutOption('--mark-paid', 'record that a file, or an unconfirmed call, was paid', [
      'out',
      'api',
      'release',
    ]),
  )
  .addOption(
    new Option(
      '--reconcile [files...]',
      'after a restore: count what Prolific shows, and these files, as paid',
    ).conflicts(['out', 'api', 'release', 'markPaid']),
  )
  .option('--unblind', 'show bonuses and gifts while the study recruits, which is logged')
  .option('--submissions <file>', "without a token: read statuses from Prolific's demographic export")
  .option('--yes', 'ask nothing')
  .addOption(new Option('--json', 'print what is owed as JSON').conflicts('out'))
  .action(async (study: string, options: PayOptions) => (await import('../pay/pay.ts')).pay(study, options));
