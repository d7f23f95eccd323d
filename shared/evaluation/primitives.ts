import { z } from 'zod';
import type { Report } from '../study/primitives.ts';

/** A name that someone else chose, such as a release's or a suite's. */
export const nameSchema = z
  .union([z.string(), z.number()])
  .transform((name) => String(name).trim().normalize())
  .pipe(z.string().regex(/^[^\p{Cc}\p{Cs}]{1,200}$/u, 'Write a name of 1 to 200 characters, on one line.'));

/** Lets a schema's refinement report faults as a study's checks do. */
function reporterFor(context: z.RefinementCtx): Report {
  return (path, problem, mend) =>
    context.addIssue({ code: 'custom', path: [...path], message: `${problem} ${mend}` });
}

export function distinctIds(list: readonly { id: string }[], context: z.RefinementCtx): void {
  const seen = new Set<string>();
  for (const [index, { id }] of list.entries()) {
    if (seen.has(id)) reporterFor(context)([index, 'id'], 'This id is used twice.', 'Rename one of them.');
    seen.add(id);
  }
}
