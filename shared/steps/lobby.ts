import { z } from 'zod';
import { idSchema, textSchema } from '../study/primitives.ts';
import { type ChatProgress, lobbySchema } from './chat.ts';
import { checkUnique, defineStep, stepBaseSchema } from './kind.ts';

/** Forms a chat's group ahead of the chat, so that the pages in between can rest on what was drawn for the group. */
export const lobby = defineStep({
  schema: stepBaseSchema.extend({
    kind: z.literal('lobby').describe('A waiting room that forms the group of a later chat.'),
    for: idSchema.describe('The later chat whose group is formed here.'),
    text: textSchema.optional().describe('Shown while the person waits.'),
    waitMinutes: lobbySchema.shape.waitMinutes.describe('The longest wait for a group.'),
    same: lobbySchema.shape.same,
    share: z
      .array(z.string())
      .default([])
      .describe(
        'What all members get the same of: the items of a later repeat, or the level of one of its draws.',
      ),
    split: z
      .array(z.string())
      .default([])
      .describe('Draws of a later repeat, such as topic.side, whose levels are dealt out among the members.'),
  }),
  check({ share, split, maxSeconds, role }, report) {
    checkUnique(
      [...share, ...split],
      (index) => (index < share.length ? ['share', index] : ['split', index - share.length]),
      report,
    );
    if (maxSeconds) report(['maxSeconds'], 'A lobby has its own time limit.', 'Use `waitMinutes`.');
    if (role === 'persuader')
      report(['role'], 'Only participants take this step.', 'Remove `role: persuader`.');
  },
});
export type LobbyStep = z.infer<typeof lobby.schema>;

/** Its `messages` are always empty. Its status is `lobby`, and `finished` once there is no more to wait for. */
export interface LobbyView extends ChatProgress {
  kind: 'lobby';
  text?: string;
  waitMinutes: number;
}
