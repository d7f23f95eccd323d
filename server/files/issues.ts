import type { z } from 'zod';
import type { Path } from '../../shared/study/primitives.ts';
import { suggest } from '../../shared/study/suggest.ts';

export interface Issue {
  path: Path;
  problem: string;
  mend: string;
}

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  tuple: 'a list',
  object: 'keys with values',
  record: 'keys with values',
};

const SIZE_WORDS: Partial<Record<string, string[]>> = {
  array: ['short', 'long', 'entry', 'entries'],
  string: ['short', 'long', 'character', 'characters'],
};

function shown(value: unknown): string {
  if (value === null) return 'empty';
  if (typeof value === 'object') return Array.isArray(value) ? 'a list' : 'keys with values';
  return JSON.stringify(typeof value === 'string' ? value.slice(0, 40) : value);
}

/** The issue keeps only its message, so what the schema knows (its keys) is put into words here. */
function wordingOf(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'unrecognized_keys':
      return Object.keys((issue.inst as z.ZodObject).shape).join(' ');
    case 'invalid_type': {
      const expected = TYPE_NAMES[issue.expected] ?? issue.expected;
      if (issue.input === undefined) return `This is missing. Add it, as ${expected}.`;
      const quote = expected === 'text' && issue.input !== null ? ', in quotes if need be' : '';
      return `This is ${shown(issue.input)}. Write ${expected}${quote}.`;
    }
    case 'invalid_value':
      if (issue.input === undefined) return `This is missing. ${suggest('', issue.values.map(String))}`;
      return `It cannot be ${shown(issue.input)}. ${suggest(shown(issue.input).replaceAll('"', ''), issue.values.map(String))}`;
    case 'invalid_union': {
      if (!('discriminator' in issue) || !('options' in issue)) return undefined;
      const given = (issue.input as Record<string, unknown>)[String(issue.discriminator)];
      const mend = suggest(typeof given === 'string' ? given : '', (issue.options as unknown[]).map(String));
      return given === undefined ? `This is missing. ${mend}` : `It cannot be ${shown(given)}. ${mend}`;
    }
    case 'too_small':
    case 'too_big': {
      const small = issue.code === 'too_small';
      const side =
        issue.inclusive === false ? (small ? 'more than' : 'less than') : small ? 'at least' : 'at most';
      const limit = small ? issue.minimum : issue.maximum;
      const [low, high, one, several] = SIZE_WORDS[String(issue.origin)] ?? ['low', 'high'];
      const unit = one ? ` ${limit === 1 ? one : several}` : '';
      return `This is too ${small ? low : high}. Give ${side} ${limit}${unit}.`;
    }
    default:
      return undefined;
  }
}

/** What a value of the wrong type can only mean: "100" for a number, yes for true, 2024 for text. */
function meaningOf(expected: string, input: unknown): unknown {
  if (expected === 'string')
    return typeof input === 'number' && Number.isInteger(input) ? String(input) : undefined;
  if (typeof input !== 'string') return undefined;
  if (expected === 'boolean') return /^(true|yes|false|no)$/i.test(input) ? /^[ty]/i.test(input) : undefined;
  return expected === 'number' && /^-?\d+(\.\d+)?$/.test(input) ? Number(input) : undefined;
}

function weight(issues: readonly Issue[], depth: number): number {
  // A branch that fails as a whole fits worse than one with a few faulty keys.
  return issues.reduce((sum, { path }) => sum + (path.length === depth ? 1000 : 1), 0);
}

function explain(issue: z.core.$ZodIssue, above: Path): (Issue & { meant?: unknown })[] {
  const path = [...above, ...(issue.path as (string | number)[])];
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map((key) => ({
      path: [...path, key],
      problem: `There is no setting "${key}".`,
      mend: suggest(key, issue.message.split(' ')),
    }));
  }
  if (issue.code === 'invalid_key') return issue.issues.flatMap((inner) => explain(inner, path));
  if (issue.code === 'invalid_union' && issue.errors.length > 0) {
    const branches = issue.errors.map((branch) => branch.flatMap((inner) => explain(inner, path)));
    return branches.toSorted((a, b) => weight(a, path.length) - weight(b, path.length))[0] ?? [];
  }
  const [problem = '', ...mend] = issue.message.split(/(?<=\.) (?=[A-Z])/);
  const meant = issue.code === 'invalid_type' ? meaningOf(issue.expected, issue.input) : undefined;
  return [{ path, problem, mend: mend.join(' '), ...(meant !== undefined && { meant }) }];
}

/**
 * Parses, and puts each of zod's issues into words for someone who does not program. Values that can only
 * mean one thing are put right in `data` itself.
 */
export function parseExplained<T>(
  schema: z.ZodType<T>,
  data: unknown,
  rounds = 3,
): { value?: T; issues: Issue[] } {
  const result = schema.safeParse(data, { error: wordingOf, reportInput: true });
  if (result.success) return { value: result.data, issues: [] };
  const issues = result.error.issues.flatMap((issue) => explain(issue, []));
  const mendable = issues.filter(({ meant, path }) => meant !== undefined && path.length > 0);
  for (const { path, meant } of mendable) {
    type Node = Record<string | number, unknown>;
    path.slice(0, -1).reduce((node, key) => node[key] as Node, data as Node)[path.at(-1)!] = meant;
  }
  return mendable.length > 0 && rounds > 0 ? parseExplained(schema, data, rounds - 1) : { issues };
}
