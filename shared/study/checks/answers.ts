import { type Entry, isGroup } from '../../steps/block.ts';
import { definitionOf } from '../../steps/index.ts';
import type { MeasureInfo } from '../../steps/kind.ts';
import type { Condition } from '../conditions/schema.ts';
import { drawnAt } from '../measures.ts';
import { entriesOf, type Placed, requirementOf } from '../outline.ts';
import { conditionsOn } from '../references.ts';
import type { Study } from '../study.ts';
import { counterexample, type Knowledge } from './routes.ts';

/** A measure, with the step or draw that yields it. */
export interface Answer extends MeasureInfo {
  placed: Placed;
  /** The repeat that it has one value per item of. */
  repeat?: string;
  /** What must hold for someone to be asked. */
  conditions: Condition[];
}

function answersAt(placed: Placed): Answer[] {
  const { step } = placed;
  const own = isGroup(step) ? undefined : definitionOf(step);
  const infos: MeasureInfo[] = isGroup(step)
    ? drawnAt(step).map((drawn) => ({ ...drawn, type: 'category' }))
    : (own?.measures?.(step) ?? []);
  const repeat =
    step.kind === 'repeat'
      ? step.id
      : (placed.repeat?.id ?? (isGroup(step) ? undefined : own?.perItem?.(step)?.repeat));
  return infos.map((info) => ({
    ...info,
    name: `${step.id}.${info.name}`,
    placed,
    repeat,
    conditions: [...conditionsOn(placed), ...(info.showIf ? [info.showIf] : [])],
  }));
}

const chainOf = ({ groups, step }: Placed): Entry[] => [...groups, step];

/** Which answers a person has given by the time that they come to a step, on any route. */
export class Answers implements Knowledge {
  readonly #study: Study;
  readonly #order: Map<Entry, number>;
  readonly #byName: Map<string, Answer>;

  constructor(study: Study) {
    const entries = entriesOf(study).toSorted((a, b) => a.wave - b.wave);
    this.#study = study;
    this.#order = new Map(entries.map(({ step }, index) => [step, index]));
    this.#byName = new Map(entries.flatMap(answersAt).map((answer) => [answer.name, answer]));
  }

  get(measure: string): Answer | undefined {
    return this.#byName.get(measure);
  }

  valuesOf(measure: string): Answer['values'] {
    return this.get(measure)?.values;
  }

  conditionsOf(measure: string): Condition[] {
    return this.get(measure)?.conditions ?? [];
  }

  /** Those that stand earlier in the study than a step. */
  before({ step, role }: Placed): Answer[] {
    const at = this.#order.get(step)!;
    return [...this.#byName.values()].filter(
      ({ placed }) => placed.role === role && this.#order.get(placed.step)! < at,
    );
  }

  /** The route on which an earlier answer is given only after a step, if there is one. */
  comesTooLate({ placed }: Answer, at: Placed): string | undefined {
    const shared = placed.groups.findLast((group) => at.groups.includes(group));
    return shared?.kind === 'block' && shared.shuffle
      ? `when "${shared.id}" is shuffled into another order`
      : undefined;
  }

  /** A route on which someone comes to a step without an earlier answer, if there is one. `given` holds for them too. */
  isLacking(answer: Answer, at: Placed, given: Condition[] = []): string | undefined {
    const { placed } = answer;
    if (!this.#wavesBehind(at.wave).includes(placed.wave))
      return `for someone who missed wave ${placed.wave}`;
    const without = at.arms.find((arm) => !placed.arms.some(({ id }) => id === arm.id));
    if (without) return `in the arm "${without.id}"`;
    const known = [...conditionsOn(at), ...given];
    const [chain, here] = [chainOf(placed), chainOf(at)];
    for (const [index, block] of placed.groups.entries()) {
      const branch = chain[index + 1]!;
      if (block.kind !== 'block' || (block.pick ?? Infinity) >= block.steps.length || here.includes(branch))
        continue;
      const isFirst = { from: `${block.id}.first`, equals: branch.id };
      if (counterexample(known, [isFirst], this)) return `when "${block.id}" does not pick "${branch.id}"`;
    }
    return this.comesTooLate(answer, at) ?? counterexample(known, answer.conditions, this);
  }

  /** A wave, and those that everyone in it has completed. */
  #wavesBehind(wave: number): number[] {
    const { needs } = requirementOf(this.#study, wave);
    return needs >= 1 && needs < wave ? [wave, ...this.#wavesBehind(needs)] : [wave];
  }
}
