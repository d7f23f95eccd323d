import { capitalise } from '../format.ts';
import type { Path } from '../study/primitives.ts';
import { valueAt } from './document.ts';
import { isRecord } from './fields.ts';
import { placeOf } from './words.ts';

export interface Change {
  /** In the later study, or in the earlier one for what was removed. */
  path: Path;
  kind: 'added' | 'removed' | 'changed' | 'reordered';
  /** In the words of the forms. */
  place: string;
  before: unknown;
  after: unknown;
}

/** The order of keys does not count. */
export function isSame(a: unknown, b: unknown): boolean {
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((entry, index) => isSame(entry, b[index]));
  if (!isRecord(a) || !isRecord(b)) return Object.is(a, b);
  return keysOfBoth(a, b).every((key) => isSame(valueAt(a, [key]), valueAt(b, [key])));
}

export function keysOfBoth(a: object, b: object): string[] {
  return [...new Set([...Object.keys(a), ...Object.keys(b)])];
}

/** A list's entries by their ids, if each has one of its own. Then an entry is known wherever it is moved. */
export function byId(list: unknown): Map<unknown, unknown> | undefined {
  if (!Array.isArray(list)) return undefined;
  const entries = new Map(list.map((entry: unknown) => [valueAt(entry, ['id']), entry]));
  return entries.size === list.length && !entries.has(undefined) ? entries : undefined;
}

/** Whether the entries that both lists hold stand in different orders. */
export function isReordered(a: Map<unknown, unknown>, b: Map<unknown, unknown>): boolean {
  return !isSame(
    [...a.keys()].filter((id) => b.has(id)),
    [...b.keys()].filter((id) => a.has(id)),
  );
}

/** How one version of a study differs from another. */
export function changesBetween(earlier: unknown, later: unknown): Change[] {
  function compare(before: unknown, after: unknown, oldPath: Path, newPath: Path): Change[] {
    if (isSame(before, after)) return [];
    const [study, path] = after === undefined ? [earlier, oldPath] : [later, newPath];
    const change = (kind: Change['kind']): Change => ({
      path,
      kind,
      place: placeOf(study, path),
      before,
      after,
    });
    if (isRecord(before) && isRecord(after))
      return keysOfBoth(after, before).flatMap((key) =>
        compare(valueAt(before, [key]), valueAt(after, [key]), [...oldPath, key], [...newPath, key]),
      );
    const [old, now] = [byId(before), byId(after)];
    if (!old || !now)
      return [change(before === undefined ? 'added' : after === undefined ? 'removed' : 'changed')];
    const [oldPlaces, newPlaces] = [old, now].map(
      (entries) => new Map([...entries.keys()].map((id, index) => [id, index])),
    );
    return [
      ...[...new Set([...now.keys(), ...old.keys()])].flatMap((id) =>
        compare(
          old.get(id),
          now.get(id),
          [...oldPath, oldPlaces!.get(id) ?? 0],
          [...newPath, newPlaces!.get(id) ?? 0],
        ),
      ),
      ...(isReordered(old, now) ? [change('reordered')] : []),
    ];
  }
  return compare(earlier, later, [], []);
}

const SHOWN_CHARACTERS = 40;

export function changeText({ kind, place }: Change): string {
  return `${capitalise(kind)} ${place}`;
}

/** The same, with the old and the new value where these are short. */
export function changeTextWithValues(change: Change): string {
  const [before, after] = [change.before, change.after].map((value) => JSON.stringify(value) ?? '');
  const isShort = change.kind === 'changed' && Math.max(before!.length, after!.length) <= SHOWN_CHARACTERS;
  return isShort ? `${changeText(change)} from ${before} to ${after}` : changeText(change);
}
