import { setTimeout as sleep } from 'node:timers/promises';
import { sql, type SQL } from 'drizzle-orm';
import pg from 'pg';
import { memoize } from '../../shared/memoize.ts';
import { DEFAULT_TIMEOUT_SECONDS, type ModelSettings } from '../../shared/model.ts';
import { anyOf, batched } from '../db/batch.ts';
import type { Db } from '../db/connect.ts';
import type { Seat } from '../../shared/study/cast.ts';
import { log } from '../log.ts';
import { waitLeftMs } from '../models/rate-limit.ts';
import { warnOfFailure } from '../repeat.ts';
import { noteModelFailure } from '../runs/outages.ts';
import { loadRun } from '../runs/run.ts';
import { fromNow } from '../conversations/conversation.ts';
import { automatedSeatDue, nextTurn, tableOf } from '../conversations/format.ts';
import type { Snapshot } from '../conversations/snapshot.ts';
import type { CallRecord, TurnResult, TurnStore } from '../conversations/store.ts';
import { announce, type Audience } from './audience.ts';
import { compose, type Composed } from './compose.ts';
import { cueFor } from './cue.ts';
import { advance, loadChat, type OpenChat, reread } from './open-chat.ts';

const STORE_TRIES = 30;
/** Nobody is told of a delay that is shorter than this. */
const SHORTEST_DELAY_MS = 5000;
/** Why a call is cancelled when the person has stopped waiting for it. */
const PERSON_LEFT = 'timeout: People left because no reply came.';

/** The right to write the replies that are owed, for as long as `attempt` is the conversation's latest. */
export interface Claim {
  attempt: number;
  version: number;
}

type ClaimRow = Claim & { id: string; enrolment_id: string; step: string; round: number };

/** PostgreSQL's classes 22 and 23: it will refuse these values however often it is asked. */
function isUnstorable(error: unknown): boolean {
  return error instanceof pg.DatabaseError && /^2[23]/.test(error.code ?? '');
}

interface Writing {
  chat: OpenChat;
  attempt: number;
  startedAt: number;
  call: AbortController;
  /** Those that the message under way calls. */
  models: { reply?: ModelSettings; screening?: ModelSettings };
}

/** A signal is slow to make. One serves all of a conversation's turns, as it fires only when no more will follow. */
const controllerOf = memoize((_chat: OpenChat) => new AbortController());

/** One seat's message, and the conversation as it was when the seat began to write. */
interface Draft {
  seat: string;
  read: Snapshot;
  composed: Composed;
  delayMs?: number;
}

/** A reply is late after a third of the time that its models are allowed, or behind a rate limit. */
function isDelayed({ chat, startedAt, ...writing }: Writing): boolean {
  const models = Object.values(writing.models).filter((model) => model !== undefined);
  if (models.length === 0) return false;
  const allowedMs =
    1000 * Math.max(...models.map((model) => model.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS));
  const lateAfterMs = Math.max(allowedMs / 3, chat.run.minReplyMs + SHORTEST_DELAY_MS);
  return (
    performance.now() - startedAt > lateAfterMs ||
    models.some((model) => waitLeftMs(model) > SHORTEST_DELAY_MS)
  );
}

type Stored = TurnResult & Required<Pick<TurnResult, 'next'>>;

function headOf(chat: OpenChat, attempt: number, seat: string, now: Snapshot): Omit<TurnResult, 'calls'> {
  const { id: conversation, version, turn, messages } = now;
  const isNextForCertain = chat.policy.clock === 'message' || chat.cast.length === 1;
  const seq = isNextForCertain ? messages.length + 1 : null;
  return { conversation, attempt, version, seat, turn, seq, budget: chat.run.id };
}

/** What to store for a draft, if the conversation is still as `now`. */
function resultOf(
  { chat, attempt }: Writing,
  { seat, read, composed, delayMs }: Draft,
  now: Snapshot,
): Stored {
  const { outcome, calls, text, flags, event, reasoning } = composed;
  const speaks = outcome === 'message';
  const table = tableOf(chat, now, speaks ? seat : undefined);
  const next =
    outcome === 'failed'
      ? { turn: now.turn, due: now.due, state: 'failed' as const }
      : nextTurn(
          chat,
          table,
          chat.policy.after(now, { seat, wrote: speaks, readTurn: read.turn }, table),
          now,
        );
  const head = headOf(chat, attempt, seat, now);
  if (speaks) head.seq = now.messages.length + 1;
  return Object.assign(head, { next, speaks, calls, text, flags, event, reasoning, delayMs });
}

/** Writes the replies that are owed. A live server keeps renewing its leases, so only a dead one's run out. */
export class Replies {
  readonly leaseSeconds: number;
  readonly #db: Db;
  readonly #store: TurnStore;
  readonly #audience: Audience;
  readonly #underWay = new Map<Promise<void>, Writing>();

  constructor(db: Db, store: TurnStore, audience: Audience, leaseSeconds: number) {
    this.#db = db;
    this.#store = store;
    this.#audience = audience;
    this.leaseSeconds = leaseSeconds;
  }

  /** Starts on a reply, and does not wait for it. If this fails, the lease runs out and a sweep retakes it. */
  start(chat: OpenChat, claim: Claim): void {
    const { attempt, version } = claim;
    const writing = { chat, attempt, startedAt: performance.now(), call: controllerOf(chat), models: {} };
    const work: Promise<void> = this.#writeAll(writing, version)
      .catch((err: unknown) => log.error({ err, conversation: chat.snapshot.id }, 'A reply was not written.'))
      .finally(() => this.#underWay.delete(work));
    this.#underWay.set(work, writing);
  }

  /** Writes the reply if it is owed and nobody is on it, as with an opening message. */
  async resume(chat: OpenChat): Promise<void> {
    const claim = await this.#claimUnattended(chat.snapshot.id);
    if (claim) this.start(chat, claim);
  }

  async retry(chat: OpenChat): Promise<void> {
    const [claim] = await this.#claim(sql`id = ${chat.snapshot.id} and state = 'failed'`);
    if (claim) this.start(chat, claim);
  }

  /** Keeps the turns under way for this server, and marks those that are late. */
  async renewLeases(seconds = this.leaseSeconds): Promise<void> {
    const held = [...this.#underWay.values()].map((writing) => ({
      id: writing.chat.snapshot.id,
      attempt: writing.attempt,
      delayed: isDelayed(writing),
    }));
    if (held.length === 0) return;
    // Rows that are being written now need no renewal, and waiting for them could deadlock with that write.
    await this.#db.execute(sql`
      with renewed as (
        select c.id, delayed from conversations c
        join json_to_recordset(${JSON.stringify(held)}) as held (id bigint, attempt int, delayed bool) using (id, attempt)
        where c.id = any(${sql.param(held.map(({ id }) => id))}) and state = 'owed'
        for no key update of c skip locked)
      update conversations c
      set deadline = ${fromNow(seconds)}, delayed_at = case when delayed then now() else delayed_at end
      from renewed where c.id = renewed.id`);
  }

  /** Cancels the late replies that nobody is waiting for any more. */
  async cancelUnwanted(): Promise<void> {
    const late = [...this.#underWay.values()].filter(isDelayed);
    if (late.length === 0) return;
    const { rows } = await this.#db.execute<{ id: string }>(sql`
      select id from conversations
      where id = any(${sql.param(late.map(({ chat }) => chat.snapshot.id))}) and state <> 'closed'`);
    const wanted = new Set(rows.map(({ id }) => Number(id)));
    for (const { chat, call } of late) if (!wanted.has(chat.snapshot.id)) call.abort(PERSON_LEFT);
  }

  /**
   * Takes over the turns of servers that died. An overloaded server renews its own leases late. Were it to retake
   * those turns too, it would pay for each twice, and never catch up.
   */
  async retakeExpired(): Promise<void> {
    const own = [...this.#underWay.values()].map(({ chat }) => chat.snapshot.id);
    const claims = await this.#claim(sql`id in (
      select c.id from enrolments e join conversations c on c.enrolment_id = e.id
      where e.ending is null and c.state = 'owed' and c.deadline <= now() and not c.human and not c.id = ${anyOf(own)}
      limit 1000 for no key update of c skip locked)`);
    await Promise.all(
      claims.map(async (claim) => {
        const run = await loadRun(this.#db, claim.run_id);
        const chat = await loadChat(this.#db, run, { ...claim, enrolmentId: Number(claim.enrolment_id) });
        if (chat) this.start(chat, claim);
      }),
    );
  }

  /** Resolves once no reply is under way. */
  async finish(): Promise<void> {
    while (this.#underWay.size > 0) await Promise.all(this.#underWay.keys());
  }

  /** Gives up the replies under way, for another server to retake at once. */
  async abandon(): Promise<void> {
    const calls = [...this.#underWay.values()].map(({ call }) => call);
    await this.renewLeases(0).finally(() => calls.forEach((call) => call.abort()));
  }

  /** Where two tabs ask together, only the first is given the claim. */
  readonly #claimUnattended = batched(async (ids: number[]) => {
    const claims = await this.#claim(sql`id in (
      select id from conversations where id = ${anyOf(ids)} and state = 'owed' and deadline <= now()
      order by id for no key update)`);
    const byId = new Map(claims.map((claim) => [Number(claim.id), claim]));
    return ids.map((id, index) => (ids.indexOf(id) === index ? byId.get(id) : undefined));
  });

  async #claim(which: SQL): Promise<(ClaimRow & { run_id: string })[]> {
    const { rows } = await this.#db.execute<Pick<ClaimRow, keyof ClaimRow> & { run_id: string }>(sql`
      update conversations set state = 'owed', attempt = attempt + 1, deadline = ${fromNow(this.leaseSeconds)}
      where not human and ${which}
      returning id, enrolment_id, step, round, attempt, version,
        (select run_id from enrolments where enrolments.id = enrolment_id) as run_id`);
    return rows;
  }

  /** Lets each model or script that is due write in turn. */
  async #writeAll(writing: Writing, version: number): Promise<void> {
    const { chat } = writing;
    if (chat.snapshot.version !== version) await reread(this.#db, chat);
    for (;;) {
      const seat = automatedSeatDue(tableOf(chat, chat.snapshot), chat.snapshot);
      if (!seat || !(await this.#write(writing, seat))) return;
      writing.startedAt = performance.now();
    }
  }

  /** Returns whether this attempt still owes a message afterwards. */
  async #write(writing: Writing, seat: Seat): Promise<boolean> {
    const { chat, startedAt } = writing;
    const { signal } = writing.call;
    const read = chat.snapshot;
    const cue = await cueFor(this.#db, chat, seat);
    const isModel = cue.persona.kind === 'model' && !cue.opening;
    writing.models = isModel
      ? { reply: cue.persona as ModelSettings, screening: chat.run.study.screening }
      : {};
    const record = (calls: CallRecord[]): Promise<void> => this.#record(writing, seat.id, read, calls);
    let composed: Composed | undefined;
    try {
      composed = await compose(chat, cue, {
        signal,
        onRetry: (failed) => record([{ ...failed, purpose: 'reply' }]),
      });
      if (signal.aborted) {
        await record(composed.calls);
        // A call that never went out was held up by a rate limit, which is no fault of the model.
        if (signal.reason === PERSON_LEFT && composed.calls.at(-1)?.latencyMs)
          await this.#noteFailure(writing, composed, PERSON_LEFT);
        return false;
      }
      if (!seat.persona) composed.flags = [...(composed.flags ?? []), 'stand-in'];
      const early = chat.run.minReplyMs - (performance.now() - startedAt);
      if (early > 0 && composed.outcome === 'message' && chat.step.kind === 'chat') await sleep(early);
      const delayMs = Math.round(performance.now() - startedAt);
      return await this.#settle(writing, { seat: seat.id, read, composed, delayMs });
    } catch (error) {
      // Left to its lease, a turn that always breaks would be paid for again and again, and never end.
      const failed: Composed = { outcome: 'failed', calls: composed?.calls ?? [], event: 'failure' };
      if (!signal.aborted) await this.#settle(writing, { seat: seat.id, read, composed: failed });
      throw error;
    }
  }

  /** Stores a draft after whatever people have written meanwhile, and shows it. Returns whether more is owed. */
  async #settle(writing: Writing, draft: Draft): Promise<boolean> {
    const { chat, attempt } = writing;
    const { seat, read, composed } = draft;
    for (let now = read; ;) {
      const result = resultOf(writing, draft, now);
      if (await this.#keep(result, writing.call.signal)) {
        await this.#noteFailure(writing, composed);
        this.#show(chat, now, result);
        return result.next.state === 'owed';
      }
      now = await reread(this.#db, chat);
      const isOurs = now.attempt === attempt;
      const isOwed = isOurs && now.state === 'owed';
      // It was stored after all, and word of the commit was lost.
      const hasMessage = now.messages.slice(read.messages.length).some((message) => message.seat === seat);
      if (isOurs && (hasMessage || now.state === 'failed')) return isOwed;
      if (isOwed && now.due.includes(seat)) continue;
      // A call that was overtaken cost money too.
      await this.#record(writing, seat, read, composed.calls);
      await this.#noteFailure(writing, composed);
      return isOwed;
    }
  }

  async #record(
    { chat, attempt, call }: Writing,
    seat: string,
    read: Snapshot,
    calls: CallRecord[],
  ): Promise<void> {
    await this.#keep({ ...headOf(chat, attempt, seat, read), calls }, call.signal);
  }

  /** Holds a failed turn against the model whose call failed last. */
  async #noteFailure({ chat, models }: Writing, { outcome, calls }: Composed, cause?: string): Promise<void> {
    const call = calls.at(-1);
    const settings = models[call?.purpose === 'screening' ? 'screening' : 'reply'];
    if (outcome !== 'failed' || !settings || !call?.error) return;
    const failure = { settings, enrolmentId: chat.snapshot.enrolmentId, error: cause ?? call.error };
    await noteModelFailure(this.#db, chat.run, failure).catch(warnOfFailure);
  }

  #show(chat: OpenChat, before: Snapshot, result: Stored): void {
    const { seat, turn, speaks, text = null, reasoning, event, calls, next } = result;
    // A provider's error can quote the participant, so it stays in the call's record.
    const cause = calls.at(-1)?.error?.split(':')[0];
    if (event === 'failure' || event === 'withheld')
      log.warn({ run: chat.run.id, conversation: before.id, cause }, `Reply: ${event}.`);
    const message = speaks ? { seat, turn, text, author: null, senderId: null } : undefined;
    const after = advance(chat, before, next, message);
    if (speaks) chat.ownWords.set(after.messages.at(-1)!, reasoning ?? {});
    announce(this.#audience, chat, before, after);
  }

  /** A reply has been paid for and must not be sampled again, so it waits out a database restart. */
  async #keep(result: TurnResult, signal: AbortSignal, tries = STORE_TRIES): Promise<boolean> {
    try {
      return await this.#store.result(result);
    } catch (error) {
      if (tries === 1 || signal.aborted || isUnstorable(error)) throw error;
      await sleep(1000);
      return this.#keep(result, signal, tries - 1);
    }
  }
}
