import { Command } from 'commander';
import { wholeNumber } from '../server/cli/options/options.ts';
import { quantile } from '../server/stats/resampling/quantiles.ts';
import type { ModelSettings } from '../shared/model.ts';
import type { StudyFile } from '../shared/study/study.ts';
import { meterServer } from './load/cpu.ts';
import { besideOption, nameOf, type Rig, type Subject, withRig } from './load/rig.ts';
import { chatStudy, SCRIPTED, withInstantModel } from './load/studies.ts';
import { gather, type Talker } from './load/talkers.ts';

interface Options {
  people?: number;
  chatTurns: number;
  seconds: number;
  provider?: boolean;
  beside?: Subject;
  json?: boolean;
}

interface Figures {
  rate: number;
  p99: number;
  cpu: string;
}

interface Crowd {
  rig: Rig;
  talkers: Talker[];
}

/** Everyone talks for this long, with one turn outstanding. Gives each turn's latency. */
async function talk({ talkers }: Crowd, ms: number): Promise<number[]> {
  const until = performance.now() + ms;
  const latencies: number[] = [];
  await Promise.all(
    talkers.map(async (talker) => {
      for (let sent = performance.now(); sent < until; sent = performance.now()) {
        await talker.turn();
        latencies.push(performance.now() - sent);
      }
    }),
  );
  return latencies;
}

/** The crowds take turns of a second, because a shared machine's speed drifts by more than they differ. */
async function timeAlternately(crowds: Crowd[], seconds: number): Promise<Figures[]> {
  for (const crowd of crowds) await talk(crowd, (seconds * 1000) / 3);
  const tallies = crowds.map((crowd) => ({
    crowd,
    cpuEach: meterServer(crowd.rig),
    ms: 0,
    latencies: [] as number[],
  }));
  for (let second = 0; second < seconds; second++) {
    for (const tally of tallies) {
      const start = performance.now();
      tally.latencies = tally.latencies.concat(await talk(tally.crowd, 1000));
      tally.ms += performance.now() - start;
    }
  }
  return tallies.map(({ cpuEach, ms, latencies }) => ({
    rate: Math.round((1000 * latencies.length) / ms),
    p99: Math.round(quantile(latencies, 0.99)),
    cpu: cpuEach(latencies.length),
  }));
}

function withCrowd<T>(
  subject: Subject,
  people: number,
  study: StudyFile,
  work: (crowd: Crowd) => Promise<T>,
): Promise<T> {
  return withRig(subject, async (rig) => {
    const talkers = await gather(subject === 'floor' ? rig.origin : await rig.launch(study), people);
    return work({ rig, talkers }).finally(() => talkers.forEach((talker) => talker.close()));
  });
}

async function compare(model: ModelSettings, options: Options): Promise<void> {
  const { beside = 'floor', json } = options;
  const study = chatStudy(options.chatTurns, model);
  for (const people of options.people ? [options.people] : json ? [200] : [200, 1000]) {
    const [floor, product] = (await withCrowd(beside, people, study, (theirs) =>
      withCrowd('product', people, study, (ours) => timeAlternately([theirs, ours], options.seconds)),
    )) as [Figures, Figures];
    const ratio = Number((product.rate / floor.rate).toFixed(3));
    const figures = { people, product: product.rate, floor: floor.rate, ratio };
    const lines = [
      `${people} people: ${ratio} times ${nameOf(beside)}`,
      ...Object.entries({ product, [nameOf(beside)]: floor }).map(
        ([name, { rate, p99, cpu }]) => `  ${name}: ${rate} turns/s, p99 ${p99} ms. CPU a turn: ${cpu}`,
      ),
    ];
    console.log(
      json
        ? JSON.stringify({ ...figures, productP99Ms: product.p99, floorP99Ms: floor.p99 })
        : lines.join('\n'),
    );
  }
}

export const command = new Command('turns')
  .description('Turns a second with one turn outstanding per person, beside the floor.')
  .option('--people <n>', 'default: 200 and then 1,000, or 200 alone with --json', wholeNumber(1, 15_000))
  .option('--chat-turns <n>', 'the length of each chat', wholeNumber(1, 1000), 500)
  .option('--seconds <n>', 'counted, after a third as long to warm up', wholeNumber(1, 120), 15)
  .option('--provider', 'call an instant OpenAI-compatible server, and not the scripted model')
  .addOption(besideOption())
  .option('--json')
  .action((options: Options) =>
    options.provider ? withInstantModel((model) => compare(model, options)) : compare(SCRIPTED, options),
  );
