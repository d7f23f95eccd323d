import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../../shared/errors.ts';
import type { ChatUpdate, ExitScreen, Page, RequestName, Requests } from '../../shared/protocol.ts';
import { createRandom, type Random } from '../../shared/random.ts';
import type { ChatMessage } from '../../shared/steps/chat.ts';
import { digest } from '../../server/secrets.ts';
import { Browser } from '../../server/simulate/browser.ts';

/** Every prompt and every piece of reasoning holds this word. */
export const HIDDEN = 'HIDDEN';
// The pauses of the real page.
const REOPEN_MS = 2000;
const RESEND_MS = 2500;
const SYNC_EVERY_MS = 2000;

/** A participant who reconnects and resends as the real page does, and remembers all that they were told. */
export class Witness {
  readonly secret: string;
  /** What the server acknowledged: answers by step, and the texts of messages. */
  readonly answers = new Map<string, unknown>();
  readonly sent: string[] = [];
  readonly shown: ChatMessage[] = [];
  readonly complaints: string[] = [];
  exit?: ExitScreen;
  connections = 0;
  resent = 0;
  longestWaitMs = 0;
  readonly #random: Random;
  readonly #link: () => string;
  readonly #signal: AbortSignal;
  #browser?: Browser;

  /** `link` leads to any server that is up. `signal` makes the person give up. */
  constructor(name: string, link: () => string, signal: AbortSignal) {
    this.secret = digest(name);
    this.#random = createRandom(name);
    this.#link = link;
    this.#signal = signal;
  }

  async takePart(): Promise<void> {
    const turns = 2 + this.#random.int(3);
    const leavesAt = this.#random.next() < 0.05 ? 1 + this.#random.int(3) : undefined;
    try {
      for (let browser = await this.#connect(); !this.exit; browser = await this.#connect()) {
        const { position, status } = browser;
        if (status === 'lobby') await this.#awaitGroup(browser);
        else if (status === 'waiting') await this.#awaitReply(browser);
        else if (browser.page.screen.type === 'paused')
          await sleep(REOPEN_MS).then(() => this.#reopen(browser));
        else if (position === leavesAt) await this.#insist('stop', {});
        else await this.#act(browser, turns);
      }
    } catch (error) {
      this.complaints.push(this.#signal.aborted ? 'never reached an exit' : `was refused: ${String(error)}`);
    } finally {
      this.#browser?.close();
    }
  }

  /** Drops the connection with no goodbye. */
  cut(): void {
    const transport = this.#browser?.socket.io.engine?.transport as
      { ws?: { terminate(): void } } | undefined;
    transport?.ws?.terminate();
  }

  async #act({ page: { screen }, position, status }: Browser, turns: number): Promise<void> {
    if (screen.type !== 'step') throw new Error('There is no step to take.');
    const random = this.#random;
    await sleep(random.int(1500));
    if (status === 'failed') {
      await (random.next() < 0.8 ? this.#insist('retry', { position }) : this.#insist('stop', {})).catch(
        () => this.#insist('stop', {}), // There is a limit on retries.
      );
    } else if (status === 'your-turn' && (this.sent.length < turns || isInGroup(screen))) {
      const id = `m${this.sent.length}`;
      // Letters only: in a group, a long run of digits is withheld as a phone number.
      const text = `${id} of ${this.secret.replace(/\d/g, (digit) => 'ghijklmnop'[Number(digit)]!)}`;
      if (await this.#unlessOvertaken(screen, this.#insist('send', { position, id, text })))
        this.sent.push(text);
    } else {
      const { step } = screen;
      let answer = {};
      if (step.kind === 'consent') answer = { agree: true, version: step.version };
      if (step.kind === 'survey') answer = { values: { q1: random.int(101) } };
      if (step.kind === 'donation') answer = { amount: random.pick(step.choices), charity: 'charity' };
      await this.#insist('answer', { position, answer });
      // Admission can stop while someone reads the consent form.
      if (this.#browser?.page.screen.type !== 'paused') this.answers.set(step.kind, answer);
    }
  }

  #reopen({ link }: Browser): Promise<void> {
    return this.#insist('open', { link: link.pathname, device: 'desktop' });
  }

  /** In a group, time runs out and people leave, so a request can come too late. Returns whether it was in time. */
  async #unlessOvertaken(screen: Page['screen'], request: Promise<void>): Promise<boolean> {
    try {
      await request;
      return true;
    } catch (error) {
      if (!isInGroup(screen) || !(error instanceof UserError) || error.code !== 'out-of-turn') throw error;
      await this.#reopen(await this.#connect());
      return false;
    }
  }

  async #awaitGroup(browser: Browser): Promise<void> {
    await browser.listen(SYNC_EVERY_MS);
    await this.#reopen(browser);
  }

  async #awaitReply({ position, page }: Browser): Promise<void> {
    const started = performance.now();
    for (let browser; (browser = await this.#connect()).status === 'waiting';) {
      await browser.listen(SYNC_EVERY_MS);
      if (browser.status === 'waiting')
        await this.#unlessOvertaken(
          page.screen,
          this.#insist('sync', { position, after: browser.messages.length }),
        );
    }
    this.longestWaitMs = Math.max(this.longestWaitMs, performance.now() - started);
  }

  /** Sends the same request until a server takes or refuses it. */
  async #insist<Name extends Exclude<RequestName, 'payIfStopped'>>(
    name: Name,
    request: Requests[Name],
  ): Promise<void> {
    for (; ; this.resent++) {
      const browser = await this.#connect();
      try {
        return this.#hear(await browser.request(name, request));
      } catch (error) {
        if (!isPassing(error)) throw error;
        if (browser.socket.connected) await sleep(RESEND_MS);
      }
    }
  }

  async #connect(): Promise<Browser> {
    for (; ; await sleep(REOPEN_MS)) {
      this.#signal.throwIfAborted();
      if (this.#browser?.socket.connected) return this.#browser;
      try {
        const browser = await Browser.open(this.#link(), { cookie: `suasion_browser=${this.secret}` });
        this.#browser = browser;
        this.connections++;
        this.#hear(browser.page);
        browser.socket.on('chat', (update) => this.#hear(update));
        browser.socket.on('replaced', () => this.complaints.push('was replaced, with only one tab open'));
        return browser;
      } catch (error) {
        if (!isPassing(error)) throw error;
      }
    }
  }

  #hear(told: Page | ChatUpdate | null): void {
    if (!told) return;
    if (JSON.stringify(told).includes(HIDDEN)) this.complaints.push('was sent reasoning or a prompt');
    if ('messages' in told) this.shown.push(...told.messages);
    else if (told.screen.type === 'exit') this.exit ??= told.screen;
    else if (told.screen.type === 'step' && 'messages' in told.screen.step)
      this.shown.push(...told.screen.step.messages);
  }
}

function isInGroup(screen: Page['screen']): boolean {
  return screen.type === 'step' && screen.step.kind === 'chat' && screen.step.noSkipping === true;
}

function isPassing(error: unknown): boolean {
  return error instanceof UserError && ['internal', 'unavailable'].includes(error.code);
}
