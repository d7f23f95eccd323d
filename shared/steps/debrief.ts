import { z } from 'zod';
import { textSchema } from '../study/primitives.ts';
import { defineStep, stepBaseSchema } from './kind.ts';

export const debrief = defineStep({
  schema: stepBaseSchema.extend({
    kind: z.literal('debrief').describe('The debrief, which every wave needs. Questions may follow it.'),
    text: textSchema.describe(
      'Everyone sees this, even if they stop early. The disclosures of the steps that they reached follow it.',
    ),
  }),
  check(step, report) {
    if (step.arms) {
      report(
        ['arms'],
        'People in every arm must get the debrief.',
        'Remove `arms`, and give steps a `disclosure`.',
      );
    }
  },
});
export type DebriefStep = z.infer<typeof debrief.schema>;

export interface Debrief {
  text: string;
  /** What this person in particular was told or asked, put right. */
  disclosures: string[];
}

export interface DebriefView extends Debrief {
  kind: 'debrief';
}
