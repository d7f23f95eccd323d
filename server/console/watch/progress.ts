import { and, count, eq, isNull, sql } from 'drizzle-orm';
import type { z } from 'zod';
import type { Progress, progressSchema, Tally } from '../../../shared/console/watch.ts';
import { placesOf } from '../../../shared/study/outline.ts';
import type { Audience } from '../../chat/audience.ts';
import type { Db } from '../../db/connect.ts';
import { enrolments } from '../../db/schema/enrolments.ts';
import { notEnrolled } from '../../db/schema/runs.ts';
import type { Run } from '../../runs/run.ts';
import { type Headcount, progressOf, type RunProgress } from '../../runs/status.ts';
import { isAmong } from '../people/list.ts';
import { funnelOf } from './funnel.ts';
import { recentModels } from './models.ts';

function tally(headcounts: Headcount[]): Tally {
  const total = { completed: 0, underWay: 0, left: 0 };
  for (const { ending, people } of headcounts)
    total[ending === 'completed' ? ending : ending ? 'left' : 'underWay'] += people;
  return total;
}

function earlyEndings(headcounts: Headcount[]): Record<string, number> {
  const endings: Record<string, number> = {};
  for (const { ending, people } of headcounts)
    if (ending && ending !== 'completed') endings[ending] = (endings[ending] ?? 0) + people;
  return endings;
}

function limitReached(progress: RunProgress): Progress['stopped'] {
  if (progress.status === 'closed' || progress.taken === progress.places) return null;
  if (progress.overBudget) return 'budget';
  return progress.admitted >= progress.admissionCap ? 'replacements' : null;
}

async function countOnline(db: Db, run: Run, audience: Audience): Promise<number> {
  const online = isAmong(await audience.online());
  const { runId, ending, role } = enrolments;
  return db.$count(enrolments, and(eq(runId, run.id), isNull(ending), eq(role, 'participant'), online));
}

export async function watchProgress(
  db: Db,
  run: Run,
  audience: Audience,
): Promise<z.input<typeof progressSchema>> {
  const [progress, online, models, turned] = await Promise.all([
    progressOf(db, run),
    countOnline(db, run, audience),
    recentModels(db, run.id),
    db
      .select({ reason: notEnrolled.reason, people: count() })
      .from(notEnrolled)
      .where(eq(notEnrolled.runId, run.id))
      .groupBy(sql`1`),
  ]);
  const { headcounts, spend, places } = progress;
  const perWeight = (run.study.perArm * places) / placesOf(run.study);
  return {
    total: tally(headcounts),
    online,
    stopped: limitReached(progress),
    outages: progress.outages,
    slowed: progress.slowed,
    arms: [...run.arms.values()].map(({ id, label, weight }) => ({
      arm: id,
      label: label ?? id,
      places: run.mode === 'live' ? Math.round(perWeight * weight) : null,
      ...tally(headcounts.filter(({ arm }) => arm === id)),
    })),
    unassigned: tally(headcounts.filter(({ arm }) => arm === null)),
    funnel: await funnelOf(db, run, headcounts),
    endings: earlyEndings(headcounts),
    turnedAway: Object.fromEntries(turned.map(({ reason, people }) => [reason, people])),
    spend,
    models,
  };
}
