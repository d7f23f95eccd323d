import { type SQL, sql } from 'drizzle-orm';
import type { Typing } from '../../shared/steps/survey.ts';
import { castOf, holdsConversation } from '../../shared/study/cast.ts';
import type { Queryable } from '../db/connect.ts';
import { csvLine } from '../tables/write.ts';
import { CALLS, MESSAGE_LINES, MESSAGES, REASONING } from './codebook.ts';
import { CREATED_AT, partsOf } from './cursor.ts';
import { type Files, headerOf, type Row } from './files.ts';
import { type Masker, withoutToken } from './mask.ts';
import { type ExportedChat, type ExportedPerson, whereIs, whoIs } from './people.ts';
import type { Writer } from './steps.ts';

interface InChat {
  chat: string;
  seq: number;
}

interface MessageRow extends InChat {
  seat: string;
  turn: number;
  author: number | null;
  text: string | null;
  flags: string | null;
  delay: number | null;
  typing: Typing | null;
  at: string;
}

type ReasoningRow = InChat & Record<'provider' | 'prompted' | 'original' | 'reason', string | null>;
type CallRow = Row<typeof CALLS> & { chat: string; seq: number | null; error: string | null };

/** What all the rows of one conversation share. */
interface Head
  extends Pick<ExportedChat, 'holders' | 'actionToken' | 'group'>, Pick<ExportedPerson, 'recruiterId'> {
  who: ReturnType<typeof whoIs>;

  /** Made of ids alone, so it needs no escaping. */
  conversation: string;
  /** By seat, the author of the messages that no person wrote. */
  speakers: Map<string, string>;
  /** Its columns of a message, as each file has them. */
  csv: string;
  json: string;
}

function speakersIn({ record: { run, enrolment }, visit }: ExportedChat): Head['speakers'] {
  const { step } = visit.instance;
  if (!holdsConversation(step)) return new Map();
  const standIn = run.study.personas[(step.kind === 'chat' && step.lobby?.standIn) || ''];
  return new Map(
    castOf(run.study, run.arms.get(enrolment.arm ?? ''), step).map(({ id, persona = standIn }) => [
      id,
      persona?.kind === 'model' ? persona.model : 'script',
    ]),
  );
}

function headOf(chat: ExportedChat, { recruiterId }: ExportedPerson): Head {
  const { record, visit, holders, actionToken, group } = chat;
  const [who, where] = [whoIs(record), whereIs(visit)];
  const conversation = `${group ?? who.participant}:${where.step}:${where.round}`;
  const shared = Object.assign({ conversation }, who, where);
  const [csv, json] = [csvLine(Object.values(shared)).slice(0, -1), JSON.stringify(shared).slice(1, -1)];
  return {
    who,
    conversation,
    speakers: speakersIn(chat),
    group,
    holders,
    actionToken,
    recruiterId,
    csv,
    json,
  };
}

/** Writers of the files whose rows belong to conversations. */
export function chatWriter(tx: Queryable, files: Files, masker: Masker, withReasoning = false): Writer {
  const [addMessage, addLine] = [files.text(MESSAGES, headerOf(MESSAGES)), files.text(MESSAGE_LINES)];
  const addCall = files.csv(CALLS);
  const addReasoning = withReasoning ? files.text(REASONING) : undefined;
  const mask = (text: string | null, { holders, recruiterId, actionToken }: Head): string | null =>
    text &&
    holders.reduce(
      (rest, holder) => masker.mask(rest, holder.recruiterId),
      masker.mask(withoutToken(text, actionToken), recruiterId),
    );

  // Spelt out, as that is a third quicker than making an object of each row. The columns are
  // those of MESSAGES, and only the author and the text can hold anything that needs escaping.
  function writeMessage(row: MessageRow, head: Head): void {
    const { seq, seat, turn, flags, delay, at } = row;
    const { pastes = null, tabSwitches = null, ms = null } = row.typing ?? {};
    const holder = head.holders.find(({ enrolmentId }) => enrolmentId === row.author);
    const author =
      row.author === null ? head.speakers.get(seat) : (holder?.pseudonym ?? head.who.participant);
    const text = mask(row.text, head);
    const id = `${head.conversation}:${seq}`;
    addLine(
      `{"id":"${id}",${head.json},"seq":${seq},"turn":${turn},"seat":"${seat}","flags":"${flags ?? ''}",` +
        `"delayMs":${delay},"pastes":${pastes},"tabSwitches":${tabSwitches},"typingMs":${ms},"sentAt":"${at}",` +
        `"author":${JSON.stringify(author)},"text":${JSON.stringify(text)},"group":${JSON.stringify(head.group)}}\n`,
    );
    addMessage(
      `${id},${head.csv},${seq},${turn},${seat},${flags ?? ''},` +
        `${delay ?? ''},${pastes ?? ''},${tabSwitches ?? ''},${ms ?? ''},${at},${csvLine([author, text, head.group])}`,
    );
  }

  function writeCall(call: CallRow, head: Head): void {
    const message = call.seq === null ? null : `${head.conversation}:${call.seq}`;
    addCall(call, head.who, { message, error: mask(call.error, head) });
  }

  function writeReasoning(row: ReasoningRow, head: Head): void {
    const line = JSON.stringify({
      id: `${head.conversation}:${row.seq}`,
      participant: head.who.participant,
      provider: mask(row.provider, head),
      prompted: mask(row.prompted, head),
      original: mask(row.original, head),
      screeningReason: mask(row.reason, head),
    });
    addReasoning?.(`${line}\n`);
  }

  return async (people) => {
    const heads = new Map(
      people.flatMap((person) => person.chats.map((chat) => [String(chat.id), headOf(chat, person)])),
    );
    // One short index scan for each chat, whatever the planner believes about a table that has just grown.
    async function copy<R extends { chat: string }>(
      select: SQL,
      order: SQL,
      write: (row: R, head: Head) => void,
    ): Promise<void> {
      const query = sql`
        select chat, found.* from unnest(${sql.param([...heads.keys()])}::bigint[]) as chat,
        lateral (${select} where conversation_id = chat order by ${order}) as found`;
      for await (const rows of partsOf<R>(tx, query)) {
        for (const row of rows) write(row, heads.get(row.chat)!);
      }
    }
    await copy(
      sql`select seq, seat, turn, author::float8, text, array_to_string(flags, ' ') as flags, delay_ms as delay, typing, ${CREATED_AT} as at from messages`,
      sql`seq`,
      writeMessage,
    );
    await copy(
      sql`select seq, purpose, model, settings::text, input_tokens as "inputTokens",
        output_tokens as "outputTokens", reasoning_tokens as "reasoningTokens", cost_usd as "costUsd",
        latency_ms as "latencyMs", finish_reason as "finishReason", error, ${CREATED_AT} as at from calls`,
      sql`id`,
      writeCall,
    );
    if (!withReasoning) return;
    await copy(
      sql`select seq, provider, prompted, original, screening_reason as reason from reasoning`,
      sql`seq`,
      writeReasoning,
    );
  };
}
