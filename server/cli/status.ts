import { sum } from 'd3-array';
import { asc, eq } from 'drizzle-orm';
import { ENDINGS } from '../../shared/endings.ts';
import { textTable } from '../report/terminal.ts';
import { type Db, withDatabase } from '../db/connect.ts';
import { runs } from '../db/schema/runs.ts';
import { studyLink } from '../recruit/links.ts';
import { describeLook } from '../runs/looks.ts';
import { originFor } from '../runs/origin.ts';
import { loadRun, type Run } from '../runs/run.ts';
import { progressOf, type RunProgress, whyNotAdmitting } from '../runs/status.ts';
import { type RunOptions, withRun, withRuns } from './with-run.ts';

export interface StatusOptions extends RunOptions {
  json?: boolean;
  publicUrl?: string;
}

function describe(run: Run, progress: RunProgress & { link: string }): string {
  const { status, taken, places, spend, headcounts, link } = progress;
  const endings = [null, ...ENDINGS].filter(
    (ending) =>
      ending === null || ending === 'completed' || headcounts.some((count) => count.ending === ending),
  );
  const arms = [...run.arms.keys(), ...(headcounts.some(({ arm }) => arm === null) ? [null] : [])];
  const people = (arm: string | null, ending: string | null): number =>
    sum(headcounts, (count) => (count.arm === arm && count.ending === ending ? count.people : 0));
  const cost = spend.costUsd > 0 ? `, USD ${spend.costUsd.toFixed(2)}` : '';
  return [
    `${run.id} (wave ${run.wave}) is ${status}: ${taken} of ${places} places are taken.`,
    ...whyNotAdmitting(run, progress),
    ...progress.looks.map((look) => describeLook(run, look)),
    `Link: ${link}`,
    `Model calls: ${spend.calls} (${spend.errors} failed), ${spend.tokens} tokens${cost}.`,
    '',
    ...textTable(
      ['Arm', ...endings.map((ending) => ending ?? 'under way')],
      arms.map((arm) => ({
        cells: [arm ?? '(none yet)', ...endings.map((ending) => String(people(arm, ending)))],
      })),
    ),
  ]
    .join('\n')
    .trimEnd();
}

async function report(db: Db, run: Run, options: StatusOptions): Promise<{ data: object; text: string }> {
  const data = {
    ...(await progressOf(db, run)),
    link: studyLink(await originFor(db, options.publicUrl), run),
  };
  return { data, text: describe(run, data) };
}

const textOf = (reports: { text: string }[]): string => reports.map(({ text }) => text).join('\n\n');

export async function status(study: string | undefined, options: StatusOptions): Promise<void> {
  if (study !== undefined && options.json) {
    const { data } = await withRun(study, options, (run, { db }) => report(db, run, options));
    return console.log(JSON.stringify(data));
  }
  if (study !== undefined) {
    return withRuns(study, options, async (waves, { db }) =>
      console.log(textOf(await Promise.all(waves.map((run) => report(db, run, options))))),
    );
  }
  const reports = await withDatabase({ data: options.data, create: false }, async ({ db }) => {
    const live = await db
      .select({ id: runs.id })
      .from(runs)
      .where(eq(runs.mode, 'live'))
      .orderBy(asc(runs.createdAt));
    return Promise.all(live.map(async ({ id }) => report(db, await loadRun(db, id), options)));
  });
  const text = textOf(reports) || 'No study has been launched.';
  console.log(options.json ? JSON.stringify(reports.map(({ data }) => data)) : text);
}
