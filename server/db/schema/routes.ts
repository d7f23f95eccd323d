import { integer, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import { enrolmentId } from './enrolments.ts';
import { runId } from './runs.ts';

/** How many people of an arm have come to a random block. The arm is empty before it is drawn. */
export const blockCounters = pgTable(
  'block_counters',
  {
    runId: runId(),
    block: text().notNull(),
    arm: text().notNull(),
    drawn: integer().notNull(),
  },
  (row) => [primaryKey({ columns: [row.runId, row.block, row.arm] })],
);

/** Who holds a place in one of the study's quotas on answers. Someone who leaves early gives theirs up. */
export const quotaPlaces = pgTable(
  'quota_places',
  { enrolmentId: enrolmentId(), quota: text().notNull() },
  (row) => [primaryKey({ columns: [row.enrolmentId, row.quota] })],
);
