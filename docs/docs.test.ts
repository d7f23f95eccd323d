import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import type { Command } from 'commander';
import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmTableFromMarkdown } from 'mdast-util-gfm-table';
import { gfmTable } from 'micromark-extension-gfm-table';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { REFERENCE_FILE, studyReference } from '../scripts/study-reference.ts';
import { parseExplained } from '../server/files/issues.ts';
import { packagePath } from '../server/paths.ts';
import { parseStudy } from '../server/study/parse.ts';
import { studySchema } from '../shared/study/study.ts';

const PAGES = [
  packagePath('README.md'),
  ...readdirSync(packagePath('docs'), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.md'))
    .map((name) => packagePath('docs', name)),
];

const COMMANDS = await Promise.all(
  readdirSync(packagePath('server', 'cli', 'commands'))
    .filter((name) => !name.includes('.test.'))
    .map(async (name) => (await import(packagePath('server', 'cli', 'commands', name))).command as Command),
);

const within = (node: Nodes): Nodes[] => [node, ...('children' in node ? node.children.flatMap(within) : [])];
const textOf = (node: Nodes) =>
  within(node)
    .map((part) => ('value' in part ? part.value : ''))
    .join('');

const parsed = new Map<string, Nodes[]>();
function nodesOf(page: string): Nodes[] {
  const options = { extensions: [gfmTable()], mdastExtensions: [gfmTableFromMarkdown()] };
  if (!parsed.has(page)) parsed.set(page, within(fromMarkdown(readFileSync(page, 'utf8'), options)));
  return parsed.get(page)!;
}

/** As GitHub makes them from headings. */
const anchorsOf = (page: string) =>
  nodesOf(page)
    .filter(({ type }) => type === 'heading')
    .map((heading) =>
      textOf(heading)
        .toLowerCase()
        .replace(/[^\p{L}\d _-]/gu, '')
        .replaceAll(' ', '-'),
    );

function resolves(page: string, url: string): boolean {
  const [path, anchor] = url.split('#');
  const target = path ? join(dirname(page), path) : page;
  return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor));
}

/** The words of a command line that `suasion` would not know. */
function unknownIn([name, ...rest]: string[], commands: readonly Command[] = COMMANDS): string[] {
  if (!/^[a-z]/.test(name!)) return [];
  const command = commands.find((one) => one.name() === name);
  if (!command) return [name!];
  if (command.commands.length > 0 && rest.length > 0) return unknownIn(rest, command.commands);
  const known = ['--help', ...command.options.map(({ long }) => long)];
  return rest.filter((word) => word.startsWith('--') && !known.includes(word.split('=')[0]));
}

/** A whole study must pass `check`. Of a part of one, only the keys and their types can be checked. */
async function mistakesIn(yaml: string): Promise<string[]> {
  const written = parse(yaml);
  const data = Array.isArray(written) && written[0].kind ? { steps: written } : written;
  if (!Object.keys(data).every((key) => key in studySchema.shape)) return [];
  const readBank = async (file: string) => ({
    file,
    text: readFileSync(packagePath('studies', file), 'utf8'),
  });
  const mistakes =
    data.id && data.steps
      ? (await parseStudy(yaml, 'example', readBank)).faults
      : parseExplained(studySchema.partial(), data).issues.filter(({ path }) => path.at(-1) !== 'bank');
  return mistakes.map(({ path, problem }) => `${path.join('.')}: ${problem}`);
}

describe.each(PAGES.map((page) => [relative(packagePath(), page), page]))('%s', (_, page) => {
  const nodes = nodesOf(page);

  test('has no broken link', () => {
    const urls = nodes.flatMap((node) => ('url' in node && !/^\w+:/.test(node.url) ? [node.url] : []));
    expect(urls.filter((url) => !resolves(page, url))).toEqual([]);
  });

  test('shows only commands and options that exist', () => {
    const code = nodes
      .filter(({ type }) => type === 'code' || type === 'inlineCode')
      .map(textOf)
      .join('\n');
    const lines = code
      .replaceAll('\\\n', ' ')
      .matchAll(/(?:^|npx |&& |run: |exec \w+ )suasion +([^\n#|&;>]+)/gm);
    expect([...lines].flatMap(([, line]) => unknownIn(line!.trim().split(/\s+/)))).toEqual([]);
  });

  test('shows only valid studies', async () => {
    const examples = nodes.filter((node) => node.type === 'code' && node.lang === 'yaml').map(textOf);
    expect((await Promise.all(examples.map(mistakesIn))).flat()).toEqual([]);
  });
});

test('these tests notice a wrong link, command, option and study', async () => {
  expect(resolves(PAGES[0]!, 'docs/architecture.md#no-such-heading')).toBe(false);
  expect([unknownIn(['lunch']), unknownIn(['launch', 'trees', '--now'])]).toEqual([['lunch'], ['--now']]);
  expect(await mistakesIn('limits: { token: 5 }')).toHaveLength(1);
  expect(await mistakesIn('{ id: a, steps: [{ id: b, kind: text, text: c }] }')).not.toEqual([]);
});

test('the reference of the study file is up to date: if not, run `npm run reference`', async () => {
  expect(readFileSync(REFERENCE_FILE, 'utf8')).toBe(await studyReference());
});
