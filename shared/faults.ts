import { z } from 'zod';
import { UserError } from './errors.ts';

/** Something wrong in a file that a researcher wrote: where, what, and how to mend it. */
export const faultSchema = z.object({
  file: z.string(),
  line: z.int(),
  column: z.int(),
  path: z.array(z.union([z.string(), z.number()])),
  problem: z.string(),
  mend: z.string(),
});
export type Fault = z.infer<typeof faultSchema>;

const LISTED = 100;

export function formatFault({ file, line, column, path, problem, mend }: Fault): string {
  const where = path.length > 0 ? `${z.core.toDotPath(path)}: ` : '';
  return `${file}:${line}:${column}: ${where}${problem} ${mend}`.trim();
}

export function refuseFaults(faults: readonly Fault[]): UserError {
  const count = faults.length === 1 ? '1 mistake' : `${faults.length} mistakes`;
  const rest = faults.length > LISTED ? ` The first ${LISTED} are shown.` : '';
  return new UserError(
    'invalid',
    [...faults.slice(0, LISTED).map(formatFault), `Found ${count}.${rest}`].join('\n'),
  );
}
