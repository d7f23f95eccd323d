import { extent } from 'd3-array';
import { fetch } from 'undici';
import { createRandom, type Random } from '../../shared/random.ts';
import { isRandomBlock } from '../../shared/steps/block.ts';
import type { ChatStatus } from '../../shared/steps/chat.ts';
import type { Role } from '../../shared/steps/kind.ts';
import type { StepInstance } from '../../shared/study/itinerary.ts';
import type { Value } from '../../shared/study/primitives.ts';
import { conditionsOn } from '../../shared/study/references.ts';
import type { Db } from '../db/connect.ts';
import type { Enrolment } from '../db/schema/enrolments.ts';
import { loadVisitor } from '../flow/admission/visitor.ts';
import { contextAt, loadEnrolment } from '../flow/context.ts';
import { scopeOf } from '../flow/scope.ts';
import type { Simulator } from '../flow/steps/behaviour.ts';
import { behaviourOf } from '../flow/steps/index.ts';
import { instanceAt, type Run } from '../runs/run.ts';
import { digest } from '../secrets.ts';
import { Browser } from './browser.ts';
import { type Effects, type EffectTarget, pickByWeight, tilt } from './effects.ts';
import type { Voice } from './voice.ts';

const LOBBY_POLL_MS = 500;
/** Longer than a server takes to look at its lobby. */
const STRANDED_MS = 3000;

/** What all simulated people of one run share. */
export interface Simulation {
  db: Db;
  run: Run;
  effects: Effects;
  targets: Map<string, EffectTarget>;
  dropout: number;
  voice: Voice;
  /** The participants who are under way, and those of them who wait for a group. */
  crowd: { underWay: number; inLobby: number };
  /** The positions between which people draw from a counter that they share: for an arm, a block or a quota. */
  sharedDraws: { first: number; last: number };
}

export function sharedDrawsOf(run: Run): Simulation['sharedDraws'] {
  const inBlocks = [...run.arms.keys()].flatMap((arm) =>
    run
      .itinerary({ role: 'participant', arm })
      .flatMap(({ groups }, position) => (groups.some(isRandomBlock) ? [position] : [])),
  );
  const [first, last] = extent([run.assignAt, ...run.quotas.map(({ position }) => position), ...inBlocks]);
  // From the last step that everyone is shown, a branch may lead straight to the first draw.
  const before = run.itinerary({ role: 'participant', arm: null }).slice(0, first);
  return { first: before.findLastIndex((instance) => conditionsOn(instance).length === 0) + 1, last: last! };
}

/** Lets people be assigned in a fixed order, so that the same seed gives the same data. */
export interface DrawOrder {
  wait: Promise<void>;
  pass(): void;
  /** The draw leaves people in single file. Waiting a moment for the next few lets them share statements again. */
  regroup(): Promise<void>;
}

/** One simulated person. They act only through the protocol, and read the database only to learn their arm and step. */
export class Person {
  readonly browser: Browser;
  readonly #simulation: Simulation;
  readonly #role: Role;
  readonly #secret: string;
  readonly #random: Random;
  readonly #instructions: string[] = [];
  #enrolment?: Enrolment;

  private constructor(simulation: Simulation, role: Role, secret: string, browser: Browser) {
    this.#simulation = simulation;
    this.#role = role;
    this.#secret = secret;
    this.browser = browser;
    this.#random = createRandom(`${secret} ${simulation.run.wave}`);
  }

  /** The same name is the same person, in every wave. */
  static async arrive(simulation: Simulation, link: string, name: string, role: Role): Promise<Person> {
    const secret = digest(name);
    return new Person(
      simulation,
      role,
      secret,
      await Browser.open(link, { cookie: `suasion_browser=${secret}` }),
    );
  }

  /** Answers steps until the study ends or `until` says to hand back. */
  async proceed(
    until: (instance: StepInstance) => boolean = () => false,
    drawOrder?: DrawOrder,
  ): Promise<void> {
    const { run, dropout } = this.#simulation;
    const { first, last } = this.#simulation.sharedDraws;
    const { browser } = this;
    const drops = this.#role === 'participant' && this.#random.next() < dropout;
    let dropAt: number | undefined;
    while (browser.page.screen.type === 'step') {
      const { position, step: view } = browser.page.screen;
      if (position > 0) await this.#lookUpEnrolment();
      const itinerary = run.itinerary({ role: this.#role, arm: this.#enrolment?.arm ?? null });
      const instance = this.#enrolment ? instanceAt(run, this.#enrolment) : itinerary[0]!;
      if (until(instance)) return;
      const isHurried = run.hasLobby || instance.step.maxSeconds !== undefined;
      if (position >= last && !isHurried) await drawOrder?.regroup();
      if (drops && this.#enrolment?.arm) {
        dropAt ??=
          position + this.#random.int(itinerary.findIndex(({ step }) => step.kind === 'debrief') - position);
      }
      if ('text' in view && view.text) this.#instructions.push(view.text);
      const answer =
        position >= (dropAt ?? Infinity) && instance.step.kind !== 'debrief'
          ? undefined
          : await behaviourOf(instance.step).simulate(
              instance.step,
              view,
              this.#simulator(instance),
              await this.#scope(instance),
            );
      if (browser.position !== position) continue;
      if (answer === undefined || browser.status === 'failed') {
        await browser.request('stop', {});
        return;
      }

      if (position >= first - 1) await drawOrder?.wait;
      await browser.answer(answer);
      if (browser.position >= last || browser.status === 'lobby') drawOrder?.pass();
    }
  }

  /** Once everyone who is under way waits for a group, none can form, and they give up without sitting out the wait. */
  async #waitForTurn(): Promise<ChatStatus | undefined> {
    const { browser } = this;
    const { crowd } = this.#simulation;
    const { screen } = browser.page;
    const view = screen.type === 'step' ? screen.step : undefined;
    if (view?.kind !== 'lobby' && !(view?.kind === 'chat' && view.noSkipping)) return browser.waitForTurn();
    for (let hopefulAt = Date.now(); browser.status === 'waiting' || browser.status === 'lobby';) {
      const waits = Number(browser.status === 'lobby');
      crowd.inLobby += waits;
      await browser.listen(LOBBY_POLL_MS);
      if (browser.status === 'waiting' || browser.status === 'lobby') await browser.reload();
      if (crowd.inLobby < crowd.underWay) hopefulAt = Date.now();
      if (browser.status === 'lobby' && Date.now() - hopefulAt > STRANDED_MS)
        await browser.request('stop', {});
      crowd.inLobby -= waits;
    }
    return browser.status;
  }

  async #lookUpEnrolment(): Promise<void> {
    const { db, run } = this.#simulation;
    const { link } = this.browser;
    const caller = {
      link: link.pathname + link.search,
      browser: digest(this.#secret),
      origin: link.origin,
      device: 'desktop' as const,
    };
    this.#enrolment = this.#enrolment
      ? await loadEnrolment(db, this.#enrolment.id)
      : (await loadVisitor(db, caller)).history.find(({ runId }) => runId === run.id);
  }

  async #scope(instance: StepInstance): Promise<ReturnType<typeof scopeOf>> {
    const { db, run } = this.#simulation;
    if (this.#enrolment) return (await contextAt(db, run, this.#enrolment, instance)).scope;
    return scopeOf(run, { pseudonym: '', role: this.#role, arm: null, draws: {} }, instance);
  }

  #simulator({ step }: StepInstance): Simulator {
    const { effects, targets, voice } = this.#simulation;
    const { browser } = this;
    const random = this.#random;
    const effect = effects[this.#enrolment?.arm ?? ''] ?? 0;
    function tilted(
      measures: readonly string[],
      values: readonly Value[],
      weights: readonly number[],
    ): readonly number[] {
      const target = measures.map((name) => targets.get(`${step.id}.${name}`)).find(Boolean);
      // A value that decides several measures, as a gift does, is not itself what an outcome counts.
      const isCounted = measures.length === 1 && target?.favours !== undefined;
      const scores = values.map((value) =>
        typeof value === 'number' && !isCounted ? value : Number(String(value) === String(target?.favours)),
      );
      return tilt(scores, weights, effect * (target?.scale ?? 0));
    }
    return {
      random,
      draw: (measures, values, weights) => pickByWeight(values, tilted(measures, values, weights), random),
      drawTogether(measures, answers) {
        let weights: readonly number[] = answers.map(() => 1);
        for (const [index, name] of measures.entries())
          weights = tilted(
            [name],
            answers.map((answer) => answer[index]!),
            weights,
          );
        return pickByWeight(answers, weights, random);
      },
      talk: async (turns, say) => {
        for (let turn = 0; (await this.#waitForTurn()) === 'your-turn' && turn < turns; turn++) {
          const deed = await say?.(browser.messages.at(-1)?.text ?? '', turn);
          await browser.send(deed ?? (await voice(this.#instructions, browser.messages, random)));
        }
      },
      visit: async (url, method = 'GET') => {
        await (
          await fetch(new URL(url, browser.link), { method, headers: { cookie: browser.cookie } })
        ).arrayBuffer();
      },
    };
  }
}
