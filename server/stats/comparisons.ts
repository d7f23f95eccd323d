import { group } from 'd3-array';
import type { ArmInfo, Contrast } from '../../shared/results.ts';

/** A contrast before it meets any data. */
export type ContrastPlan = Pick<Contrast, 'arm' | 'versus' | 'kind' | 'label' | 'weights'>;

export interface NamedContrast {
  id: string;
  arms: string[];
  versus: string[];
}

interface NamedFactor {
  id: string;
  levels: { id: string; label?: string }[];
}

export function pairsOf<T>(list: readonly T[]): [T, T][] {
  return list.flatMap((first, index) => list.slice(index + 1).map((second): [T, T] => [first, second]));
}

/** Each side is the plain average of its arms' means. */
function weightsOf(...sides: [readonly string[], number][]): Record<string, number> {
  return Object.fromEntries(sides.flatMap(([arms, sign]) => arms.map((arm) => [arm, sign / arms.length])));
}

export function pairContrast(arm: ArmInfo, versus: ArmInfo): ContrastPlan {
  const weights = weightsOf([[arm.id], 1], [[versus.id], -1]);
  return { arm: arm.id, versus: versus.id, kind: 'arms', label: `${arm.label} vs ${versus.label}`, weights };
}

export function namedContrast(
  { id, arms, versus }: NamedContrast,
  kind: 'planned' | 'level' | 'exploratory',
): ContrastPlan {
  const weights = weightsOf([arms, 1], [versus, -1]);
  return { arm: arms.join('+'), versus: versus.join('+'), kind, label: id, weights };
}

/** Whether two contrasts differ at most in their sign. */
export function askTheSame(a: ContrastPlan, b: ContrastPlan): boolean {
  const arms = Object.keys(a.weights);
  return (
    [1, -1].some((sign) => arms.every((arm) => a.weights[arm] === sign * (b.weights[arm] ?? 0))) &&
    Object.keys(b.weights).every((arm) => Object.hasOwn(a.weights, arm))
  );
}

/** Every pair of levels of each factor, averaged over the other factors, and the two-way interactions. */
function factorialContrasts(cells: readonly ArmInfo[], named: readonly NamedFactor[]): ContrastPlan[] {
  const factors = Object.keys(cells[0]?.levels ?? {}).map((id) => ({
    id,
    levels: [...new Set(cells.map((cell) => cell.levels[id]!))],
  }));
  // Averages over unlike sets of cells would mix one factor's effect with another's.
  if (factors.reduce((product, { levels }) => product * levels.length, 1) !== cells.length) return [];
  const byLevel = new Map(factors.map(({ id }) => [id, group(cells, (cell) => cell.levels[id])]));
  const at = ([factor, level]: [string, string], also?: [string, string]): string[] =>
    byLevel
      .get(factor)!
      .get(level)!
      .filter((cell) => !also || cell.levels[also[0]] === also[1])
      .map((cell) => cell.id);
  const say = (factor: string, level: string): string =>
    named.find(({ id }) => id === factor)?.levels.find(({ id }) => id === level)?.label ?? level;

  const mainEffects = factors.flatMap(({ id, levels }) =>
    pairsOf(levels).map(([first, second]): ContrastPlan => ({
      arm: `${id}=${second}`,
      versus: `${id}=${first}`,
      kind: 'main-effect',
      label: `${id}: ${say(id, second)} vs ${say(id, first)}`,
      weights: weightsOf([at([id, second]), 1], [at([id, first]), -1]),
    })),
  );
  const interactions = pairsOf(factors).flatMap(([a, b]) => {
    const [a0, b0] = [a.levels[0]!, b.levels[0]!];
    const cell = (levelA: string, levelB: string): string[] => at([a.id, levelA], [b.id, levelB]);
    return a.levels.slice(1).flatMap((a1) =>
      b.levels.slice(1).map((b1): ContrastPlan => ({
        arm: `${a1} - ${a0} at ${b.id}=${b1}`,
        versus: `${a1} - ${a0} at ${b.id}=${b0}`,
        kind: 'interaction',
        label: `${a.id} × ${b.id}: (${say(a.id, a1)} vs ${say(a.id, a0)}) with ${say(b.id, b1)} vs with ${say(b.id, b0)}`,
        weights: weightsOf([cell(a1, b1), 1], [cell(a0, b1), -1], [cell(a1, b0), -1], [cell(a0, b0), 1]),
      })),
    );
  });
  return [...mainEffects, ...interactions];
}

/** Within each group: every arm against the control, listed arms against each other, and crossed arms by factor. */
export function standardContrasts(
  arms: readonly ArmInfo[],
  factors: readonly NamedFactor[] = [],
): ContrastPlan[] {
  return [...group(arms, (arm) => arm.group).values()].flatMap((members) => {
    const controls = members.filter((arm) => arm.control);
    const treated = members.filter((arm) => !arm.control);
    const cells = new Set(treated.filter((arm) => Object.keys(arm.levels).length > 0));
    return [
      ...controls.flatMap((control) => treated.map((arm) => pairContrast(arm, control))),
      ...treated.flatMap((first, index) =>
        treated
          .slice(index + 1)
          .filter((second) => !(cells.has(first) && cells.has(second)))
          .map((second) => pairContrast(second, first)),
      ),
      ...factorialContrasts([...cells], factors),
    ];
  });
}

/** Where factors are crossed: each level of each factor, averaged over the other factors, against the control. */
export function levelsAgainstControl(
  arms: readonly ArmInfo[],
  factors: readonly NamedFactor[],
): ContrastPlan[] {
  if (factors.length < 2) return [];
  return arms
    .filter(({ control }) => control)
    .flatMap((control) =>
      factors.flatMap(({ id: factor, levels }) =>
        levels.flatMap(({ id, label = id }): ContrastPlan[] => {
          const cells = arms
            .filter((arm) => !arm.control && arm.group === control.group && arm.levels[factor] === id)
            .map((arm) => arm.id);
          const named = { id: `${factor}: ${label} vs ${control.label}`, arms: cells, versus: [control.id] };
          return cells.length > 1 ? [namedContrast(named, 'level')] : [];
        }),
      ),
    );
}
