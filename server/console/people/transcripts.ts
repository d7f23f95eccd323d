import { and, asc, eq, gt, inArray, notInArray, sql } from 'drizzle-orm';
import type { z } from 'zod';
import type { transcriptSchema } from '../../../shared/console/people.ts';
import { groupIdOf, groupName } from '../../conversations/conversation.ts';
import { recruiterIds, sideOfMessage } from '../../conversations/seats.ts';
import type { Db } from '../../db/connect.ts';
import { conversations, messages, reasoning } from '../../db/schema/chat.ts';
import { type Enrolment, enrolments } from '../../db/schema/enrolments.ts';
import { auditLog } from '../../db/schema/runs.ts';
import { audit } from '../../runs/audit.ts';
import type { Run } from '../../runs/run.ts';
import type { Context } from '../route.ts';
import { redactorFor } from './redact.ts';

const VIEW = 'view-reasoning';

/** An open transcript is read again every few seconds, so reads within half an hour are one viewing. */
async function logViewing(db: Db, actor: string, { runId, pseudonym }: Enrolment): Promise<void> {
  const logged = and(
    eq(auditLog.runId, runId),
    eq(auditLog.action, VIEW),
    eq(auditLog.actor, actor),
    gt(auditLog.createdAt, sql`now() - interval '30 minutes'`),
    sql`${auditLog.details} ->> 'participant' = ${pseudonym}`,
  );
  if ((await db.$count(auditLog, logged)) === 0)
    await audit(db, { actor, action: VIEW, runId, details: { participant: pseudonym } });
}

/** The chats that someone had alone or in a group, or took over as a human persuader. */
export async function transcriptsOf(
  { db, member, actor }: Context,
  { run, enrolment }: { run: Run; enrolment: Enrolment },
  withReasoning: boolean,
): Promise<z.input<typeof transcriptSchema>[]> {
  const { id, step, round, human, state, actionToken } = conversations;
  const theirs = sql`${id} in (select id from conversations where enrolment_id = ${enrolment.id}
    union select conversation_id from seats where enrolment_id = ${enrolment.id} and outcome is distinct from 'absent')`;
  const lobbies = [...run.steps.values()].flatMap((placed) =>
    placed.step.kind === 'lobby' ? placed.step.id : [],
  );
  const chats = await db
    .select({ id, step, round, human, groupId: groupIdOf, state, actionToken, recruiterIds })
    .from(conversations)
    .where(and(theirs, notInArray(step, lobbies)))
    .orderBy(asc(id));
  const behind = and(eq(reasoning.conversationId, messages.conversationId), eq(reasoning.seq, messages.seq));
  const chatIds = chats.map((chat) => chat.id);
  const rows = await db
    .select({ messages, reasoning, side: sideOfMessage, author: enrolments.pseudonym })
    .from(messages)
    .leftJoin(enrolments, eq(enrolments.id, messages.author))
    .leftJoin(reasoning, withReasoning ? behind : sql`false`)
    .where(inArray(messages.conversationId, chatIds))
    .orderBy(asc(messages.seq));
  if (rows.some((row) => row.reasoning)) await logViewing(db, actor, enrolment);

  const redact = redactorFor(run, member.role);
  return chats.map((chat) => {
    const show = (text: string | null): string | null => text && redact(text, chat);
    const ofChat = rows.filter((row) => row.messages.conversationId === chat.id);
    return {
      ...chat,
      group: chat.groupId === null ? undefined : groupName(chat.groupId),
      messages: ofChat.map(
        ({ messages: { seq, seat, text, flags, createdAt }, reasoning: hidden, side, author }) => ({
          seq,
          seat: side,
          castSeat: seat === side ? undefined : seat,
          author: author === null || author === enrolment.pseudonym ? undefined : author,
          text: show(text),
          flags: flags ?? [],
          at: createdAt,
          reasoning: hidden && {
            provider: show(hidden.provider),
            prompted: show(hidden.prompted),
            original: show(hidden.original),
            screeningReason: show(hidden.screeningReason),
          },
        }),
      ),
    };
  });
}
