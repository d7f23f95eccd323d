import { z } from 'zod';
import { textSchema } from '../study/primitives.ts';
import type { ChatProgress } from './chat.ts';
import { defineStep, stepBaseSchema } from './kind.ts';

/** The human persuader's side of a chat: they wait, meet one participant at a time, and move on at will. */
export const persuade = defineStep({
  schema: stepBaseSchema.extend({
    kind: z.literal('persuade').describe('The page on which a human persuader waits and chats.'),
    text: textSchema.optional().describe('Shown while waiting for a participant.'),
    chats: z.int().min(1).max(200).default(5).describe('The most chats that one persuader has.'),
    waitMinutes: z.number().positive().max(240).default(10).describe('The longest wait for a participant.'),
  }),
  check(step, report) {
    if (step.role !== 'persuader')
      report(['kind'], 'Only persuaders take this step.', 'Add `role: persuader`.');
  },
});
export type PersuadeStep = z.infer<typeof persuade.schema>;

export interface PersuadeView extends ChatProgress {
  kind: 'persuade';
  text?: string;
  chatsHeld: number;
  chats: number;
  maxLength: number;
  /** The chat under way, or null between chats. Its `id` changes with each new chat. */
  current: { id: number; brief: string; replyMinutes: number } | null;
  waitMinutes: number;
}
