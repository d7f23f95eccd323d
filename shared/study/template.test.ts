import { expect, test } from 'vitest';
import { fill, fillKnown, placeholdersIn } from './template.ts';

const lookup = (name) => ({ 'arm.topic': 'nets $& {{arm.topic}}' })[name];

test('a placeholder may have spaces and line breaks around its name, and is filled once', () => {
  const text = '{{ arm.topic\n}}, {{\tother }}';
  expect(placeholdersIn(text).map(({ name }) => name)).toEqual(['arm.topic', 'other']);
  expect(fill(text, lookup)).toBe('nets $& {{arm.topic}}, ');
  expect(fillKnown(text, lookup)).toBe('nets $& {{arm.topic}}, {{\tother }}');
});

test('braces that never close are text, however many spaces follow them', () => {
  const text = `{{${' '.repeat(100_000)}arm.topic`;
  expect(placeholdersIn(text)).toEqual([]);
  expect(fill(text, lookup)).toBe(text);
});
