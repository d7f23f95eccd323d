import { group } from 'd3-array';
import { and, asc, eq, gt, inArray, or, type SQL, sql } from 'drizzle-orm';
import type { MessageFlag } from '../../shared/message-flags.ts';
import { groupIdOf, groupName } from '../conversations/conversation.ts';
import type { Value } from '../../shared/study/primitives.ts';
import type { Queryable } from '../db/connect.ts';
import { conversations, seats } from '../db/schema/chat.ts';
import { type Enrolment, enrolments, people } from '../db/schema/enrolments.ts';
import { loadRecords, MEASURED_COLUMNS, type PersonRecord } from '../flow/records.ts';
import type { Visit } from '../flow/visits.ts';
import type { Run } from '../runs/run.ts';
import type { Cohort } from './cohort.ts';

const PEOPLE_AT_ONCE = 500;

/** Each column costs time for each person, so only those that are exported are read. */
const COLUMNS = {
  ...MEASURED_COLUMNS,
  runId: enrolments.runId,
  pseudonym: enrolments.pseudonym,
  stratum: enrolments.stratum,
  step: enrolments.step,
  consentVersion: enrolments.consentVersion,
  assignedAt: enrolments.assignedAt,
  debriefedAt: enrolments.debriefedAt,
  erasedAt: enrolments.erasedAt,
};
type ExportedEnrolment = Pick<Enrolment, keyof typeof COLUMNS>;

/** What one person did in one wave. */
export interface WaveRecord extends PersonRecord<ExportedEnrolment> {
  run: Run;
}

export interface ExportedChat {
  id: number;
  record: WaveRecord;
  visit: Visit;
  actionToken: string | null;
  /** Its name, if it was a group's. It is then exported once, under one of its members. */
  group: string | null;
  /** How many messages came from a model, a script or a human persuader. */
  replies: number;
  /** The flags of each message that has any. */
  replyFlags: MessageFlag[][];
  /** The human persuaders or the group's members, in the order in which they were seated. */
  holders: { enrolmentId: number; pseudonym: string; recruiterId: string | null; wrote: boolean }[];
}

export interface ExportedPerson {
  /** By wave, from the first. */
  records: WaveRecord[];
  chats: ExportedChat[];
  erased: boolean;
  platform: string;
  recruiterId: string | null;
  /** Their values from merged files, by column. */
  merged?: Record<string, Value>;
  /** The human persuaders who wrote to them, and the groups that they were in. */
  partners: { item: string | null; partner: string }[];
}

const anyOf = (ids: number[]): SQL => sql`any(${sql.param(ids)})`;

/** Each wave is read by its own frozen study, which an edit before the follow-up may have changed. */
async function recordsOf(db: Queryable, cohort: Cohort, all: ExportedEnrolment[]): Promise<WaveRecord[]> {
  const records: WaveRecord[] = [];
  for (const run of cohort.runs) {
    const ofRun = all.filter(({ runId }) => runId === run.id);
    if (ofRun.length === 0) continue;
    for (const { enrolment, visits } of await loadRecords(db, run, ofRun))
      records.push({ run, enrolment, visits: visits.filter(({ instance }) => instance.wave === run.wave) });
  }
  return records;
}

async function chatsOf(db: Queryable, records: WaveRecord[]): Promise<ExportedChat[]> {
  const recordById = new Map(records.map((record) => [record.enrolment.id, record]));
  const { id, enrolmentId, step, round, human, actionToken } = conversations;
  const said = sql`lateral (
    select count(*) filter (where author is null or seat = 'persona')::int as replies,
      json_agg(flags) filter (where cardinality(flags) > 0) as flags
    from messages where conversation_id = conversations.id) said`;
  const [replies, replyFlags] = [sql<number>`said.replies`, sql<MessageFlag[][] | null>`said.flags`];
  const rows = await db
    .select({ id, enrolmentId, step, round, human, groupId: groupIdOf, actionToken, replies, replyFlags })
    .from(conversations)
    .crossJoin(said)
    .where(sql`${enrolmentId} = ${anyOf([...recordById.keys()])}`)
    .orderBy(asc(id));
  const { conversationId } = seats;
  const humanIds = rows.filter((row) => row.human || row.groupId).map((row) => row.id);
  const holders =
    humanIds.length === 0
      ? []
      : await db
          .select({
            conversationId,
            enrolmentId: seats.enrolmentId,
            wrote: sql<boolean>`exists (
              select from messages where conversation_id = seats.conversation_id and author = seats.enrolment_id)`,
            pseudonym: enrolments.pseudonym,
            recruiterId: people.externalId,
          })
          .from(seats)
          .innerJoin(enrolments, eq(enrolments.id, seats.enrolmentId))
          .innerJoin(people, eq(people.id, enrolments.personId))
          .where(sql`${conversationId} = ${anyOf(humanIds)}`)
          .orderBy(asc(seats.id));
  const holdersByChat = group(holders, (holder) => holder.conversationId);
  return rows.map((row) => {
    const record = recordById.get(row.enrolmentId)!;
    const visit = record.visits.find(
      ({ instance }) => instance.step.id === row.step && instance.round === row.round,
    )!;
    return {
      id: row.id,
      record,
      visit,
      actionToken: row.actionToken,
      group: row.groupId === null ? null : groupName(row.groupId),
      replies: row.replies,
      replyFlags: row.replyFlags ?? [],
      holders: holdersByChat.get(row.id) ?? [],
    };
  });
}

/** Someone who took the seat and left without a word persuaded nobody. */
function persuadersIn({ holders, visit, group: name }: ExportedChat): ExportedPerson['partners'] {
  return holders
    .filter(({ wrote }) => wrote && name === null)
    .map(({ pseudonym }) => ({ item: visit.item, partner: pseudonym }));
}

function groupsIn({ visits }: WaveRecord): ExportedPerson['partners'] {
  return visits.flatMap(({ chat, item }) => (chat?.group ? [{ item, partner: groupName(chat.group) }] : []));
}

/** Everyone in the cohort, a page at a time, in the order in which they consented. */
export async function* peopleOf(db: Queryable, cohort: Cohort): AsyncGenerator<ExportedPerson[]> {
  const followUps = cohort.runs.filter(({ wave }) => wave > 1).map(({ id }) => id);
  const isParticipant = eq(enrolments.role, 'participant');
  for (const run of cohort.runs) {
    // A persuader enrols anew in each wave. A participant's row starts in the first.
    const starts = and(
      eq(enrolments.runId, run.id),
      or(eq(enrolments.wave, 1), eq(enrolments.role, 'persuader')),
    );
    for (let after = 0; ;) {
      const page = await db
        .select({ first: COLUMNS, platform: people.platform, recruiterId: people.externalId })
        .from(enrolments)
        .innerJoin(people, eq(people.id, enrolments.personId))
        .where(and(starts, gt(enrolments.id, after)))
        .orderBy(asc(enrolments.id))
        .limit(PEOPLE_AT_ONCE);
      if (page.length === 0) break;
      after = page.at(-1)!.first.id;

      const firsts = page.map(({ first }) => first);
      const personIds = firsts.filter(({ role }) => role === 'participant').map(({ personId }) => personId);
      const later =
        followUps.length === 0
          ? []
          : await db
              .select(COLUMNS)
              .from(enrolments)
              .where(
                and(
                  inArray(enrolments.runId, followUps),
                  isParticipant,
                  inArray(enrolments.personId, personIds),
                ),
              );
      const records = await recordsOf(db, cohort, [...firsts, ...later]);
      const recordsByPerson = group(records, ({ enrolment }) => enrolment.personId);
      const chatsByPerson = group(await chatsOf(db, records), ({ record }) => record.enrolment.personId);
      yield page.map(({ first, platform, recruiterId }) => {
        const chats = chatsByPerson.get(first.personId) ?? [];
        return {
          platform,
          recruiterId,
          records: recordsByPerson.get(first.personId)!,
          chats,
          erased: first.erasedAt !== null,
          partners: [
            ...chats.flatMap(persuadersIn),
            ...recordsByPerson.get(first.personId)!.flatMap(groupsIn),
          ],
        };
      });
    }
  }
}

/** The columns that say whose row it is. */
export function whoIs({ run, enrolment }: WaveRecord): {
  participant: string;
  run: string;
  arm: string | null;
} {
  return { participant: enrolment.pseudonym, run: run.id, arm: enrolment.arm };
}

/** The columns that say at which step a row arose. */
export function whereIs({ instance, item }: Visit): {
  wave: number;
  step: string;
  round: number;
  item: string | null;
} {
  return { wave: instance.wave, step: instance.step.id, round: instance.round + 1, item };
}
