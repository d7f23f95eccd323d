import type { ExportOptions } from '../../export/export-run.ts';
import { GROUPS, repeatable, runCommand } from '../options/options.ts';
import { withProgress } from '../progress.ts';
import type { RunOptions } from '../with-run.ts';

type Options = RunOptions & Omit<ExportOptions, 'actor' | 'merge'> & { merge?: string[] };

export const command = runCommand('export', GROUPS.analyse)
  .description("write a run's data, results and report to a folder")
  .requiredOption('--out <dir>', 'the folder to write. An earlier export in it is replaced')
  .option('--pool', "join all the study's runs of each wave")
  .option('--merge <file>', "join a Qualtrics export or Prolific's demographics; can be repeated", repeatable)
  .option('--judged <dir>', 'join the scores that suasion judge --out wrote; can be repeated', repeatable)
  .option('--with-reasoning', "add the personas' hidden reasoning")
  .option('--with-ids', "add a key from pseudonyms to the recruiter's ids (logged)")
  .option('--unmasked', 'keep e-mail addresses and phone numbers (logged)')
  .option('--unblind', 'export a run that is still recruiting (logged, and stated in the report)')
  .action(async (study: string, { merge: paths = [], ...options }: Options) => {
    const { withRun } = await import('../with-run.ts');
    const { exportRun } = await import('../../export/export-run.ts');
    const { exportSummary } = await import('../../export/summary.ts');
    const { resultsText } = await import('../../report/terminal.ts');
    const { TERMINAL } = await import('../../runs/audit.ts');
    const { MAX_TABLE_MEGABYTES, readTableText } = await import('../../tables/read.ts');
    const merge = await Promise.all(
      paths.map(async (name) => ({ name, text: await readTableText(name, MAX_TABLE_MEGABYTES) })),
    );
    let done = 0;
    const onProgress = (share: number): number => (done = share);
    const exported = await withRun(study, options, (run, database) =>
      withProgress(
        () => `Exporting ${run.study.id}: ${Math.floor(100 * done)}% of people`,
        () => exportRun(database, run, { ...options, merge, actor: TERMINAL, onProgress }),
      ),
    );
    console.log(resultsText(exported.results).trimEnd());
    console.error(`\n${exportSummary(exported, options)}`);
  });
