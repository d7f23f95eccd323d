import { z } from 'zod';
import { textSchema } from '../study/primitives.ts';
import { defineItem, itemBaseSchema } from './type.ts';

export const note = defineItem({
  schema: itemBaseSchema.pick({ id: true, showIf: true }).extend({
    type: z.literal('note').describe('A text between the questions, which asks nothing.'),
    text: textSchema.describe('What participants read.'),
  }),
  measures: () => [],
  keepsPlace: true,
});
export type NoteItem = z.infer<typeof note.schema>;

export type NoteView = Pick<NoteItem, 'type'>;
