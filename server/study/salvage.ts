import { checkStudy } from '../../shared/study/checks/index.ts';
import type { Path, Report } from '../../shared/study/primitives.ts';
import { withSettings } from '../../shared/study/settings.ts';
import { type Study, studySchema } from '../../shared/study/study.ts';
import { type Issue, parseExplained } from '../files/issues.ts';

type Container = Record<string | number, unknown>;

const MAX_ROUNDS = 8;

function isContainer(value: unknown): value is Container {
  return typeof value === 'object' && value !== null;
}

/** What goes with a step: the steps that it holds and, with a repeat, its {{item.FIELD}}. */
function namesWithin({ kind, steps }: Container): unknown[] {
  const inner = Array.isArray(steps) ? steps.filter(isContainer) : [];
  return [kind === 'repeat' && 'item', ...inner.flatMap((step) => [step.id, ...namesWithin(step)])];
}

/** A copy of a study's data from which faulty parts can be cut, while paths still map to the original. */
class Remains {
  readonly data: Container;
  /** The ids, kinds and keys that were cut. Faults that name one only follow from the cut. */
  readonly cutNames = new Set<string>();
  readonly #originalIndexes = new WeakMap<object, number[]>();

  constructor(data: Container) {
    this.data = structuredClone(data);
  }

  /** Cuts what each path names or, where that is missing, the entry that lacks it. */
  cut(paths: Path[]): void {
    const targets = paths.map((path) => {
      let target: { parent: Container; key: string | number } | undefined;
      let node: unknown = this.data;
      for (const key of path) {
        if (!isContainer(node) || node[key] === undefined) break;
        target = { parent: node, key };
        node = node[key];
      }
      return target;
    });
    for (const { parent, key } of targets.filter((target) => target !== undefined)) {
      const value = parent[key];
      const names = isContainer(value)
        ? [value.id ?? key, value.kind, ...namesWithin(value)]
        : [/^(id|kind)$/.test(String(key)) && value];
      for (const name of names) if (typeof name === 'string') this.cutNames.add(name);
      delete parent[key];
    }
    for (const list of new Set<unknown>(targets.map((target) => target?.parent))) {
      if (!Array.isArray(list)) continue;
      const indexes = this.#originalIndexes.get(list) ?? [...list.keys()];
      this.#originalIndexes.set(
        list,
        indexes.filter((_, index) => index in list),
      );
      list.splice(0, list.length, ...list.filter(() => true));
    }
  }

  originalPath(path: Path): Path {
    let node: unknown = this.data;
    return path.map((key) => {
      const original = isContainer(node) ? this.#originalIndexes.get(node)?.[Number(key)] : undefined;
      node = isContainer(node) ? node[key] : undefined;
      return original ?? key;
    });
  }
}

/**
 * Reports the faults of meaning in a study whose shape is faulty too, so that all are known at once.
 * It cuts the misshapen parts, and checks and returns what is left.
 */
export function checkRemains(data: unknown, shapeIssues: Issue[], report: Report): Study | undefined {
  if (!isContainer(data) || Array.isArray(data)) return undefined;
  const remains = new Remains(data);
  let issues = shapeIssues;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    remains.cut(issues.map(({ path }) => path));
    const parsed = parseExplained(studySchema, { id: 'study', ...remains.data });
    issues = parsed.issues;
    if (!parsed.value) continue;
    const study = withSettings(parsed.value, () => {});
    checkStudy(study, (path, problem, mend) => {
      const followsFromCut = problem.split(/[^\w-]+/).some((word) => remains.cutNames.has(word));
      if (!followsFromCut) report(remains.originalPath(path), problem, mend);
    });
    return study;
  }
  return undefined;
}
