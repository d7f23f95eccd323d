import type { Path } from './primitives.ts';

const PLACEHOLDER = /\{\{([^{}]*)\}\}/g;

export type Lookup = (name: string) => string | undefined;

/** A copy of a value, with each string in it changed. */
export function mapStrings<T>(value: T, change: (text: string) => string): T;
export function mapStrings(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((entry: unknown) => mapStrings(entry, change));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, entry]) => [key, mapStrings(entry, change)]));
}

/** Fills the {{placeholders}} of every string in a value. What is put in is never filled again. */
export function fill<T>(value: T, lookup: Lookup): T {
  return mapStrings(value, (text) =>
    text.replace(PLACEHOLDER, (_, name: string) => lookup(name.trim()) ?? ''),
  );
}

/** Fills the {{placeholders}} that the lookup knows, and leaves the others for later. */
export function fillKnown<T>(value: T, lookup: Lookup): T {
  return mapStrings(value, (text) =>
    text.replace(PLACEHOLDER, (whole, name: string) => lookup(name.trim()) ?? whole),
  );
}

/** Every string in a value, with where it stands. */
export function stringsIn(value: unknown, path: Path = []): { text: string; path: Path }[] {
  if (typeof value === 'string') return [{ text: value, path }];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, entry]) =>
    stringsIn(entry, [...path, Array.isArray(value) ? Number(key) : key]),
  );
}

/** Every {{placeholder}} in a value, with where it stands. */
export function placeholdersIn(value: unknown): { name: string; path: Path }[] {
  return stringsIn(value).flatMap(({ text, path }) =>
    [...text.matchAll(PLACEHOLDER)].map((match) => ({ name: match[1]!.trim(), path })),
  );
}

/** Keeps what a participant typed as plain text when it is put into Markdown. */
export function escapeMarkdown(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/[!-/:-@[-`{-~]/g, '\\$&');
}
