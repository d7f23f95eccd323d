import { UserError } from '../../shared/errors.ts';
import type { ChatUpdate, Page, PayIfStopped, Requests } from '../../shared/protocol.ts';
import { parseRequest } from '../../shared/requests.ts';
import { consentAnswerSchema } from '../../shared/steps/consent.ts';
import { membersOf } from '../chat/audience.ts';
import { joinLobby, tendLobby } from '../chat/lobby/lobby.ts';
import { currentSitting, type Sitting } from '../chat/open-chat.ts';
import { type ChatServices, reportMessage, retryReply, sendMessage, syncChat } from '../chat/send.ts';
import { isShared } from '../conversations/format.ts';
import { statusFor } from '../conversations/progress.ts';
import type { Enrolment } from '../db/schema/enrolments.ts';
import { countNotEnrolled, mustWait, obstacleFor, resume } from '../flow/admission/admission.ts';
import { advance, enterNextStep } from '../flow/advance.ts';
import { loadEnrolment } from '../flow/context.ts';
import { endEarly } from '../flow/end.ts';
import { enrol } from '../flow/admission/enrol.ts';
import { markActive, recordEvent } from '../flow/events.ts';
import { addHelpMessage } from '../flow/help.ts';
import { CONSENT_BY_HOST, hostTookConsent } from '../flow/host/link.ts';
import { consentScreen, entryPage, enrolmentPage } from '../flow/page.ts';
import { payIfStopped } from '../flow/pay-if-stopped.ts';
import { switchTimersOff } from '../flow/route/timers.ts';
import { type Caller, loadVisitor, type Visitor } from '../flow/admission/visitor.ts';
import { loadRun, type Run } from '../runs/run.ts';

/** One open page. It only saves look-ups: all that matters is in the database, so any server can take over. */
export class Session {
  readonly #services: ChatServices;
  readonly #browser: Pick<Caller, 'browser' | 'origin'>;
  readonly #onEnrolled: (enrolmentId: number) => void;
  #caller?: Caller;
  #enrolled?: { id: number; run: Run };
  #sitting?: Sitting;

  constructor(
    services: ChatServices,
    browser: Pick<Caller, 'browser' | 'origin'>,
    onEnrolled: (enrolmentId: number) => void,
  ) {
    this.#services = services;
    this.#browser = browser;
    this.#onEnrolled = onEnrolled;
  }

  async open({ link, device, reconnected, hasForm }: Requests['open']): Promise<Page> {
    const { db } = this.#services;
    if (this.#caller && this.#caller.link !== link)
      throw new UserError('invalid', 'One connection serves one link.');
    this.#caller = { link, device, ...this.#browser };
    if (this.#enrolled) return this.#show(await loadEnrolment(db, this.#enrolled.id));
    const visitor = await loadVisitor(db, this.#caller);
    const page = (await this.#resumeOrTurnAway(visitor)) ?? (await this.#formOrQueue(visitor, hasForm));
    if (reconnected && page.help) await recordEvent(db, this.#me().id, 'reconnect');
    return page;
  }

  async answer({ position, answer }: Requests['answer']): Promise<Page> {
    if (!this.#enrolled && position === 0) return this.#consent(answer);
    const { id, run } = this.#me();
    return this.#show(await advance(this.#services.db, run, id, position, answer));
  }

  async send(request: Requests['send']): Promise<ChatUpdate> {
    // Where people meet, someone may have been removed, or a persuader seated anew, since the last request.
    if (this.#sitting && isShared(this.#sitting.chat)) this.#sitting = undefined;
    const sitting = await this.#sittingAt(request.position);
    const update = await sendMessage(this.#services, sitting, request);
    if (sitting.chat.persuader) await this.#tendLobby();
    return update;
  }

  async sync({ position, after }: Requests['sync']): Promise<ChatUpdate> {
    const { db } = this.#services;
    const isSettled = !this.#me().run.hasLobby || (this.#sitting && !this.#sitting.chat.persuader);
    if (isSettled) return syncChat(db, await this.#sittingAt(position), after);
    // Partners come and go, so the whole step is read again. That also reports this person as present.
    const { screen } = await this.#show(await loadEnrolment(db, this.#me().id));
    if (screen.type !== 'step' || screen.position !== position || !('status' in screen.step))
      throw notInChat();
    const { status, messages, leftMs, round, submitted, notices } = screen.step;
    return { position, status, messages: messages.slice(after), leftMs, round, submitted, notices };
  }

  async retry({ position }: Requests['retry']): Promise<ChatUpdate> {
    const { db } = this.#services;
    const { id, run } = this.#me();
    const enrolment = await loadEnrolment(db, id);
    if (enrolment.role === 'participant') return retryReply(this.#services, await this.#sittingAt(position));
    if (enrolment.position === position && !enrolment.ending && (await joinLobby(db, run, enrolment)))
      await this.#tendLobby();
    return this.sync({ position, after: 0 });
  }

  async report({ position, seq }: Requests['report']): Promise<Page> {
    return this.#show(await reportMessage(this.#services.db, await this.#sittingAt(position), seq));
  }

  async stop(): Promise<Page> {
    const { id, run } = this.#me();
    return this.#show(await endEarly(this.#services.db, run, id, 'withdrew'));
  }

  async untimed(): Promise<Page> {
    const { db } = this.#services;
    await switchTimersOff(db, this.#me().id);
    return this.#show(await loadEnrolment(db, this.#me().id));
  }

  async payIfStopped(): Promise<PayIfStopped> {
    const { db } = this.#services;
    const { id, run } = this.#me();
    return payIfStopped(db, run, await loadEnrolment(db, id));
  }

  async help({ text }: Requests['help']): Promise<Page> {
    return this.#show(await addHelpMessage(this.#services.db, this.#me().id, { from: 'participant', text }));
  }

  async signal({ type }: Requests['signal']): Promise<null> {
    const { db, audience } = this.#services;
    if (!this.#enrolled) return null;
    const { id } = this.#enrolled;
    if (type === 'active') await markActive(db, id);
    else if (type !== 'typing') await recordEvent(db, id, type);
    else if (this.#sitting?.chat.persuader) {
      const { chat, member } = this.#sitting;
      if (statusFor(chat.snapshot, member) === 'finished') return null;
      for (const { enrolmentId } of membersOf(chat, chat.snapshot))
        if (enrolmentId !== id) audience.typing(enrolmentId);
    }
    return null;
  }

  #me(): { id: number; run: Run } {
    if (!this.#enrolled) throw new UserError('out-of-turn', 'Open the study and give your consent first.');
    return this.#enrolled;
  }

  /** The page of someone who is enrolled already or cannot enrol. Undefined for someone who may. */
  async #resumeOrTurnAway(visitor: Visitor): Promise<Page | undefined> {
    const { db } = this.#services;
    const enrolment = await resume(db, visitor);
    if (enrolment) return this.#show(enrolment);
    const obstacle = await obstacleFor(db, visitor);
    if (obstacle && obstacle !== 'paused') await countNotEnrolled(db, visitor, obstacle);
    return obstacle && entryPage(visitor, obstacle);
  }

  async #formOrQueue(visitor: Visitor, hasForm = false): Promise<Page> {
    const waits = !hasForm && (await mustWait(this.#services.db, visitor));
    if (waits || !hostTookConsent(visitor)) return entryPage(visitor, waits ? 'busy' : undefined);
    const enrolment = await enrol(this.#services.db, visitor, CONSENT_BY_HOST);
    return enrolment ? this.#show(enrolment) : this.open({ link: visitor.link, device: visitor.device });
  }

  async #consent(answer: unknown): Promise<Page> {
    const { db } = this.#services;
    if (!this.#caller) throw new UserError('out-of-turn', 'Open the study first.');
    const { agree, version } = parseRequest(consentAnswerSchema, answer);
    const visitor = await loadVisitor(db, this.#caller);
    const page = await this.#resumeOrTurnAway(visitor);
    if (page) return page;
    if (!agree) {
      await countNotEnrolled(db, visitor, 'no-consent');
      return entryPage(visitor, 'no-consent');
    }
    if (version !== consentScreen(visitor).step.version)
      throw new UserError('conflict', 'The consent form has changed. Please read it again.');
    const enrolment = await enrol(db, visitor, version);
    // Someone else took the last place, or this person's other tab enrolled first. Asking again tells which.
    return enrolment ? this.#show(enrolment) : this.#consent(answer);
  }

  /** Gives the person's page, and sets going whatever it waits for: an arm, an opening message, a partner. */
  async #show(loaded: Enrolment): Promise<Page> {
    const { db, replies } = this.#services;
    const run = await loadRun(db, loaded.runId);
    if (!this.#enrolled) this.#onEnrolled(loaded.id);
    this.#enrolled = { id: loaded.id, run };
    const enrolment = await enterNextStep(db, run, loaded);
    const page = await enrolmentPage(db, run, enrolment).catch(async (error: unknown) => {
      // A time-out, an erasure or another tab can take the step away while it is being read.
      const now = await loadEnrolment(db, enrolment.id);
      if (now.position === enrolment.position && now.ending === enrolment.ending) throw error;
    });
    if (!page) return this.#show(await loadEnrolment(db, enrolment.id));

    const step = page.screen.type === 'step' ? page.screen.step : undefined;
    const status = step && 'status' in step ? step.status : undefined;
    const known = this.#sitting;
    const isSameChat = status && known?.member.position === enrolment.position && !isShared(known.chat);
    const sitting = isSameChat ? known : status && (await currentSitting(db, run, enrolment));
    this.#sitting = sitting;
    // In rounds and free talk, a model can be due while this person is too.
    if (sitting && (status === 'waiting' || sitting.chat.snapshot.state === 'owed'))
      await replies.resume(sitting.chat);
    // Someone who only goes on waiting changes nothing, so a full lobby costs no more passes than an empty one.
    const hasArrived = status === 'lobby' && !sitting?.chat.isGroup && (await joinLobby(db, run, enrolment));
    if (run.hasLobby && (hasArrived || !status)) await this.#tendLobby();
    return page;
  }

  async #sittingAt(position: number): Promise<Sitting> {
    if (this.#sitting?.member.position !== position) {
      const { id, run } = this.#me();
      this.#sitting = await currentSitting(
        this.#services.db,
        run,
        await loadEnrolment(this.#services.db, id),
      );
    }
    if (this.#sitting?.member.position !== position) throw notInChat();
    return this.#sitting;
  }

  async #tendLobby(): Promise<void> {
    for (const id of await tendLobby(this.#services.db, this.#me().run)) this.#services.audience.refresh(id);
  }
}

function notInChat(): UserError {
  return new UserError('out-of-turn', 'You are not in that chat now.');
}
