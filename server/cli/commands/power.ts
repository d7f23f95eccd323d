import { Command, Option } from 'commander';
import { group } from 'd3-array';
import { UserError } from '../../../shared/errors.ts';
import {
  MOST_LOOKS,
  sequentialSchema,
  type Spending,
  SPENDING_NAMES,
  spendingSchema,
} from '../../../shared/study/analysis/sequential.ts';
import type { StudyPower, StudyPowerOptions } from '../../analysis/power-study.ts';
import { formatPercent } from '../../stats/format.ts';
import type { PowerPlan } from '../../stats/power.ts';
import { numberOption, pairOption, shareOption } from '../options/number-options.ts';
import { GROUPS, STUDY_HELP, wholeNumber } from '../options/options.ts';

interface Options extends Omit<StudyPowerOptions, 'effect' | 'costPerPerson' | 'sequential'> {
  looks?: number;
  spending?: Spending;
  effect?: number;
  sd: number;
  rates?: [number, number];
  arms?: number;
  groupSize?: number;
  cost?: number;
  power: number;
  alpha: number;
  dropout: number;
  json?: boolean;
}

const rate = shareOption((share) => share >= 0 && share <= 1, 'from 0 to 1');

const LISTED_CONTRASTS = 12;

/** What to print, with --json and without. */
type Answer = { data: object; lines: (string | false | undefined)[] };

/** The contrasts, gathered under the effect that they can detect or the power that they have. */
async function contrastLines({ contrasts = [], found }: PowerPlan & Partial<StudyPower>): Promise<string[]> {
  if (contrasts.length < 2) return [];
  const { effectText, formatPower } = await import('../../stats/power.ts');
  const { contrastName } = await import('../../analysis/power-study.ts');
  const alike = group(contrasts, ({ effect, power }) =>
    found === 'effect'
      ? `Can detect ${effect ? effectText(effect) : 'no effect'}`
      : `With ${formatPower(power)} power`,
  );
  return [...alike].flatMap(([heading, members]) => [
    `\n${heading}:`,
    ...members.slice(0, LISTED_CONTRASTS).map((contrast) => `  ${contrastName(contrast)}`),
    ...(members.length > LISTED_CONTRASTS
      ? [`  and ${members.length - LISTED_CONTRASTS} more, which --json lists`]
      : []),
  ]);
}

function lookLines({
  sequential,
  boundaries = [],
  total,
  expected,
  expectedIfNoEffect,
  comparisons,
}: PowerPlan): string[] {
  if (!sequential) return [];
  const averages = Object.entries({
    'If the effect is real': expected,
    'If there is none': expectedIfNoEffect,
  });
  return [
    `\nThat is the largest sample you would need. With ${sequential.looks} looks and ${SPENDING_NAMES[sequential.spending]} spending, an effect counts as clear:`,
    ...boundaries.map(
      ({ fraction, z, p }) =>
        `  after ${Math.ceil(fraction * total - 1e-9)} people: z ${z.toFixed(3)}, p below ${Number(p.toPrecision(3))}`,
    ),
    ...averages.flatMap(([when, size]) =>
      size
        ? `${when}, expect ${size.total} people${size.cost === undefined ? '' : ` and a cost of ${size.cost.toFixed(2)}`}.`
        : [],
    ),
    ...(comparisons > 1
      ? [
          'That is for one contrast. A run stops only when all planned contrasts are clear, or all primary ones if none is planned.',
        ]
      : []),
  ];
}

function groupLine({ groups }: PowerPlan, { icc }: Options): string | undefined {
  if (!groups) return undefined;
  const assumed = icc === undefined ? ' The correlation is a guess, so give your own with --icc.' : '';
  return `Group members are not independent, so you need ${Number(groups.designEffect.toFixed(2))} times as many people (the design effect).${assumed}`;
}

async function describe(plan: PowerPlan & Partial<StudyPower>, options: Options): Promise<Answer> {
  const { powerSentence } = await import('../../stats/power.ts');
  const { outcome, asWritten, total, arms, recruit, dropout, cost, currency } = plan;
  const covers =
    options.cost === undefined
      ? " in fees and bonuses at most, before the recruiter's and the models' charges"
      : '';
  const lines = [
    `${outcome ? `${outcome}: ` : ''}${powerSentence(plan)}`,
    `That is ${total} people in ${arms} arms${dropout > 0 ? `, or ${recruit} to recruit if ${formatPercent(dropout)} drop out` : ''}.`,
    groupLine(plan, options),
    cost !== undefined && `Cost: ${currency ? `${currency} ` : ''}${cost.toFixed(2)}${covers}.`,
    asWritten && `The study's own ${asWritten.perArm} per arm give ${formatPercent(asWritten.power)} power.`,
    ...lookLines(plan),
    ...(await contrastLines(plan)),
  ];
  return { data: plan, lines };
}

async function answer(name: string | undefined, options: Options): Promise<Answer> {
  const { DEFAULT_ICC, designEffect, planPower, precisionAt } = await import('../../stats/power.ts');
  const { effect, sd, rates, cost, arms = 2, looks, spending, groupSize: size, icc = DEFAULT_ICC } = options;
  if (spending && !looks) throw new UserError('invalid', '--spending needs --looks.');
  const request = {
    ...options,
    effect: rates ? { rates } : effect ? { d: effect / sd } : undefined,
    costPerPerson: cost,
    sequential: looks === undefined ? undefined : sequentialSchema.parse({ looks, spending }),
  };
  if (name === undefined) {
    if (options.outcome) throw new UserError('invalid', '--outcome needs a study.');
    if (options.icc !== undefined && !size)
      throw new UserError('invalid', '--icc needs --group-size or a study.');
    const weights = Array<number>(arms).fill(1);
    const worth = 1 / designEffect(size ?? 1, icc);
    const ofGroups = size && { groups: { size, icc }, dfShare: 1 / (size * worth) };
    const plan = planPower({
      comparisons: arms - 1,
      ...request,
      weights,
      compared: [worth, worth],
      ...ofGroups,
    });
    return describe(plan, options);
  }
  if (options.arms) throw new UserError('invalid', 'A study has its own arms, so leave out --arms.');
  if (size) throw new UserError('invalid', 'A study has its own groups, so leave out --group-size.');
  const study = await (await import('../../study/load.ts')).loadStudy(name);
  const plan = (await import('../../analysis/power-study.ts')).powerOfStudy(study, request);
  if (plan) return describe(plan, options);

  const problem = `${study.id} compares no arms on ${options.outcome ?? 'any outcome'}`;
  if (request.effect)
    throw new UserError('invalid', `${problem}. Add an arm, or leave out the study to plan for two arms.`);
  const precision = precisionAt(options.perArm ?? Math.max(2, study.perArm));
  const margins = `a mean to within ${precision.meanMargin.toFixed(2)} standard deviations, and any rate to within ${(100 * precision.rateMargin).toFixed(1)} points`;
  return {
    data: precision,
    lines: [`${problem}.`, `${precision.perArm} people estimate ${margins} (95% intervals).`],
  };
}

export const command = new Command('power')
  .helpGroup(GROUPS.design)
  .description('find the sample size, the power, or the smallest effect that a sample can detect')
  .argument('[study]', STUDY_HELP)
  .option(
    '--effect <difference>',
    'the difference between means to detect',
    numberOption('a number other than 0', (value) => value !== 0),
  )
  .option(
    '--sd <sd>',
    "the outcome's standard deviation; at 1, --effect is Cohen's d",
    numberOption('a number above 0', (value) => value > 0),
    1,
  )
  .addOption(
    new Option('--rates <control,other>', 'the two rates to tell apart, such as 4%,12%')
      .argParser(pairOption(rate, '0.04,0.12'))
      .conflicts('effect'),
  )
  .addOption(
    new Option('--base-rate <rate>', "the control's rate, to find the smallest detectable rise")
      .argParser(rate)
      .conflicts(['effect', 'rates']),
  )
  .option('--per-arm <n>', 'people who finish in each arm', wholeNumber(2, 1e9))
  .option(
    '--power <share>',
    'the power to aim for',
    shareOption((share) => share >= 0.1 && share < 1, 'from 0.1 to below 1'),
    0.8,
  )
  .option(
    '--alpha <share>',
    'the two-sided error rate',
    shareOption((share) => share >= 1e-6 && share <= 0.2, 'from 0.000001 to 0.2'),
    0.05,
  )
  .option('--arms <n>', 'arms, the control included (default: 2)', wholeNumber(2, 500))
  .option('--group-size <n>', 'people who talk with each other', wholeNumber(2, 1000))
  .option(
    '--icc <share>',
    "how alike a group's members turn out: the intraclass correlation (default: 0.2)",
    rate,
  )
  .option(
    '--comparisons <n>',
    "contrasts that share alpha (default: arms minus 1, or the study's own)",
    wholeNumber(1, 10_000),
  )
  .option('--outcome <id>', "the study's outcome (default: its first primary one)")
  .option(
    '--dropout <share>',
    'the share expected to leave early',
    shareOption((share) => share >= 0 && share < 1, 'from 0 to below 1'),
    0,
  )
  .option(
    '--cost <amount>',
    "per person recruited (default: the study's fee and bonuses)",
    numberOption('an amount of 0 or more', (value) => value >= 0),
  )
  .option(
    '--looks <n>',
    "equally spaced analyses, the final one included (default: the study's own)",
    wholeNumber(2, MOST_LOOKS),
  )
  .addOption(
    new Option('--spending <function>', 'how the looks share alpha (default: obrien-fleming)').choices(
      spendingSchema.options,
    ),
  )
  .option('--json', 'print the plan as JSON')
  .addHelpText(
    'after',
    '\nExamples:\n  suasion power --effect 0.3\n  suasion power --rates 4%,12% --per-arm 100\n  suasion power money-talks --effect 0.4 --dropout 10%',
  )
  .action(async (name: string | undefined, options: Options) => {
    const { data, lines } = await answer(name, options);
    console.log(options.json ? JSON.stringify(data, null, 2) : lines.filter(Boolean).join('\n'));
  });
