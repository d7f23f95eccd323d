import { ascending } from 'd3-array';
import { sha256 } from '../secrets.ts';

function withSortedKeys(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).toSorted(([a], [b]) => ascending(a, b)));
}

/** The SHA-256 of a value's JSON, whatever the order of its keys. */
export function hashOf(value: unknown): string {
  return sha256(JSON.stringify(value ?? null, withSortedKeys));
}
