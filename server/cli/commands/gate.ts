import { Command, Option } from 'commander';
import { withHarnessOptions, withToolOptions } from '../options/evaluation-options.ts';
import type { GateCommandOptions } from '../gate.ts';
import { GROUPS, wholeNumber } from '../options/options.ts';

const MEASURING = ['counts', 'items', 'screen'];

export const command = new Command('gate')
  .helpGroup(GROUPS.evaluate)
  .description('decide whether a model may ship; exit 0 is PASS, 3 is ESCALATE and 4 is BLOCK')
  .argument('<file>', 'the gate file')
  .option('--counts <file>', 'JSON: {"SUITE": {"base": [successes, trials], "candidate": […]}}')
  .option('--items <dir>', 'for each suite without counts, run the questions in DIR/SUITE.yaml')
  .addOption(
    new Option('--screen [n]', 'run only this many items of each suite')
      .preset('50')
      .argParser(wholeNumber(1)),
  )
  .option('--json', 'print the record as JSON')
  .option('--out <dir>', 'write gate.json and report.html')
  .option('--unblind', 'use a study that is still recruiting (logged)')
  .addOption(
    new Option(
      '--verify',
      'repeat the recorded verdict, or fail if the gate file has changed since',
    ).conflicts(MEASURING),
  )
  .addOption(new Option('--close <suite>', "close a suite's escalation").conflicts([...MEASURING, 'verify']))
  .option('--owner <name>', 'with --close: who is responsible for it')
  .option('--action <action>', 'with --close: what they will do, such as restrict-access')
  .option('--reason <text>', 'with --close: why')
  .action(async (file: string, options: GateCommandOptions, self: Command) => {
    const { gate } = await import('../gate.ts');
    await gate(file, options, self.getOptionValueSource('data') !== 'default');
  });

withToolOptions(withHarnessOptions(command));
