// An index on the words would slow every turn of every chat. So a request reads the messages of a bounded
// number of people, and says where to go on.
import { and, desc, eq, isNotNull, lt, type SQL, sql } from 'drizzle-orm';
import type { z } from 'zod';
import type { Hit, searchTranscripts } from '../../../shared/console/people.ts';
import { findPhrase } from '../../../shared/console/phrase.ts';
import { recruiterIds, sideOfMessage } from '../../conversations/seats.ts';
import type { Db } from '../../db/connect.ts';
import { conversations, messages } from '../../db/schema/chat.ts';
import { enrolments } from '../../db/schema/enrolments.ts';
import { loadRun, type Run } from '../../runs/run.ts';
import { holdsPhrase, mayHoldPhrase, PAGE_SIZE, pageOf } from '../lists.ts';
import type { Context } from '../route.ts';
import { type Identifiers, redactorFor } from './redact.ts';

/** A common phrase fills a page from the newest few people, so they are read first. */
const FIRST_PEOPLE = 200;
const PEOPLE_PER_REQUEST = 10_000;
const MARGIN = 90;

type Match = Identifiers & Pick<Hit, 'step' | 'seat' | 'at'> & { text: string };

type Input = z.output<typeof searchTranscripts.input>;

interface Matches {
  rows: { participant: string; found: Match[] | null }[];
  next: number | null;
  last: number | undefined;
}

function excerptOf(text: string, phrase: string): string | undefined {
  const found = findPhrase(text, phrase);
  if (!found) return undefined;
  const [from, to] = [Math.max(0, found.from - MARGIN), found.to + MARGIN];
  return `${from > 0 ? '…' : ''}${text.slice(from, to)}${to < text.length ? '…' : ''}`;
}

/** The ids of those among some people whose chats may hold the phrase. One pass over the messages finds them all. */
function candidates(people: SQL, phrase: string): SQL {
  return sql`array(
    with people as (select id from enrolments where ${people}),
    held as (
      select id as chat, enrolment_id from conversations where enrolment_id = any(array(table people))
      union all select conversation_id, enrolment_id from seats where enrolment_id = any(array(table people)))
    select enrolment_id from held where chat in (
      select conversation_id from messages
      where conversation_id = any(array(select chat from held)) and ${mayHoldPhrase(messages.text, phrase)}))`;
}

function olderThan(run: Run, id = Number.MAX_SAFE_INTEGER): SQL {
  return and(eq(enrolments.runId, run.id), lt(enrolments.id, id))!;
}

/** A page of matches among the next so many people. `last` is the oldest of them, unless there were fewer. */
async function matchesAmong(db: Db, run: Run, input: Input, people: number): Promise<Matches> {
  const remaining = olderThan(run, input.before);
  const [last] = await db
    .select({ id: enrolments.id })
    .from(enrolments)
    .where(remaining)
    .orderBy(desc(enrolments.id))
    .offset(people - 1)
    .limit(1);

  const covered = sql`${remaining} and ${enrolments.id} >= ${last?.id ?? 0}`;

  const { text, createdAt } = messages;
  // Masking may hide the phrase in a person's first matches, so all of theirs are read.
  const matches = db
    .select({
      found: sql<Match[] | null>`json_agg(json_build_object(
        'step', ${conversations.step}, 'actionToken', ${conversations.actionToken}, 'recruiterIds', ${recruiterIds},
        'text', ${text}, 'seat', ${sideOfMessage}, 'at', ${createdAt}) order by ${conversations.id}, ${messages.seq})`.as(
        'found',
      ),
    })
    .from(conversations)
    .innerJoin(messages, eq(messages.conversationId, conversations.id))
    .where(
      and(
        // In a group, a person's own words are found under their name, and the personas' under one member's.
        sql`conversations.id in (select id from conversations where enrolment_id = ${enrolments.id}
          union select conversation_id from seats where enrolment_id = ${enrolments.id})`,
        sql`${enrolments.id} = case when pool is not null and author is not null then author else conversations.enrolment_id end`,
        holdsPhrase(text, input.text),
        input.seat && eq(sideOfMessage, input.seat),
      ),
    )
    .as('matches');
  const page = pageOf(
    await db
      .select({ id: enrolments.id, participant: enrolments.pseudonym, found: matches.found })
      .from(enrolments)
      .crossJoinLateral(matches)
      .where(and(sql`${enrolments.id} = any(${candidates(covered, input.text)})`, isNotNull(matches.found)))
      .orderBy(desc(enrolments.id))
      .limit(PAGE_SIZE + 1),
  );
  return { ...page, last: last?.id };
}

export async function search(
  input: Input,
  { db, member }: Context,
): Promise<z.input<typeof searchTranscripts.output>> {
  const run = await loadRun(db, input.run);
  const first = await matchesAmong(db, run, input, FIRST_PEOPLE);
  const isEnough = first.next !== null || first.last === undefined;
  const { rows, next, last } = isEnough ? first : await matchesAmong(db, run, input, PEOPLE_PER_REQUEST);

  const redact = redactorFor(run, member.role);
  // A match on what this member may not read is no hit, as it would tell whose address that is.
  const hits = rows.flatMap(({ participant, found }) => {
    for (const match of found!) {
      const excerpt = excerptOf(redact(match.text, match), input.text);
      if (excerpt) return [{ ...match, participant, excerpt, at: new Date(match.at) }];
    }
    return [];
  });
  const before = next ?? last ?? null;
  return {
    hits,
    next: before,
    left: before === null ? 0 : await db.$count(enrolments, olderThan(run, before)),
  };
}
