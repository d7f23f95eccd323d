import { Command, InvalidArgumentError, Option } from 'commander';

/** The headings under which `suasion --help` lists the commands. */
export const GROUPS = {
  design: 'Design a study:',
  run: 'Run it:',
  people: 'Pay and protect participants:',
  analyse: 'Analyse:',
  evaluate: 'Evaluate models:',
  operate: 'Operate:',
} as const;

export const STUDY_HELP = 'a study file, or the id of a study';

export function dataOption(): Option {
  return new Option('--data <dir>', 'folder of the embedded database')
    .env('SUASION_DATA')
    .default('suasion-data');
}

/** Parses an option that takes a whole number. */
export function wholeNumber(min: number, max = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    const value = /^\d+$/.test(text) ? Number(text) : Number.NaN;
    if (value >= min && value <= max) return value;
    const range = max === Number.MAX_SAFE_INTEGER ? `of ${min} or more` : `from ${min} to ${max}`;
    throw new InvalidArgumentError(`Give a whole number ${range}.`);
  };
}

/** Parses an option that may be given several times. */
export function repeatable(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function webAddress(text: string): string {
  if (/^https?:\/\//.test(text) && URL.canParse(text)) return text;
  throw new InvalidArgumentError('Give a full address, such as https://study.example.org.');
}

export function publicUrlOption(): Option {
  return new Option('--public-url <url>', 'the address at which people reach the server')
    .env('PUBLIC_URL')
    .argParser(webAddress);
}

export const EACH_WAVE = 'each wave that is not closed';

export function runOption(byDefault = "the study's latest"): Option {
  return new Option('--run <id>', `a run's id (default: ${byDefault})`);
}

/** A command that acts on a launched study. */
export function runCommand(name: string, group: string, runByDefault?: string): Command {
  return new Command(name)
    .helpGroup(group)
    .argument('<study>', STUDY_HELP)
    .addOption(runOption(runByDefault))
    .addOption(dataOption());
}

/** A command that covers all the live runs of a study, and so takes no --run. */
export function studyCommand(name: string): Command {
  return new Command(name).helpGroup(GROUPS.people).argument('<study>', STUDY_HELP).addOption(dataOption());
}
