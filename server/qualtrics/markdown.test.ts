import fc from 'fast-check';
import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { expect, test } from 'vitest';
import { placeholdersIn } from '../../shared/study/template.ts';
import { toMarkdown, withoutStandIns } from './markdown.ts';

test.each([
  ['<div>One<br>two<br><br>three&nbsp;</div>', 'One\\\ntwo\n\nthree'],
  ['<b>Note:</b>read <i>a</i><i>ll</i>', '**Note**:read *all*'],
  ['<b><p>One</p><ul><li>two</li></ul></b>', '**One**\n\n-   **two**'],
  [
    '<table><tr><td>a|b</td><td>c</td></tr><tr><td>d</td><td></td></tr></table>',
    '| a\\|b | c |\n| --- | --- |\n| d |  |',
  ],
  [
    '<a href="https://x.invalid/a(1)">here</a> <a href="javascript:go()">there</a>',
    '[here](https://x.invalid/a%281%29) there',
  ],
  [
    '<a href="https://x.invalid/a.png"><img src="https://x.invalid/a.png"></a>Text<style>p{}</style><script>go()</script>',
    'Text',
  ],
])('%s', (html, markdown) => {
  expect(toMarkdown(html)).toBe(markdown);
});

test('an image is reported wherever it stands', () => {
  const problems: string[] = [];
  toMarkdown(
    '<p><span><img alt="Chart"></span></p><div><video></video></div><div><iframe></iframe></div>',
    (problem) => problems.push(problem),
  );
  expect(problems).toEqual([
    'An image ("Chart") was left out.',
    'A video was left out.',
    'An embedded page was left out.',
  ]);
});

test('a table within a table keeps its words in their cell, and is reported', () => {
  const problems: string[] = [];
  const inner = '<table><tr><td>b</td><td>c</td></tr><tr><th>d</th></tr></table>';
  const markdown = toMarkdown(`<table><tr><td>a</td><td>${inner}</td></tr></table>`, (problem) =>
    problems.push(problem),
  );
  expect(markdown.replace(/ +/g, ' ')).toBe('| a | b c d |\n| --- | --- |');
  expect(problems).toEqual(['A table within a table is shown as running text.']);
  // A ruler for each level would double the text at each.
  expect(toMarkdown(`${'<table><tr><td>'.repeat(40)}deep`)).toBe('| deep |\n| --- |');
});

test('a very long run of white space is shortened', () => {
  expect(toMarkdown(`a${'&emsp;'.repeat(5000)}b`)).toBe(`a${'\u2003'.repeat(100)}b`);
});

function textOf(node: Nodes): string {
  if (node.type === 'text') return node.value;
  return node.type === 'root' || node.type === 'paragraph'
    ? node.children.map(textOf).join('')
    : `<${node.type}>`;
}

test('text stays text', () => {
  const pieces = fc.constantFrom(
    ...'*_`#>-+=~|\\<&![](){}:. a1'.split(''),
    '{{',
    '}}',
    '&copy;',
    '![a](b)',
    '1.',
    '1)',
    '~~~',
    '---',
  );
  fc.assert(
    fc.property(
      fc.array(pieces, { minLength: 1, maxLength: 8 }),
      fc.constantFrom('span', 'code', 'p'),
      (parts, tag) => {
        const text = parts.join('');
        const markdown = toMarkdown(
          `<${tag}>${text.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</${tag}>`,
        );
        expect(placeholdersIn(markdown)).toEqual([]);
        expect(textOf(fromMarkdown(markdown))).toBe(text.replace(/ +/g, ' ').trim());
      },
    ),
    { seed: 17, numRuns: 400 },
  );
  expect(placeholdersIn(toMarkdown(withoutStandIns('&#xE000;61&#57345; \uE00061\uE001')))).toEqual([]);
});
