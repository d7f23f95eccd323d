import { z } from 'zod';

export const idSchema = z
  .string()
  .regex(/^[a-zA-Z][\w-]{0,59}$/, 'Use up to 60 letters, digits, - and _, and start with a letter.');

/** Markdown that may hold {{placeholders}}. */
export const textSchema = z.string().trim().min(1, 'Write some text here.').max(50_000);

/** People write years and yes or no without quotes, and mean the text. */
export const labelSchema = z.union([z.string(), z.number(), z.boolean()]).transform(String).pipe(textSchema);

export const varsSchema = z.record(idSchema, labelSchema);

export const valueSchema = z.union([z.number(), z.string()]);
export type Value = z.infer<typeof valueSchema>;

export const currencySchema = z
  .string()
  .toUpperCase()
  .refine(
    (code) => Intl.supportedValuesOf('currency').includes(code),
    'Use a three-letter currency code, such as GBP or USD.',
  );

/** Study files give money as people write it (4.50). Everything else holds whole minor units (450). */
export const amountSchema = z.number().min(0).max(100_000);

export type Path = readonly (string | number)[];

/** Reports a fault at a path, with how to mend it. */
export type Report = (path: Path, problem: string, mend: string) => void;

/** A reporter whose paths start at `path`. */
export function reportBelow(path: Path, report: Report): Report {
  return (inner, ...fault) => report([...path, ...inner], ...fault);
}
