import type { Random } from '../../../shared/random.ts';
import type { LobbyStep } from '../../../shared/steps/lobby.ts';
import type { RepeatStep } from '../../../shared/steps/repeat.ts';
import type { Measure } from '../../../shared/study/measures.ts';
import { repeatsOf } from '../../../shared/study/outline.ts';
import type { Study } from '../../../shared/study/study.ts';
import type { Draw } from '../../db/schema/enrolments.ts';

export function drawRounds(repeat: RepeatStep, random: Random): Draw[] {
  return random
    .shuffle(repeat.bank)
    .slice(0, repeat.sample)
    .map((item) => ({
      item: item.id,
      swapped: random.next() < 0.5,
      levels: Object.fromEntries(
        Object.entries(repeat.draw).map(([name, levels]) => [name, random.pick(Object.keys(levels))]),
      ),
    }));
}

type Draws = Record<string, Draw[]>;

/**
 * The members' draws, with what they `share` drawn once for all and what they `split` dealt out as evenly as it
 * goes. Each member has the same chance of each item and level as someone who is drawn alone.
 */
export function drawForGroup(
  study: Study,
  { share, split }: LobbyStep,
  members: Draws[],
  random: Random,
): Draws[] {
  const dealt = structuredClone(members);
  for (const repeat of repeatsOf(study)) {
    for (const [round, { item, swapped, levels: shared }] of drawRounds(repeat, random).entries()) {
      const draws = dealt.flatMap((member) => member[repeat.id]?.[round] ?? []);
      if (share.includes(repeat.id)) for (const draw of draws) Object.assign(draw, { item, swapped });
      for (const [name, levels] of Object.entries(repeat.draw)) {
        const key = `${repeat.id}.${name}`;
        if (!share.includes(key) && !split.includes(key)) continue;
        const deck = share.includes(key) ? [shared[name]!] : random.shuffle(Object.keys(levels));
        for (const [index, draw] of random.shuffle(draws).entries())
          draw.levels[name] = deck[index % deck.length]!;
      }
    }
  }
  return dealt;
}

/** What was drawn for a person, as measures: the levels of each round, and the first step of each random block. */
export function drawnMeasures(study: Study, draws: Draws): Measure[] {
  const repeats = repeatsOf(study).map(({ id }) => id);
  return Object.entries(draws).flatMap(([id, drawn]): Measure[] =>
    repeats.includes(id)
      ? drawn.flatMap(({ item, levels }) =>
          Object.entries(levels).map(([name, value]) => ({ name: `${id}.${name}`, item, value })),
        )
      : drawn.slice(0, 1).map(({ item }) => ({ name: `${id}.first`, item: null, value: item })),
  );
}
