import { eq } from 'drizzle-orm';
import { UserError } from '../../shared/errors.ts';
import { type Arm, armsOf } from '../../shared/study/arms.ts';
import {
  assignmentPosition,
  itineraryOf,
  quotaPosition,
  type StepInstance,
  type Track,
} from '../../shared/study/itinerary.ts';
import { type CatalogueEntry, measuresOf } from '../../shared/study/measures.ts';
import { outlineOf, type PlacedStep } from '../../shared/study/outline.ts';
import { conditionsOn, measuresIn, referencesOf, sourcesOf } from '../../shared/study/references.ts';
import {
  minReplyMs,
  personasInUse,
  recipientsOf,
  usesHumans,
  usesLobby,
} from '../../shared/study/speakers.ts';
import type { Quota, Study } from '../../shared/study/study.ts';
import type { Db } from '../db/connect.ts';
import { runs } from '../db/schema/runs.ts';
import { thaw } from './freeze.ts';

export type RunRow = typeof runs.$inferSelect;

/** All about a run that never changes. Its status and places are always read from the database. */
export interface Run extends Omit<RunRow, 'study' | 'status' | 'unblindedAt' | 'closedAt'> {
  study: Study;
  arms: Map<string, Arm>;
  /** The position at which a participant who has no arm yet is given one. */
  assignAt: number;
  minReplyMs: number;
  recipients: string[];
  hasHumans: boolean;
  /** Someone may wait for other people, or for the end of a round. */
  hasLobby: boolean;
  /** The steps of every wave, by id. */
  steps: Map<string, PlacedStep>;
  /** For each step, the steps whose answers it refers to. Most refer to none, and are shown without a query. */
  references: Map<string, string[]>;
  /** The sources of the answers that decide which steps people are shown, and whether they have a place. */
  branchSources: string[];
  /** With the position at which each is checked. */
  quotas: (Quota & { position: number })[];
  measures: Map<string, CatalogueEntry>;
  itinerary(track: Omit<Track, 'wave'>): StepInstance[];
}

export function runFrom({
  status: _status,
  unblindedAt: _unblinded,
  closedAt: _closed,
  ...row
}: RunRow): Run {
  const study = thaw(row.source);
  const outline = outlineOf(study);
  const steps = new Map(outline.map((placed) => [placed.step.id, placed]));
  const quotas = row.wave === 1 ? (study.quotas ?? []) : [];
  const conditions = [...outline.flatMap(conditionsOn), ...quotas.map(({ where }) => where)];
  const itineraries = new Map<string, StepInstance[]>();
  return {
    ...row,
    study,
    arms: new Map(armsOf(study).map((arm) => [arm.id, arm])),
    assignAt: row.wave === 1 ? assignmentPosition(study) : 1,
    minReplyMs: row.mode === 'simulated' ? 0 : minReplyMs(study),
    recipients: personasInUse(study).some(({ placed }) => placed.wave === row.wave)
      ? recipientsOf(study)
      : [],
    hasHumans: usesHumans(study),
    hasLobby: usesLobby(study),
    steps,
    branchSources: sourcesOf(steps, measuresIn(conditions)),
    quotas: quotas.map((quota) => ({ ...quota, position: quotaPosition(study, quota) })),
    measures: measuresOf(study),
    references: referencesOf(study),
    itinerary({ role, arm }) {
      const key = `${role} ${arm}`;
      const itinerary = itineraries.get(key) ?? itineraryOf(study, { wave: row.wave, role, arm });
      itineraries.set(key, itinerary);
      return itinerary;
    },
  };
}

// Runs are frozen, so no other server can make this cache wrong.
const caches = new WeakMap<Db, Map<string, Promise<Run>>>();

async function readRun(db: Db, id: string): Promise<Run> {
  const [row] = await db.select().from(runs).where(eq(runs.id, id));
  if (!row) throw new UserError('not-found', `There is no run "${id}".`);
  return runFrom(row);
}

export function loadRun(db: Db, id: string): Promise<Run> {
  const cache = caches.get(db) ?? new Map<string, Promise<Run>>();
  caches.set(db, cache);
  const cached = cache.get(id);
  if (cached) return cached;
  const run = readRun(db, id);
  cache.set(id, run);
  run.catch(() => cache.delete(id));
  return run;
}

/** The step instance that a stored row, such as an enrolment or a conversation, points to. */
export function instanceAt(run: Run, { step, round }: { step: string; round: number }): StepInstance {
  const placed = run.steps.get(step);
  if (!placed) throw new Error(`Run ${run.id} has no step ${step}.`);
  return { round, ...placed };
}
