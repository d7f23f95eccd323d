import { and, desc, eq, ne } from 'drizzle-orm';
import { getComparison, launchAll, listComparable, preflightAll } from '../../../shared/console/compare.ts';
import { modelPersonasOf } from '../../../shared/study/speakers.ts';
import type { Study } from '../../../shared/study/study.ts';
import { runs } from '../../db/schema/runs.ts';
import { comparisonOffThread } from '../../export/worker/off-thread.ts';
import { launchStudies, preflightStudies } from '../../launch/launch-all.ts';
import { type Overrides, withOverrides } from '../../launch/overrides.ts';
import { refuseUnlessReady } from '../../launch/preflight.ts';
import { studyLink } from '../../recruit/links.ts';
import { isBlinded } from '../../runs/blinding.ts';
import { runFrom } from '../../runs/run.ts';
import { loadShippedStudies } from '../../study/load.ts';
import { requireRun, seesRun } from '../members/visibility.ts';
import { unblinded } from '../results/blinding.ts';
import { route } from '../route.ts';

async function shippedWith(overrides: Overrides): Promise<Study[]> {
  return (await loadShippedStudies()).map((study) => withOverrides(study, overrides));
}

export const routes = [
  route(listComparable, async (_, { db, member }) => {
    const rows = await db
      .select()
      .from(runs)
      .where(and(eq(runs.wave, 1), ne(runs.mode, 'preview'), seesRun(member)))
      .orderBy(desc(runs.createdAt));
    const listed = [];
    for (const run of rows.map(runFrom)) {
      const { id, study, mode } = run;
      const models = [...new Set(modelPersonasOf(study).map(({ persona }) => persona.model))];
      listed.push({
        id,
        name: study.name ?? study.id,
        isLive: mode === 'live',
        models,
        blinded: await isBlinded(db, run),
      });
    }
    return listed;
  }),

  route(getComparison, async (input, context) => {
    const chosen = [];
    for (const id of new Set(input.runs.split(','))) {
      await requireRun(context.db, context.member, id);
      chosen.push(await unblinded(id, context));
    }
    return { body: await comparisonOffThread(context.database, chosen, context) };
  }),

  route(preflightAll, async (input, { db, origin }) =>
    preflightStudies(db, await shippedWith(input), { ...input, origin }),
  ),

  route(launchAll, async (input, { db, origin, actor }) => {
    const studies = await shippedWith(input);
    refuseUnlessReady((await preflightStudies(db, studies, { ...input, origin })).studies);
    return (await launchStudies(db, studies, actor)).map((run) => ({
      run: run.id,
      link: studyLink(origin, run),
    }));
  }),
];
