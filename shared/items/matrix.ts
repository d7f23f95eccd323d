import { z } from 'zod';
import { labelSchema, reportBelow } from '../study/primitives.ts';
import { scaleMeasure, scaleSchema, type ScaleView } from './likert.ts';
import {
  checkCodes,
  checkPartIds,
  checkPassable,
  defineItem,
  itemBaseSchema,
  partSchema,
  withIds,
} from './type.ts';

const rowSchema = partSchema.extend({ check: itemBaseSchema.shape.check });

export const matrix = defineItem({
  schema: itemBaseSchema.omit({ check: true }).extend({
    type: z.literal('matrix').describe('Several statements on one rating scale.'),
    rows: z
      .array(z.union([labelSchema, rowSchema]))
      .min(1)
      .max(100)
      .describe('The statements to rate, all on the same scale.'),
    ...scaleSchema.shape,
    shuffle: z.boolean().default(false).describe('Show the rows in random order.'),
  }),
  measures: (item) =>
    withIds(item.rows).map(({ id, text }) => ({
      ...scaleMeasure(`${item.id}.${id}`, item),
      wording: `${item.text} – ${text}`,
    })),
  check(item, report) {
    checkPartIds('rows', item.rows, report);
    checkCodes(item.codes, item.labels.length, report);
    withIds(item.rows).forEach(({ id, check }, index) =>
      checkPassable(check, scaleMeasure(id, item), reportBelow(['rows', index], report)),
    );
  },
  checksOfParts: ({ rows }) => withIds(rows).flatMap(({ check }) => check ?? []),
  ratings: (item) => withIds(item.rows).flatMap(({ id, check }) => (check ? [] : [`${item.id}.${id}`])),
});
export type MatrixItem = z.infer<typeof matrix.schema>;

/** The parts of its answer are the rows, by their index here. */
export type MatrixView = ScaleView & { type: 'matrix'; rows: string[] };
