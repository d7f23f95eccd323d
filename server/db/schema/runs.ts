import { sql } from 'drizzle-orm';
import { check, index, integer, jsonb, pgTable, primaryKey, text, uniqueIndex } from 'drizzle-orm/pg-core';
import type { Exit, NotEnrolledReason } from '../../../shared/endings.ts';
import type { Role } from '../../../shared/steps/kind.ts';
import { moment, now, serialId } from './columns.ts';

export type RunMode = 'live' | 'preview' | 'simulated';
export type RunStatus = 'open' | 'paused' | 'closed';

/** One launch of one wave of a study, frozen. */
export const runs = pgTable(
  'runs',
  {
    id: text().primaryKey(),
    study: text().notNull(),
    wave: integer().notNull(),
    mode: text().$type<RunMode>().notNull(),
    status: text().$type<RunStatus>().notNull().default('open'),
    /** The study as YAML, with its defaults, banks and model override written in. */
    source: text().notNull(),
    hash: text().notNull(),
    /** Decides the order of arms and each person's draws. */
    seed: text().notNull(),
    /** Links and codes pass to the next run of the same study, so that an edit breaks nothing posted. */
    link: text().notNull(),
    persuaderLink: text().notNull(),
    codes: jsonb().$type<Record<Exit, string>>().notNull(),
    /** When outcomes were first shown while people were still being recruited. */
    unblindedAt: moment(),
    createdAt: now(),
    closedAt: moment(),
  },
  (run) => [
    index().on(run.link),
    index().on(run.persuaderLink),
    uniqueIndex('runs_one_recruiting')
      .on(run.study, run.wave)
      .where(sql`${run.mode} = 'live' and ${run.status} <> 'closed'`),
  ],
);

export const runId = () =>
  text()
    .notNull()
    .references(() => runs.id, { onDelete: 'cascade' });

export const quotas = pgTable(
  'quotas',
  {
    runId: runId(),
    role: text().$type<Role>().notNull(),
    places: integer().notNull(),
    /** People under way or completed. */
    taken: integer().notNull().default(0),
    /** Everyone who ever took a place, and the most there may be. */
    admitted: integer().notNull().default(0),
    admissionCap: integer().notNull(),
    /** How many people hold a place in each of the study's quotas on answers. */
    held: jsonb().$type<Record<string, number>>().notNull().default({}),
  },
  (quota) => [
    primaryKey({ columns: [quota.runId, quota.role] }),
    check(
      'quotas_hold',
      sql`${quota.taken} between 0 and ${quota.places} and ${quota.admitted} <= ${quota.admissionCap}`,
    ),
  ],
);

/** How far each stratum has come through its seeded sequence of permuted blocks. */
export const strata = pgTable(
  'strata',
  { runId: runId(), stratum: text().notNull(), drawn: integer().notNull() },
  (row) => [primaryKey({ columns: [row.runId, row.stratum] })],
);

/** People who clicked but did not enrol. `visitor` only keeps one browser from counting twice. */
export const notEnrolled = pgTable(
  'not_enrolled',
  { runId: runId(), visitor: text().notNull(), reason: text().$type<NotEnrolledReason>().notNull() },
  (row) => [primaryKey({ columns: [row.runId, row.visitor] })],
);

/** Who did what to a run or a person: launches, added places, exports, unblinding, erasures. */
export const auditLog = pgTable(
  'audit_log',
  {
    id: serialId(),
    actor: text().notNull(),
    action: text().notNull(),
    runId: text(),
    details: jsonb().$type<Record<string, string | number | boolean | null>>().notNull().default({}),
    createdAt: now(),
  },
  (entry) => [index().on(entry.runId)],
);

/** Facts about this installation, such as the address at which its server was last reached. */
export const settings = pgTable('settings', { name: text().primaryKey(), value: text().notNull() });
