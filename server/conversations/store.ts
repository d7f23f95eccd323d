// The two statements of a turn. Each takes many conversations at once, and is safe to run twice:
// it changes a conversation only if that is still at the version from which the change was worked out.
import type pg from 'pg';
import type { Typing } from '../../shared/steps/survey.ts';
import { batched } from '../db/batch.ts';
import { statementName } from '../db/prepared.ts';
import type { CallPurpose } from '../db/schema/calls.ts';
import type { ConversationState } from '../db/schema/chat.ts';
import type { MessageFlag } from '../../shared/message-flags.ts';
import type { EventType } from '../db/schema/enrolments.ts';
import type { Attempt } from '../models/generate.ts';
import type { NextTurn } from './format.ts';

/** A message that a person typed. */
export interface SentMessage {
  conversation: number;
  version: number;
  state: ConversationState;
  seat: string;
  turn: number;
  author: number;
  senderId: string;
  text: string;
  flags?: MessageFlag[];
  typing?: Typing;
  /** The message is the study's action, such as a found address. */
  acts: boolean;
  /** The sender's message that must be a minute old, for them to keep to the limit. */
  paceSeq?: number;
  next: NextTurn;
  /** Set where this message makes a reply owed, which this server then writes. */
  leaseSeconds?: number;
}

/** Sets the turn that follows. */
const NEXT_TURN = `
  version = c.version + 1, updated_at = now(), state = "nextState", turn = "nextTurn", due = "nextDue",
  due_at = case when "keepsClock" then c.due_at else now() + make_interval(secs => seconds) end`;
const NEXT_COLUMNS = '"nextState" text, "nextTurn" int, "nextDue" text[], "keepsClock" bool, seconds float8';

const STORE_MESSAGES = `
  with sent as (
    select * from json_to_recordset($1) as sent (index int, conversation bigint, version int, state text, seat text,
      turn int, author bigint, "senderId" text, text text, flags text[], typing jsonb, acts bool, "paceSeq" int,
      ${NEXT_COLUMNS}, "leaseSeconds" float8)
  ), accepted as (
    update conversations c
    set ${NEXT_TURN}, last_seq = c.last_seq + 1, attempt = c.attempt + ("leaseSeconds" is not null)::int,
      deadline = coalesce(now() + make_interval(secs => "leaseSeconds"), c.deadline)
    from sent
    where c.id = any($2) and c.id = sent.conversation and c.version = sent.version and c.state = sent.state
      and ("paceSeq" is null or now() - interval '1 minute' >
          (select created_at from messages where conversation_id = c.id and seq = "paceSeq"))
    returning sent.*, c.last_seq as seq, c.attempt, c.enrolment_id, c.step, c.round
  ), stored as (
    insert into messages (conversation_id, seq, seat, turn, author, text, flags, sender_id, typing)
    select conversation, seq, seat, turn, author, text, flags, "senderId", typing from accepted
  ), acted as (
    insert into events (enrolment_id, type, step, round, turn)
    select enrolment_id, 'action', step, round, turn from accepted where acts
    on conflict do nothing
  )
  select index, attempt from accepted`;

export type CallRecord = Attempt & { purpose: CallPurpose };

/** What came of one attempt at a turn. */
export interface TurnResult {
  conversation: number;
  attempt: number;
  version: number;
  seat: string;
  turn: number;
  /** The message that the calls were for. Null where it has none, and its number may go to another. */
  seq: number | null;
  budget: string;
  /** Absent where only calls are recorded, such as one that will be tried again. */
  next?: Omit<NextTurn, 'state'> & { state: ConversationState };
  /** There is a message to store, if only one without text. */
  speaks?: boolean;
  calls: CallRecord[];
  text?: string | null;
  flags?: MessageFlag[];
  delayMs?: number;
  event?: EventType;
  reasoning?: {
    provider: string | null;
    prompted: string | null;
    original?: string;
    screeningReason?: string;
  };
}

const STORE_RESULTS = `
  with results as (
    select * from json_to_recordset($1) as results (index int, conversation bigint, attempt int, version int,
      seat text, turn int, seq int, budget text, ${NEXT_COLUMNS},
      speaks bool, calls json, text text, flags text[],
      "delayMs" int, event text, reasoning json)
  ), current as (
    -- Where another model is due, the same attempt goes on under the same lease.
    update conversations c
    set ${NEXT_TURN}, last_seq = case when speaks then r.seq else c.last_seq end,
      deadline = case when "nextState" = 'owed' then c.deadline end
    from results r
    where c.id = any($2) and c.id = r.conversation and c.attempt = r.attempt and c.version = r.version
      and c.state = 'owed' and "nextState" is not null
    returning r.*, c.enrolment_id, c.step, c.round, c.pool
  ), shown as (
    insert into messages (conversation_id, seq, seat, turn, text, flags, delay_ms)
    select conversation, seq, seat, turn, text, flags, "delayMs" from current where speaks
  ), hidden as (
    insert into reasoning (conversation_id, seq, provider, prompted, original, screening_reason)
    select conversation, seq, provider, prompted, original, "screeningReason"
    from current, json_to_record(reasoning) as r (provider text, prompted text, original text, "screeningReason" text)
    where speaks and reasoning is not null
  ), noted as (
    insert into events (enrolment_id, type, step, round, turn)
    select person, event, step, round, turn from current, unnest(case when pool is null then array[enrolment_id]
      else array(select s.enrolment_id from seats s where conversation_id = conversation and left_at is null) end) as person
    where event is not null
  ), paid as (
    -- A call whose conversation was erased points to nobody.
    insert into calls (purpose, budget, conversation_id, seq, model, settings, input_tokens, output_tokens,
      reasoning_tokens, cost_usd, latency_ms, finish_reason, error)
    select purpose, budget, c.id, seq, model, settings, "inputTokens", "outputTokens",
      "reasoningTokens", "costUsd", "latencyMs", "finishReason", error
    from results left join conversations c on c.id = any($2) and c.id = results.conversation,
      json_to_recordset(calls) as call (purpose text, model text, settings jsonb, "inputTokens" int,
      "outputTokens" int, "reasoningTokens" int, "costUsd" float8, "latencyMs" int, "finishReason" text, error text)
    where "nextState" is null or index in (select index from current)
  )
  select index from current`;

export interface TurnStore {
  /** Undefined when the conversation has moved on, or the sender is too fast. */
  message(message: SentMessage): Promise<{ attempt: number } | undefined>;
  /** False when the conversation has moved on, or a later attempt has taken the turn over. */
  result(result: TurnResult): Promise<boolean>;
}

/** An item as the statements read it: flat, which PostgreSQL takes apart more quickly. */
function rowOf(item: SentMessage | TurnResult, index: number): object {
  const { state: nextState, turn: nextTurn, due: nextDue, seconds } = item.next ?? {};
  const flat = { index, nextState, nextTurn, nextDue, keepsClock: seconds === undefined, seconds };
  return Object.assign(flat, item, { next: undefined });
}

export function createTurnStore(pool: pg.Pool): TurnStore {
  async function run<Row extends object>(
    statement: string,
    items: (SentMessage | TurnResult)[],
  ): Promise<(Row | undefined)[]> {
    const numbered = JSON.stringify(items.map((item, index) => rowOf(item, index)));
    const { rows } = await pool.query<Row & { index: number }>({
      name: statementName(statement, items.length),
      text: statement,
      values: [numbered, items.map((item) => item.conversation)],
    });
    const byIndex = new Map(rows.map((row) => [row.index, row]));
    return items.map((_, index) => byIndex.get(index));
  }
  return {
    message: batched((messages) => run<{ attempt: number }>(STORE_MESSAGES, messages)),
    result: batched(async (results) => (await run(STORE_RESULTS, results)).map(Boolean)),
  };
}
