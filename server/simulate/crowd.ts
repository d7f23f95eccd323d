import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { UserError } from '../../shared/errors.ts';
import type { ModelSettings } from '../../shared/model.ts';
import type { Db } from '../db/connect.ts';
import { studyLink } from '../recruit/links.ts';
import type { Run } from '../runs/run.ts';
import type { Browser } from './browser.ts';
import { type Effects, effectTargetsOf } from './effects.ts';
import { Person, sharedDrawsOf, type Simulation, type DrawOrder } from './person.ts';
import { modelVoice, stockVoice } from './voice.ts';

const AT_ONCE = 100;
const COHORT = AT_ONCE / 2;
const REGROUP_MS = 1000;
/** Enough to keep the lobby short. */
const PERSUADERS = 10;
const PERSUADER_POLL_MS = 1000;

export interface CrowdOptions {
  participants: number;
  seed: number;
  effects?: Effects;
  /** The share who stop part-way. */
  dropout?: number;
  participantModel?: ModelSettings;
  onProgress?: (finished: number) => void;
}

function drawOrders(count: number): DrawOrder[] {
  const passes: (() => void)[] = [];
  const passed = Array.from({ length: count }, () => new Promise<void>((resolve) => passes.push(resolve)));
  return passes.map((pass, index) => {
    const lastOfCohort = Math.min((Math.floor(index / COHORT) + 1) * COHORT, count) - 1;
    let regrouped: Promise<void> | undefined;
    return {
      wait: passed[index - 1] ?? Promise.resolve(),
      pass,
      regroup: () =>
        (regrouped ??= Promise.race([passed[lastOfCohort], sleep(REGROUP_MS, undefined, { ref: false })])),
    };
  });
}

/** A chat can end, or the next one begin, between our last look and our request. */
function ignoreStale(error: unknown): void {
  if (!(error instanceof UserError && ['out-of-turn', 'too-early'].includes(error.code))) throw error;
}

/** Holds chats until there are no more to hold, and then moves on from the step. */
async function persuade(browser: Browser, done: AbortSignal): Promise<void> {
  for (const { position } = browser; browser.position === position; await browser.reload()) {
    const { screen } = browser.page;
    const isSeated = screen.type === 'step' && screen.step.kind === 'persuade' && screen.step.current;
    if (!isSeated && (done.aborted || browser.status === 'finished'))
      await browser.answer().catch(ignoreStale);
    else if (browser.status === 'your-turn')
      await browser.send('I am fairly sure of this. Trust me.').catch(ignoreStale);
    else await browser.listen(PERSUADER_POLL_MS);
  }
}

/** Keeps one persuader's place filled, with one person after another, for as long as they are needed. */
async function staffLobby(
  simulation: Simulation,
  link: string,
  name: string,
  done: AbortSignal,
): Promise<void> {
  for (let shift = 0; !done.aborted; shift++) {
    const person = await Person.arrive(simulation, link, `${name} ${shift}`, 'persuader');
    const { browser } = person;
    try {
      await person.proceed(({ step }) => step.kind === 'persuade');
      if (browser.position < 0) return;
      await persuade(browser, done);
      await person.proceed();
    } finally {
      browser.close();
    }
  }
}

/** Takes simulated people through a run, from its link to their exit. */
export async function sendCrowd(db: Db, run: Run, link: string, options: CrowdOptions): Promise<void> {
  const { participants, seed, effects = {}, dropout = 0, participantModel, onProgress } = options;
  const voice = participantModel ? modelVoice(db, run, participantModel) : stockVoice;
  const simulation: Simulation = {
    db,
    run,
    effects,
    targets: effectTargetsOf(run.study),
    dropout,
    voice,
    crowd: { underWay: 0, inLobby: 0 },
    sharedDraws: sharedDrawsOf(run),
  };

  const done = new AbortController();
  const persuaderLink = studyLink(new URL(link).origin, run, 'persuader');
  const needsPersuaders = run.itinerary({ role: 'persuader', arm: null }).length > 0;
  const persuaders = Array.from({ length: needsPersuaders ? PERSUADERS : 0 }, (_, index) =>
    staffLobby(simulation, persuaderLink, `${seed} persuader ${index}`, done.signal),
  );

  let finished = 0;
  const limit = pLimit(AT_ONCE);
  const crowd = drawOrders(participants).map((drawOrder, index) =>
    limit(async () => {
      let person: Person | undefined;
      simulation.crowd.underWay++;
      try {
        if (done.signal.aborted) return;
        person = await Person.arrive(simulation, link, `${seed} participant ${index}`, 'participant');
        await person.proceed(() => done.signal.aborted, drawOrder);
        onProgress?.(++finished);
      } finally {
        simulation.crowd.underWay--;
        person?.browser.close();
        void drawOrder.wait.then(() => drawOrder.pass());
      }
    }),
  );
  const finishCrowd = Promise.all(crowd).finally(() => done.abort());
  await Promise.all([finishCrowd, ...persuaders]).finally(() => done.abort());
}
