import { stat, writeFile } from 'node:fs/promises';
import { Command, InvalidArgumentError, Option } from 'commander';
import { UserError } from '../../../shared/errors.ts';
import type { Results } from '../../../shared/results.ts';
import type { TableRequest } from '../../analysis/table/request.ts';
import { numberOption, pairOption } from '../options/number-options.ts';
import { GROUPS, repeatable, wholeNumber } from '../options/options.ts';

const FOR_EXPORTS = ['method', 'resamples', 'seed', 'contrast', 'subgroup'];

type Options = Partial<TableRequest> & { json?: boolean; report?: string; sheet?: string };

/** Any other name could be that of the data, which the report would replace. */
function htmlFile(text: string): string {
  if (/\.html?$/i.test(text)) return text;
  throw new InvalidArgumentError('Give a name that ends in .html.');
}

function condition(text: string, earlier: [string, string][] = []): [string, string][] {
  const [, column, value] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  if (column && value) return [...earlier, [column.trim(), value.trim()]];
  throw new InvalidArgumentError('Write it as COLUMN=VALUE.');
}

function range(text: string): [number, number] {
  const ends = pairOption(numberOption('two numbers, such as 0,100'), '0,100')(text);
  return [Math.min(...ends), Math.max(...ends)];
}

async function analyseFolder(path: string, request: Partial<TableRequest>): Promise<Results> {
  const stray = command.options.find(
    (option) => option.attributeName() in request && !FOR_EXPORTS.includes(option.attributeName()),
  );
  if (stray)
    throw new UserError(
      'invalid',
      `${stray.long} is for a table. An export is analysed as its study.yaml says.`,
    );
  const { analyseExport } = await import('../../analysis/read-export.ts');
  return analyseExport(path, request);
}

async function analyseFile(path: string, { sheet, outcome, ...options }: Options): Promise<Results> {
  const [{ readTable }, { analyseTable }, { columnsNamedIn }] = await Promise.all([
    import('../../tables/read.ts'),
    import('../../analysis/table.ts'),
    import('../../analysis/table/request.ts'),
  ]);
  if (outcome === undefined) {
    const { columns } = await readTable(path, { sheet });
    throw new UserError(
      'invalid',
      `Name the columns with --arm and --outcome. ${path} has: ${columns.join(', ')}.`,
    );
  }
  const request = { ...options, outcome };
  return analyseTable(await readTable(path, { required: columnsNamedIn(request), sheet }), request);
}

export const command: Command = new Command('analyze')
  .alias('analyse')
  .helpGroup(GROUPS.analyse)
  .description('estimate effects with 95% intervals, from an export or any table')
  .argument('<path>', "an export's folder, or a CSV or .xlsx file")
  .addOption(
    new Option('--method <method>', 'the bootstrap (default: studentized, and Wilson for rates)').choices([
      'percentile',
      'bca',
      'studentized',
    ]),
  )
  .option('--resamples <n>', 'how many resamples (default: 10000)', wholeNumber(100, 1_000_000))
  .option('--seed <n>', 'the random seed of the bootstrap (default: 1)', wholeNumber(0))
  .option('--contrast <arms>', 'add a contrast, such as "a+b vs control"; repeatable', repeatable)
  .option('--subgroup <column>', 'also give results for each value of this column')
  .option('--json', 'print the results as JSON')
  .option('--report <file>', 'also write the report, as one HTML file', htmlFile)
  .optionsGroup('For a CSV or .xlsx file:')
  .option(
    '--arm <column>',
    'the column that names the arm; without it, --outcome is compared with --baseline',
  )
  .option('--outcome <column>', 'the column of numbers to average; 0 and 1 make a rate')
  .option('--control <value>', 'the arm that the others are compared with (default: every pair)')
  .option('--all-pairs', 'also compare the other arms with each other')
  .option('--person <column>', "the participant's id, if people have several rows")
  .option('--no-person', 'count every row as a different person, even if ids repeat')
  .option('--partner <column>', 'the persuader whom they met, if persuaders met several people')
  .option('--baseline <column>', 'a pretest: differences then come from outcome ~ arm + baseline')
  .option('--covariate <column>', 'adjust the differences for this column; repeatable', repeatable)
  .addOption(
    new Option(
      '--cluster <column>',
      'what people shared, such as a message: errors are clustered by it',
    ).conflicts('partner'),
  )
  .option('--moderator <column>', 'also estimate how the differences change with this column of numbers')
  .option(
    '--missing <value>',
    'a code for a missing value, such as -99 or age=0; repeatable',
    (code: string, earlier?: string[] | false) => [...(earlier || []), code],
  )
  .option('--no-missing', 'accept values and arms that look like missing-value codes or totals')
  .option(
    '--labels <list>',
    "the outcome's labels from lowest to highest, separated by commas or by |",
    (list: string) => list.split(list.includes('|') ? '|' : ','),
  )
  .option('--sheet <name>', 'which sheet of a workbook')
  .option('--where <column=value>', 'keep only these rows; repeatable', condition)
  .option('--range <min,max>', "the ends of the outcome's scale", range)
  .addOption(
    new Option('--decimal <mark>', 'the decimal mark, if the file leaves it in doubt').choices(['.', ',']),
  )
  .action(async (path: string, { json, report, ...request }: Options) => {
    const found = await stat(path).catch(() => undefined);
    if (!found) throw new UserError('not-found', `There is no file or folder ${path}.`);
    const results = await (found.isDirectory() ? analyseFolder : analyseFile)(path, request);
    if (report) await writeFile(report, (await import('../../report/report.ts')).renderReport(results));
    const print = json
      ? (await import('../../report/results-files.ts')).resultsJson
      : (await import('../../report/terminal.ts')).resultsText;
    process.stdout.write(print(results));
  });
