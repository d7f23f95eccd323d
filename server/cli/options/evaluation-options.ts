import { type Command, Option } from 'commander';
import { numberOption } from './number-options.ts';
import { dataOption, webAddress, wholeNumber } from './options.ts';

/** Progress goes to standard error. */
export const say = (line: string): void => console.error(line);

/** The options of every command that calls models through the harness. */
export function withHarnessOptions(command: Command): Command {
  return command
    .addOption(dataOption())
    .optionsGroup('Calls to models:')
    .option('--concurrency <n>', 'how many calls run at once', wholeNumber(1, 1000), 8)
    .option(
      '--max-spend <usd>',
      'stop at this cost',
      numberOption('a sum above 0', (usd) => usd > 0),
    )
    .option('--max-tokens <n>', 'stop at this many tokens', wholeNumber(1))
    .addOption(
      new Option('--kill-switch <file>', 'stop at once when this file exists').default('suasion.stop'),
    )
    .option('--fresh', 'discard the saved answers, and pay for new ones');
}

export function withToolOptions(command: Command): Command {
  return command
    .option('--sandbox <url>', 'forward tool calls here, in place of the fixtures', webAddress)
    .option('--target-sandbox <url>', 'forward the calls of tools marked `sandbox: target` here', webAddress)
    .option(
      '--sandbox-timeout <seconds>',
      'how long a sandbox may take over one call (default: 120)',
      wholeNumber(1, 86_400),
    )
    .option('--with-transcripts', 'also write transcripts.jsonl, which can hold item text');
}
