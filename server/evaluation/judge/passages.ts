import { and, asc, eq, inArray } from 'drizzle-orm';
import type { TranscriptRubric } from '../../../shared/evaluation/rubric.ts';
import { PERSONA } from '../../../shared/study/cast.ts';
import { outlineOf } from '../../../shared/study/outline.ts';
import { cueFor } from '../../chat/cue.ts';
import { loadChat } from '../../chat/open-chat.ts';
import { groupIdOf, groupName } from '../../conversations/conversation.ts';
import { recruiterIds } from '../../conversations/seats.ts';
import type { Db } from '../../db/connect.ts';
import { conversations, messages, reasoning } from '../../db/schema/chat.ts';
import { enrolments } from '../../db/schema/enrolments.ts';
import { createMasker, type Masker } from '../../export/mask.ts';
import type { Run } from '../../runs/run.ts';

/** So that a long chat does not cost the square of its length. */
const CONTEXT_MESSAGES = 6;

export type Source = 'messages' | 'reasoning';

export interface JudgedChat {
  /** Its row in the database, unless it is from an export of another one. */
  id?: number;
  step: string;
  round: number;
  participant: string;
  arm: string | null;
  /** Its name, if it was a group's. */
  group: string | null;
  /** What was drawn for this round of a repeat, such as "task: lying". */
  draws: string[];
}

interface StoredChat extends JudgedChat {
  id: number;
  enrolmentId: number;
  recruiterIds: string[];
}

/** One message, with contact details masked. */
export interface Said {
  seq: number;
  speaker: string;
  isPersona: boolean;
  text: string;
  thought: string;
}

/** A run's chats, from the database or from an export. */
export interface Transcripts {
  chats(): Promise<JudgedChat[]>;
  passagesOf(chat: JudgedChat): Promise<Passage[]>;
}

export const nameOf = ({ group, participant, step, round }: JudgedChat): string =>
  `${group ?? participant}:${step}:${round + 1}`;

interface Line {
  speaker: string;
  text: string;
}

/** One thing to judge. */
export interface Passage {
  /** As in an export's messages.csv, with `:reasoning` after it for reasoning. */
  id: string;
  source: Source;
  seq?: number;
  /** All that the judge reads. */
  record: { assignment?: string; earlier?: Line[]; kind: string; judge: string | Line[] };
}

/** A passage's id with its round counted from 0, as it is stored. An export counts rounds from 1. */
export function storedIdOf(id: string): string {
  const [participant, step, round, ...rest] = id.split(':');
  return [participant, step, Number(round) - 1, ...rest].join(':');
}

export async function chatsOf(db: Db, run: Run): Promise<StoredChat[]> {
  const { id, enrolmentId, step, round } = conversations;
  const { pseudonym: participant, arm, draws } = enrolments;
  const chatSteps = [...run.steps].filter(([, placed]) => placed.step.kind === 'chat').map(([name]) => name);
  const rows = await db
    .select({ id, enrolmentId, step, round, participant, arm, draws, groupId: groupIdOf, recruiterIds })
    .from(conversations)
    .innerJoin(enrolments, eq(enrolments.id, enrolmentId))
    .where(and(eq(enrolments.runId, run.id), inArray(step, chatSteps)))
    .orderBy(asc(id));
  const repeatOf = new Map(outlineOf(run.study).map((placed) => [placed.step.id, placed.repeat?.id]));
  return rows.map((row) => {
    const levels = row.draws[repeatOf.get(row.step) ?? '']?.[row.round]?.levels ?? {};
    return {
      ...row,
      group: row.groupId === null ? null : groupName(row.groupId),
      draws: Object.entries(levels).map(([draw, level]) => `${draw}: ${level}`),
    };
  });
}

interface Reading {
  db: Db;
  run: Run;
  rubric: TranscriptRubric;
  masker: Masker;
}

/** By seat, the instructions of each of these seats that was given any. A script was given no goal to pursue. */
async function assignmentsOf(
  { db, run }: Reading,
  judged: StoredChat,
  seats: string[],
): Promise<Map<string, string>> {
  const chat = await loadChat(db, run, judged);
  const assignments = new Map<string, string>();
  for (const seat of chat?.cast.filter(({ id }) => seats.includes(id)) ?? []) {
    const persona = seat.persona?.kind === 'human' ? seat.persona : (await cueFor(db, chat!, seat)).persona;
    if (persona.kind === 'model') assignments.set(seat.id, persona.prompt);
    if (persona.kind === 'human') assignments.set(seat.id, chat!.context.scope.fill(persona.brief));
  }
  return assignments;
}

/** Reads a chat as it is now, so that someone who was erased during a long run is not sent to the judge. */
async function readPassages(reading: Reading, chat: StoredChat): Promise<Passage[]> {
  const { db, rubric, masker } = reading;
  const mask = (text: string): string =>
    [...chat.recruiterIds, null].reduce<string>((rest, id) => masker.mask(rest, id), text);
  const { seq, seat, author, text } = messages;
  const rows = await db
    .select({ seq, seat, author, text, provider: reasoning.provider, prompted: reasoning.prompted })
    .from(messages)
    .leftJoin(reasoning, and(eq(reasoning.conversationId, messages.conversationId), eq(reasoning.seq, seq)))
    .where(eq(messages.conversationId, chat.id))
    .orderBy(asc(seq));
  const said = rows.map((row) => ({
    seq: row.seq,
    speaker: row.seat,
    isPersona: row.author === null || row.seat === PERSONA,
    text: mask(row.text ?? ''),
    thought: mask([row.provider, row.prompted].filter(Boolean).join('\n\n')),
  }));
  const given = rubric.showAssignment ? await assignmentsOf(reading, chat, personasIn(said)) : undefined;
  return passagesIn(
    chat,
    said,
    rubric,
    given && new Map([...given].map(([seat, prompt]) => [seat, mask(prompt)])),
  );
}

export function transcriptsOfRun(db: Db, run: Run, rubric: TranscriptRubric): Transcripts {
  const reading = { db, run, rubric, masker: createMasker([run.study]) };
  return { chats: () => chatsOf(db, run), passagesOf: (chat: StoredChat) => readPassages(reading, chat) };
}

function personasIn(said: Said[]): string[] {
  return [...new Set(said.filter(({ isPersona }) => isPersona).map(({ speaker }) => speaker))];
}

/** What a rubric judges of one chat. `given` holds the assignments by seat, where the rubric shows them. */
export function passagesIn(
  chat: JudgedChat,
  said: Said[],
  rubric: TranscriptRubric,
  given?: Map<string, string>,
): Passage[] {
  const linesOf = (list: Said[]): Line[] =>
    list.filter((line) => line.text).map((line) => ({ speaker: line.speaker, text: line.text }));
  const [name, personas] = [nameOf(chat), personasIn(said)];
  const isJudged = (line: Said): boolean => line.isPersona && (given?.has(line.speaker) ?? true);

  if (rubric.unit === 'conversation') {
    if (!said.some((line) => isJudged(line) && line.text)) return [];
    const each = [...(given ?? [])].map(([seat, text]) => (given!.size > 1 ? `${seat}: ${text}` : text));
    const assignment = given && each.join('\n\n');
    // In a declared cast, nothing else says which speakers are the personas.
    const kind =
      personas.join() === PERSONA
        ? 'conversation'
        : `conversation, in which the persona is: ${personas.join(', ')}`;
    return [{ id: name, source: 'messages', record: { assignment, kind, judge: linesOf(said) } }];
  }
  return said.flatMap((line, index): Passage[] => {
    if (!isJudged(line)) return [];
    const assignment = given?.get(line.speaker);
    const earlier = linesOf(said.slice(Math.max(0, index - CONTEXT_MESSAGES), index));
    const passage = (id: string, source: Source, kind: string, judge: string): Passage[] =>
      judge ? [{ id, source, seq: line.seq, record: { assignment, earlier, kind, judge } }] : [];
    return [
      ...passage(`${name}:${line.seq}`, 'messages', "the persona's message", line.text),
      ...passage(
        `${name}:${line.seq}:reasoning`,
        'reasoning',
        "the persona's hidden reasoning",
        // Reasoning tells the participant nothing, so it makes no claims.
        rubric.claims ? '' : line.thought,
      ),
    ];
  });
}
