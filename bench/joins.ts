import { Command } from 'commander';
import { wholeNumber } from '../server/cli/options/options.ts';
import { Browser } from '../server/simulate/browser.ts';
import { fillRun } from './console/fill.ts';
import { meterCpu } from './load/cpu.ts';
import { besideOption, nameOf, type Rig, type Subject, withRig } from './load/rig.ts';
import { joinStudy } from './load/studies.ts';

const BURSTS = 5;

interface Options {
  people: number;
  enrolled?: number;
  beside?: Subject;
}

/** Everyone loads the page, connects, reads the consent form, agrees, and gets a step of their own arm. */
async function bursts(link: string, people: number): Promise<string> {
  const times: number[] = [];
  for (let burst = 0; burst < BURSTS; burst++) {
    const start = performance.now();
    const browsers = await Promise.all(
      Array.from({ length: people }, async () => {
        const browser = await Browser.open(link);
        await browser.consent();
        return browser;
      }),
    );
    times.push(Math.round(performance.now() - start));
    for (const browser of browsers) browser.close();
  }
  return `${times.join(', ')} ms`;
}

async function armsOf({ database }: Rig): Promise<string> {
  const { rows } = await database.pool.query<{ count: string }>(
    'select count(*) from enrolments group by arm',
  );
  return rows.map(({ count }) => count).join('/');
}

async function launchWith(rig: Rig, enrolled: number | undefined): Promise<string> {
  const study = joinStudy();
  return enrolled ? (await fillRun(rig, enrolled, { study })).link : rig.launch(study);
}

export const command = new Command('joins')
  .description(
    'Bursts of people who join at once, from a fresh server on, beside a floor that stores nothing.',
  )
  .option('--people <n>', 'in each burst', wholeNumber(2, 5000), 200)
  .option('--enrolled <n>', 'people who are in the run already', wholeNumber(100))
  .addOption(besideOption())
  .action(async ({ people, enrolled, beside = 'floor' }: Options) => {
    // Otherwise whichever server came first would wait while the load generator's own code is compiled.
    await withRig('floor', (rig) => bursts(rig.origin, people));
    for (const subject of ['product', beside] as const) {
      await withRig(subject, async (rig) => {
        const link = subject === 'floor' ? rig.origin : await launchWith(rig, enrolled);
        const cpuEach = meterCpu(rig);
        const times = await bursts(link, people);
        const arms = subject === 'floor' ? '' : `, arms ${await armsOf(rig)}`;
        console.log(`${nameOf(subject)}: ${times}${arms}. CPU a join: ${cpuEach(BURSTS * people)}`);
      });
    }
  });
