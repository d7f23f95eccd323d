import type { Path } from '../study/primitives.ts';
import { studySchema } from '../study/study.ts';
import { type StudyDocument, valueAt } from './document.ts';
import { cellIds } from './factors.ts';
import { fieldOf, textsIn } from './fields.ts';
import { stepPaths } from './pages.ts';

/** The full names of what has its id at this path, such as `before.attitude`. A question may be asked twice. */
function measureNamesOf(file: StudyDocument, id: Path): string[] {
  const data = file.get([]);
  if (id[1] === 'scales') return [`scales.${String(valueAt(data, id))}`];
  const source = file.resolve(id).join();
  const within = (path: Path, name: string): string[] => {
    if (file.resolve([...path, 'id']).join() === source) return [name];
    return Object.keys(valueAt(data, path) ?? {})
      .filter((key) => key !== 'steps' && key !== 'bank')
      .flatMap((key) => file.entries([...path, key]))
      .filter((part) => valueAt(data, [...part, 'id']) !== undefined)
      .flatMap((part) => within(part, `${name}.${String(valueAt(data, [...part, 'id']))}`));
  };
  return stepPaths(file).flatMap((step) => within(step, String(valueAt(data, [...step, 'id']))));
}

/** Rewrites each text that refers to something by one of the `renamed` names. `keys` hold such names bare. */
function followNames(
  file: StudyDocument,
  renamed: Map<string, string>,
  keys: string[],
  dotted: boolean,
): void {
  const follow = (name: string): string => {
    const old = [...renamed.keys()].find((one) => name === one || name.startsWith(`${one}.`));
    return old === undefined ? name : renamed.get(old) + name.slice(old.length);
  };
  for (const { path, text, control } of textsIn(fieldOf(studySchema), file.get([]))) {
    const key = String(path.findLast((step) => typeof step === 'string'));
    let next = text;
    if (keys.includes(key) || (dotted && (control === 'measure' || key === 'from' || key === 'same')))
      next = follow(text);
    else if (dotted) next = text.replace(/(?<=\{\{\s*)[\w-]+\.[\w.-]+/g, follow);
    if (next !== text && file.get(path) === text) file.set(file.resolve(path), next);
  }
}

/** Changes the id at a path, and whatever refers to it. */
export function renameId(file: StudyDocument, path: Path, id: string): void {
  const [old, measures, cells] = [String(file.get(path)), measureNamesOf(file, path), cellIds(file)];
  file.set(file.resolve(path), id);
  if (path[0] === 'arms' || path[2] === 'levels') {
    const renamedCells = cellIds(file).map((cell, index) => [cells[index]!, cell] as const);
    return followNames(file, new Map([[old, id], ...renamedCells]), ['arms', 'versus'], false);
  }
  followNames(
    file,
    new Map(measures.map((name) => [name, name.slice(0, -old.length) + id])),
    ['each', 'continues', 'for', 'share', 'split'],
    true,
  );
}

/** Changes a key of a map, and whatever refers to a persona by it. */
export function renameKey(file: StudyDocument, path: Path, key: string): void {
  file.renameKey([...file.resolve(path.slice(0, -1)), path.at(-1)!], key);
  if (path.length === 2 && path[0] === 'personas')
    followNames(file, new Map([[String(path[1]), key]]), ['persona', 'standIn'], false);
}
