import { isDeepStrictEqual } from 'node:util';
import { eq } from 'drizzle-orm';
import { UserError } from '../../../shared/errors.ts';
import type { LobbyStep, LobbyView } from '../../../shared/steps/lobby.ts';
import { type ContinueAnswer, continueAnswerSchema } from '../../../shared/steps/text.ts';
import { findConversation } from '../../conversations/conversation.ts';
import { groupFormatAt } from '../../conversations/format.ts';
import { enrolments } from '../../db/schema/enrolments.ts';
import type { StepBehaviour, StepContext } from './behaviour.ts';

/** A group that is formed here is stored as a conversation without messages. An arm without one passes through. */
async function mustWait({ db, run, enrolment, instance }: StepContext): Promise<boolean> {
  const format = groupFormatAt(run, enrolment.arm, instance.step);
  return format !== undefined && !(await findConversation(db, enrolment.id, instance, format));
}

export const lobby: StepBehaviour<LobbyStep, LobbyView, ContinueAnswer> = {
  answerSchema: continueAnswerSchema,

  async view({ text, waitMinutes }, context) {
    const status = (await mustWait(context)) ? 'lobby' : 'finished';
    return { kind: 'lobby', text: context.scope.fill(text), waitMinutes, status, messages: [] };
  },

  async leave(_step, context) {
    const { db, enrolment } = context;
    const [now] = await db.select().from(enrolments).where(eq(enrolments.id, enrolment.id));
    // If the group formed while this request was under way, the next page was chosen from the old draws.
    if ((await mustWait(context)) || !isDeepStrictEqual(now?.draws, enrolment.draws))
      throw new UserError('too-early', 'Please wait a moment longer.');
  },

  async simulate(_step, _view, simulator) {
    await simulator.talk(0);
    return {};
  },
};
