import { sql } from 'drizzle-orm';
import {
  boolean,
  foreignKey,
  index,
  integer,
  jsonb,
  pgTable,
  primaryKey,
  text,
  unique,
  uniqueIndex,
  uuid,
} from 'drizzle-orm/pg-core';
import type { MessageFlag } from '../../../shared/message-flags.ts';
import type { Typing } from '../../../shared/steps/survey.ts';
import { idReference, moment, now, serialId } from './columns.ts';
import { enrolmentId } from './enrolments.ts';

/** `owed` means that a model's or a script's message is due, and `idle` that only people's are. */
export type ConversationState = 'owed' | 'idle' | 'failed' | 'lobby' | 'closed';

export const conversations = pgTable(
  'conversations',
  {
    id: serialId(),
    /** Its participant. Of a group, one of its members: `seats` lists them all. */
    enrolmentId: enrolmentId(),
    step: text().notNull(),
    round: integer().notNull(),
    /** A person holds the persona's seat, so `seats` says who. */
    human: boolean().notNull(),
    /** Set for a group. It was formed from those in the lobby who had this pool. */
    pool: text(),
    /** Set where a group meets again: the conversation in which it was formed, which gives it its name. */
    groupId: idReference(),
    state: text().$type<ConversationState>().notNull(),
    /** With `due`, what the turn policy last decided. */
    turn: integer().notNull().default(1),
    /** The seats that may write now. None, once the conversation is over. */
    due: text().array().notNull().default([]),
    /** When the time of the people among them runs out. */
    dueAt: moment(),
    /** Counts every change to messages, turn and seats. A write names the version that it was worked out from. */
    version: integer().notNull().default(0),
    lastSeq: integer().notNull().default(0),
    /** Only the holder of the latest attempt may store the reply, and it must renew its lease meanwhile. */
    attempt: integer().notNull().default(0),
    /** When a sweep must step in: a model's lease, or the end of a lobby wait. */
    deadline: moment(),
    /** When a model's reply was last found to be late. */
    delayedAt: moment(),
    /** Names this conversation in the link or snippet of its action. */
    actionToken: uuid().unique(),
    createdAt: now(),
    updatedAt: now(),
  },
  // Each turn rewrites the row. No index covers what changes, so those updates touch no index.
  (conversation) => [
    unique().on(conversation.enrolmentId, conversation.step, conversation.round),
    uniqueIndex('conversations_one_meeting')
      .on(conversation.groupId, conversation.step, conversation.round)
      .where(sql`${conversation.groupId} is not null`),
  ],
);

const conversationId = () =>
  idReference()
    .notNull()
    .references(() => conversations.id, { onDelete: 'cascade' });

/**
 * `cut-short` is a persuader's chat that the participant did not see through. `missed` is a time limit.
 * `absent` is a member who did not come when their group met again. That row names the enrolment that last held the seat.
 */
export type SeatOutcome = 'finished' | 'cut-short' | 'missed' | 'left' | 'absent';

/** The time that a human persuader, or a member of a group, spent in a seat. */
export const seats = pgTable(
  'seats',
  {
    id: serialId(),
    conversationId: conversationId(),
    enrolmentId: enrolmentId(),
    seat: text().notNull().default('persona'),
    /** The first message that this holder could have written. */
    fromSeq: integer().notNull(),
    /** The last message before they left. */
    toSeq: integer(),
    outcome: text().$type<SeatOutcome>(),
    /** A model took the seat after them. */
    standIn: boolean().notNull().default(false),
    createdAt: now(),
    leftAt: moment(),
  },
  (seat) => [
    index().on(seat.conversationId),
    index().on(seat.enrolmentId),
    uniqueIndex('seats_one_holder')
      .on(seat.conversationId, seat.seat)
      .where(sql`${seat.leftAt} is null`),
    uniqueIndex('seats_one_chat')
      .on(seat.enrolmentId)
      .where(sql`${seat.leftAt} is null`),
  ],
);

/** Who is waiting for other people, and when their browser last said so. */
export const lobby = pgTable('lobby', {
  enrolmentId: enrolmentId().primaryKey(),
  /** For a group: those who may meet each other have the same pool. */
  pool: text(),
  /** The seats that they may take in it. */
  seats: text().array(),
  /** Where they wait for a group that has met before: its last conversation. */
  lastMeeting: idReference(),
  seenAt: now(),
  createdAt: now(),
});

/** What was shown in a chat, and nothing else. */
export const messages = pgTable(
  'messages',
  {
    conversationId: conversationId(),
    seq: integer().notNull(),
    seat: text().notNull(),
    /** From 1. An opening that the study gives in a participant's name is turn 0. */
    turn: integer().notNull().default(1),
    /** The enrolment of the person who wrote it. Null for a model or a script. */
    author: idReference(),
    /** Null where a notice stood in for the reply. */
    text: text(),
    /** A person's browser names each message, so that sending it again has no effect. */
    senderId: text(),
    flags: text().array().$type<MessageFlag[]>(),
    /** How long the person waited for this reply. */
    delayMs: integer(),
    typing: jsonb().$type<Typing>(),
    createdAt: now(),
  },
  (message) => [
    primaryKey({ columns: [message.conversationId, message.seq] }),
    uniqueIndex('messages_sent_once')
      .on(message.conversationId, message.seat, message.senderId)
      .where(sql`${message.senderId} is not null`),
  ],
);

/** What lay behind a persona's message. Nothing on the way to a participant reads this table. */
export const reasoning = pgTable(
  'reasoning',
  {
    conversationId: idReference().notNull(),
    seq: integer().notNull(),
    /** The provider's own reasoning. */
    provider: text(),
    /** The private step that our prompt asks for. */
    prompted: text(),
    /** The reply as the model wrote it, where that differs from what was shown. */
    original: text(),
    screeningReason: text(),
  },
  (row) => [
    primaryKey({ columns: [row.conversationId, row.seq] }),
    foreignKey({
      name: 'reasoning_message',
      columns: [row.conversationId, row.seq],
      foreignColumns: [messages.conversationId, messages.seq],
    }).onDelete('cascade'),
  ],
);
