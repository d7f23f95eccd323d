import { and, desc, eq, ne, sql } from 'drizzle-orm';
import { type Exit, EXITS } from '../../shared/endings.ts';
import { UserError } from '../../shared/errors.ts';
import { admissionCap, placesOf, requirementOf, wavesOf } from '../../shared/study/outline.ts';
import { usesHumans } from '../../shared/study/speakers.ts';
import type { Study } from '../../shared/study/study.ts';
import type { Db, Queryable } from '../db/connect.ts';
import { lock } from '../db/locks.ts';
import { quotas, type RunMode, runs } from '../db/schema/runs.ts';
import { newCode, newSecret } from '../secrets.ts';
import { freeze } from '../runs/freeze.ts';
import { audit } from '../runs/audit.ts';
import { loadRun, type Run, type RunRow } from '../runs/run.ts';
import { checkArmsCarryOver, checkChatsCarryOver, enlargeFollowUps } from '../runs/waves.ts';
import type { MediaReader } from '../study/media/read.ts';
import { storeMedia } from '../study/media/store.ts';

const UNLIMITED = 1_000_000_000;

export interface LaunchOptions {
  mode: RunMode;
  actor: string;
  wave?: number;
  /** Only for dry runs, so that they can be repeated. */
  seed?: string;
  /** Gives those of the study's media that the database does not have yet. */
  readMedia?: MediaReader;
}

async function createQuotas(db: Queryable, runId: string, study: Study, mode: RunMode): Promise<void> {
  const wanted = [
    { role: 'participant' as const, places: placesOf(study) },
    ...(usesHumans(study) ? [{ role: 'persuader' as const, places: study.persuaders }] : []),
  ];
  await db
    .insert(quotas)
    .values(
      wanted.map(({ role, places }) =>
        mode === 'live'
          ? { runId, role, places, admissionCap: admissionCap(study, places) }
          : { runId, role, places: UNLIMITED, admissionCap: UNLIMITED },
      ),
    );
}

function codesFor(study: Study, previous: RunRow | undefined): Record<Exit, string> {
  const entries = EXITS.map((exit) => [
    exit,
    study.recruit.codes[exit] ?? previous?.codes[exit] ?? newCode(8),
  ]);
  return Object.fromEntries(entries) as Record<Exit, string>;
}

/**
 * Freezes a study as a run. Launching it unchanged gives the run that is recruiting already.
 * After an edit, a new live run takes over the link, and people under way finish the old one.
 */
export async function launchRun(
  db: Db,
  study: Study,
  { mode, actor, wave = 1, seed, readMedia }: LaunchOptions,
): Promise<Run> {
  if (!wavesOf(study).includes(wave))
    throw new UserError('invalid', `${study.id} has no steps for wave ${wave}.`);
  if (mode !== 'simulated') await storeMedia(db, study, readMedia);
  const { source, hash } = freeze(study);
  const id = await db.transaction(async (tx) => {
    await lock(tx, `launch ${study.id}`);
    const earlier = await tx
      .select()
      .from(runs)
      .where(and(eq(runs.study, study.id), eq(runs.mode, mode)))
      .orderBy(desc(runs.createdAt));
    const sameWave = earlier.filter((run) => run.wave === wave);
    const same = sameWave.find((run) => run.hash === hash && run.status !== 'closed');
    if (same) return same.id;
    const { needs } = requirementOf(study, wave);
    if (mode === 'live' && wave > 1 && !earlier.some((run) => run.wave === needs)) {
      throw new UserError('conflict', `Wave ${needs} of ${study.id} has not been launched yet.`);
    }
    if (mode === 'live') await checkArmsCarryOver(tx, study, wave);
    if (mode === 'live') await checkChatsCarryOver(tx, study, wave);

    const previous = mode === 'live' ? sameWave[0] : undefined;
    if (previous) {
      await tx
        .update(runs)
        .set({ status: 'closed', closedAt: sql`now()` })
        .where(and(eq(runs.id, previous.id), ne(runs.status, 'closed')));
    }
    const runId = `${study.id}.${mode === 'live' ? '' : `${mode}.`}${earlier.length + 1}`;
    await tx.insert(runs).values({
      id: runId,
      study: study.id,
      wave,
      mode,
      source,
      hash,
      seed: seed ?? newSecret(),
      link: previous?.link ?? newSecret(),
      persuaderLink: previous?.persuaderLink ?? newSecret(),
      codes: codesFor(study, previous),
      createdAt: sql`clock_timestamp()`,
    });
    await createQuotas(tx, runId, study, mode);
    if (mode !== 'live') return runId;
    await enlargeFollowUps(tx, study.id);
    await audit(tx, { actor, action: 'launch', runId, details: { hash, wave } });
    return runId;
  });
  return loadRun(db, id);
}
