import { boolean, index, integer, jsonb, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import type { PayoutKind, PayoutStatus } from '../../../shared/pay.ts';
import { moment, now, serialId } from './columns.ts';
import { enrolmentId } from './enrolments.ts';
import { runs } from './runs.ts';

/** Someone in a payout, with how many bonuses of their amount Prolific listed before the pay call. */
export interface SampledBonus {
  enrolmentId: number;
  amount: number;
  before: number;
}

/** One payment file, or one pay call to Prolific. A file is built from the ledgers, and is not stored. */
export const payouts = pgTable(
  'payouts',
  {
    id: serialId(),
    study: text().notNull(),
    kind: text().$type<PayoutKind>().notNull(),
    status: text().$type<PayoutStatus>().notNull(),
    prolificStudy: text(),
    sample: jsonb('witnesses').$type<SampledBonus[]>().notNull().default([]),
    /** Someone has had the file, so a further copy could pay twice. */
    handedOut: boolean().notNull().default(false),
    /** Where the command line wrote the file, so that removing ids can remove it. */
    copies: jsonb().$type<{ path: string; hash: string }[]>().notNull().default([]),
    createdAt: now(),
  },
  (payout) => [index().on(payout.study)],
);

/** A study that came from a backup, and pays nothing until it is reconciled. */
export const restores = pgTable('restores', {
  study: text().primaryKey(),
  backedUpAt: moment().notNull(),
  restoredAt: now(),
});

/** Money that reconciling found paid outside every payout. It counts against what its person is owed. */
export const unrecordedPayments = pgTable(
  'unrecorded_payments',
  {
    enrolmentId: enrolmentId(),
    /** `prolific`, or the name of the file that showed it. */
    source: text().notNull(),
    currency: text().notNull(),
    amount: integer().notNull(),
  },
  (row) => [primaryKey({ columns: [row.enrolmentId, row.source, row.currency] })],
);

/** What the keys of a study's issued links are made from. */
export const linkSecrets = pgTable('link_secrets', { study: text().primaryKey(), secret: text().notNull() });

/** A study that Suasion drafted on Prolific, and keeps in step with a run. */
export const listings = pgTable('listings', {
  /** Prolific's id of the study. */
  id: text().primaryKey(),
  /** The participants' or the persuaders' link, which later runs of the same wave inherit. */
  link: text().notNull().unique(),
  runId: text()
    .notNull()
    .references(() => runs.id),
  status: text().notNull(),
  /** Only a pause that was ours is ours to lift. */
  pausedByUs: boolean().notNull().default(false),
  /** Why the last attempt to keep it in step failed. */
  problem: text(),
});

/** What Prolific last said of an enrolment's submission. */
export const submissions = pgTable('submissions', {
  enrolmentId: enrolmentId().primaryKey(),
  /** One of Prolific's statuses, or MISSING where it lists no submission by this person. */
  status: text().notNull(),
  prolificStudy: text(),
  /** What approval pays, in minor units. Null where only a status is known. */
  reward: integer(),
  currency: text(),
});

/** Attempts to grant an enrolment its credit on SONA. */
export const credits = pgTable('credits', {
  enrolmentId: enrolmentId().primaryKey(),
  attempts: integer().notNull().default(1),
  triedAt: now(),
  grantedAt: moment(),
  problem: text(),
});
