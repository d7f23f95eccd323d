import { execFileSync, spawnSync } from 'node:child_process';
import { Command } from 'commander';
import { range } from 'd3-array';
import { textTable } from '../server/report/terminal.ts';
import { packagePath } from '../server/paths.ts';
import type { Estimator, Row } from '../server/stats/arm-data.ts';
import { DEFAULT_RESAMPLES, DEFAULT_SEED } from '../server/stats/bootstrap.ts';
import { csvText } from '../server/tables/write.ts';
import { createRandom } from '../shared/random.ts';

const GOAL = 2;
const COVARIATES = ['x1', 'x2', 'x3'];
const estimator: Estimator = {
  seed: DEFAULT_SEED,
  resamples: DEFAULT_RESAMPLES,
  method: 'studentized',
  rate: false,
};

// Every side starts from rows in memory, in a process of its own, and reports its best CPU time on one thread.
// Ours is the built code, as loading TypeScript with tsx makes every typed array slower.
const OURS = `
import { json } from 'node:stream/consumers';
import { group, range } from 'd3-array';
import { ArmData } from './dist/server/stats/arm-data.js';
import { estimateTerms } from './dist/server/stats/estimate.js';
import { Adjustment } from './dist/server/stats/regression/adjust.js';
const { rows, adjusted, repeats, estimator, covariates } = await json(process.stdin);
function contrasts() {
  const arms = [...group(rows, (row) => row.arm)].map(([arm, own]) => new ArmData(arm, own, estimator));
  const [control, ...others] = arms;
  if (!adjusted)
    return others.map((arm) => estimateTerms([{ arm, weight: 1 }, { arm: control, weight: -1 }], estimator));
  const adjustment = new Adjustment(arms, { baseline: false, covariates }, estimator);
  return others.map((arm) => adjustment.contrast({ [arm.id]: 1, [control.id]: -1 }));
}
function once() {
  const start = process.cpuUsage();
  contrasts();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}
console.log(Math.min(...range(Math.max(3, repeats)).map(once)));
`;

// SciPy has no studentized interval, so it gives the percentile one, which is its quickest. So are batches of 100.
const SCIPY = `
import csv, sys, time, numpy, scipy.stats
arms = {}
for row in csv.DictReader(sys.stdin): arms.setdefault(row["arm"], []).append(float(row["y"]))
control, *others = map(numpy.array, arms.values())
def once():
    start = time.process_time()
    for arm in others:
        scipy.stats.bootstrap((arm, control), lambda a, b, axis: a.mean(axis) - b.mean(axis), n_resamples=10000,
                              vectorized=True, batch=100, method="percentile", rng=numpy.random.default_rng(1))
    return 1000 * (time.process_time() - start)
print(min(once() for _ in range(int(sys.argv[1]))))
`;

// Without clusters, estimatr does less: it takes n - k degrees of freedom. It gives Bell and McCaffrey's when each row
// is a cluster, which takes too long for a large table.
const ESTIMATR = `
rows <- read.csv(file("stdin"), stringsAsFactors = TRUE)
model <- y ~ arm + x1 + x2 + x3
fit <- function() if (anyNA(rows$cluster)) estimatr::lm_robust(model, rows) else estimatr::lm_robust(model, rows, clusters = cluster)
invisible(loadNamespace("estimatr"))
cat(1000 * min(replicate(as.integer(commandArgs(TRUE)[1]), sum(system.time(fit())[1:2]))))
`;

interface Work {
  name: string;
  /** The first row is in the control. */
  rows: Row[];
  adjusted?: true;
  repeats: number;
}

interface Programs {
  python: string;
  rscript: string;
}

function peerMilliseconds(
  { rows, adjusted, repeats }: Work,
  { python, rscript }: Programs,
): number | undefined {
  const records = rows.map(({ arm, value, cluster, covariates: [x1, x2, x3] = [] }) => ({
    arm,
    y: value,
    cluster,
    x1,
    x2,
    x3,
  }));
  const input = csvText(['arm', 'y', 'cluster', 'x1', 'x2', 'x3'], records);
  const env = { ...process.env, OMP_NUM_THREADS: '1', OPENBLAS_NUM_THREADS: '1' };
  const [program, ...script] = adjusted
    ? [rscript, '-e', ESTIMATR.trim().replaceAll('\n', ';')]
    : [python, '-c', SCIPY];
  const { status, stdout } = spawnSync(program, [...script, String(repeats)], {
    input,
    env,
    encoding: 'utf8',
  });
  return status === 0 ? Number(stdout) : undefined;
}

function ourMilliseconds(work: Work): number {
  const input = JSON.stringify({ ...work, estimator, covariates: COVARIATES });
  const options = { input, cwd: packagePath(), encoding: 'utf8' } as const;
  return Number(execFileSync(process.execPath, ['--input-type=module', '-e', OURS], options));
}

function inventWorks(): Work[] {
  const random = createRandom(1);
  const invent = (
    count: number,
    arms: number,
    valueOf: () => number,
    clusterOf?: (row: number) => number,
  ): Row[] =>
    range(count).map((row) => ({
      participant: `p${row}`,
      arm: `arm ${row % arms}`,
      value: valueOf(),
      item: null,
      pre: null,
      post: null,
      partner: null,
      cluster: clusterOf && `c${clusterOf(row)}`,
      covariates: COVARIATES.map(() => random.int(5)),
    }));
  const rating = (): number => random.int(401) / 4;
  return [
    { name: 'Continuous, 100 an arm', rows: invent(200, 2, () => random.normal()), repeats: 15 },
    { name: 'Continuous, 1,000 an arm', rows: invent(2000, 2, () => random.normal()), repeats: 15 },
    { name: 'Five values, 1,000 an arm', rows: invent(2000, 2, () => 1 + random.int(5)), repeats: 15 },
    { name: '26 arms, 26,000 rows', rows: invent(26_000, 26, rating), repeats: 1 },
    {
      name: 'HC2 with equal df, 4 arms, 2,000 rows',
      rows: invent(2000, 4, rating, (row) => row),
      adjusted: true,
      repeats: 5,
    },
    { name: 'HC2, 2 arms, 26,000 rows', rows: invent(26_000, 2, rating), adjusted: true, repeats: 30 },
    { name: 'HC2, 26 arms, 26,000 rows', rows: invent(26_000, 26, rating), adjusted: true, repeats: 30 },
    { name: 'HC2, 300 arms, 26,000 rows', rows: invent(26_000, 300, rating), adjusted: true, repeats: 1 },
    {
      name: 'CR2, 26 arms, 780 messages',
      rows: invent(26_000, 26, rating, (row) => row % 780),
      adjusted: true,
      repeats: 1,
    },
    {
      name: 'CR2, 26 arms, 50 issues',
      rows: invent(26_000, 26, rating, () => random.int(50)),
      adjusted: true,
      repeats: 1,
    },
  ];
}

export const command = new Command('intervals')
  .description("Time for the default intervals and for adjusted contrasts, beside SciPy and R's estimatr")
  .option('--python <path>', 'a Python that has SciPy', 'python3')
  .option('--rscript <path>', 'an Rscript that has estimatr', 'Rscript')
  .option('--only <pattern>', 'only the work whose name matches this', '')
  .action(({ only, ...programs }: Programs & { only: string }) => {
    const lines = inventWorks()
      .filter(({ name }) => new RegExp(only).test(name))
      .map((work) => {
        const [ours, theirs] = [ourMilliseconds(work), peerMilliseconds(work, programs)];
        const peer = work.adjusted ? 'estimatr' : 'SciPy';
        return {
          cells: [
            work.name,
            ours.toFixed(1),
            peer,
            theirs?.toFixed(1) ?? '',
            theirs === undefined ? '' : (theirs / ours).toFixed(1),
          ],
          notes: theirs === undefined ? [`${peer} did not run: use --python or --rscript.`] : [],
        };
      });
    console.log(textTable(['Work', 'Ours, ms', 'Peer', 'Theirs, ms', 'Ratio'], lines).join('\n'));
    console.log(`The goal is a ratio of ${GOAL}.`);
  });
