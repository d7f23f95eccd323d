import { type ReactNode, useDeferredValue, useRef, useState } from 'react';
import type { ChatMessage, ChatProgress } from '../../../shared/steps/chat.ts';
import type { StepControls } from '../study/step-form.tsx';
import { Boundary } from '../ui/boundary.tsx';
import { spokenReply } from '../ui/markdown-reply.ts';
import { T, useText } from '../ui/text.tsx';
import { Clock } from './clock.tsx';
import { Composer } from './composer.tsx';
import { lastSeq } from './merge.ts';
import { Message, Pending } from './message.tsx';
import { type Speakers, Transcript } from './transcript.tsx';
import type { LiveChat } from './use-chat.ts';
import { useOutbox } from './use-outbox.ts';
import { useReveal } from './use-reveal.ts';

interface ConversationProps {
  chat: LiveChat;
  step: StepControls;
  speakers: Speakers;
  /** The chats that this one continues. */
  history?: Pick<ChatProgress, 'messages' | 'notices'>;
  /** Who is being waited for, where only one seat can be. */
  partnerName?: string;
  /** Above the input: what to write now. */
  task?: ReactNode;
  maxLength: number;
  /** Above the messages. */
  intro: ReactNode;
  /** Below the messages: why the chat is held up. */
  notice?: ReactNode;
  /** Below the input: how much of the chat remains. */
  footer: ReactNode;
  /** Takes the place of input and footer once the last message has been shown. */
  ending: ReactNode;
}

/** Tells screen readers of each new message once and whole, however it is revealed on the screen. */
function Announcer({
  message,
  speakers,
}: {
  message: ChatMessage | undefined;
  speakers: Speakers;
}): ReactNode {
  // A live region says nothing of what it held when it appeared.
  const said = useDeferredValue(message, null);
  const text = said?.text && (speakers.links ? spokenReply(said.text, speakers.links) : said.text);
  return (
    <div className="unseen announcer" aria-live="polite">
      {said && (
        <p key={said.seq}>
          {text ? <span>{`${speakers.nameOf(said.seat)}: ${text}`}</span> : <T id="chat.noReply" />}
        </p>
      )}
    </div>
  );
}

/** A chat as either side sees it: the messages above, the input below. */
export function Conversation(props: ConversationProps): ReactNode {
  const { chat, step, speakers, partnerName, history } = props;
  const { links, own } = speakers;
  const outbox = useOutbox(chat, step, own);
  const scroller = useRef<HTMLElement>(null);
  const [seenBefore] = useState(step.resumed ? lastSeq(chat) : 0);
  // A round's messages come together, and the reader's own may be the last of them.
  const last =
    chat.round === undefined ? chat.messages.at(-1) : chat.messages.findLast(({ seat }) => seat !== own);
  const news = last && last.seat !== own && last.seq > seenBefore ? last : undefined;
  const words = useReveal(links ? news : undefined) ?? undefined;
  const settled = words === undefined && outbox.sending === null;
  const isWaitingToStart = chat.status === 'lobby' && chat.messages.length === 0 && !outbox.draft.text;
  const isTyping = partnerName !== undefined && ((links && !chat.delayed) || chat.partnerTyping);

  /** What was written in a round counts, as on any page with a countdown. Elsewhere it stays in the box. */
  function endRound(): void {
    const { length } = outbox.draft.text.trim();
    const canSend = chat.status === 'your-turn' && outbox.sending === null;
    if (chat.round !== undefined && canSend && length > 0 && length <= props.maxLength) outbox.send();
  }

  return (
    <div className="chat">
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it must scroll by keyboard */}
      <section ref={scroller} className="scroller" tabIndex={0} aria-label={useText()('chat.conversation')}>
        <div className="sheet">
          {step.heading}
          {props.intro}
          <ol className="messages">
            {history && (
              <>
                <Transcript {...history} speakers={speakers} />
                <li className="aside">
                  <T id="chat.continues" />
                </li>
              </>
            )}
            <Transcript
              messages={chat.messages}
              notices={chat.notices}
              speakers={speakers}
              step={step}
              revealing={news && { seq: news.seq, words }}
            />
            {chat.submitted && <Message own speaker={<T id="chat.submitted" />} text={chat.submitted} />}
            {outbox.sending !== null && (
              <Message own speaker={<T id="chat.sending" />} text={outbox.sending} />
            )}
          </ol>
          {chat.status === 'waiting' && (
            <Pending>
              <T
                id={
                  isTyping
                    ? 'chat.typing'
                    : partnerName === undefined
                      ? 'chat.waitingForOthers'
                      : 'chat.waiting'
                }
                values={{ name: partnerName ?? '' }}
              />
            </Pending>
          )}
          <div className="notice" aria-live="polite">
            {props.notice}
          </div>
        </div>
      </section>
      <Boundary fallback={null}>
        <Announcer message={news} speakers={speakers} />
      </Boundary>
      <div className="dock">
        {chat.status === 'finished' && settled ? (
          props.ending
        ) : (
          <>
            {(props.task !== undefined || chat.leftMs !== undefined) && (
              <div className="task">
                <div aria-live="polite">{props.task}</div>
                {chat.leftMs !== undefined && (
                  <Clock key={chat.round} source={chat.latest} onTimeUp={endRound} />
                )}
              </div>
            )}
            {!isWaitingToStart && (
              <Composer
                outbox={outbox}
                ready={chat.status === 'your-turn' && settled}
                maxLength={props.maxLength}
                connection={links ? undefined : step.connection}
                // The scroller runs from the bottom up, so 0 is the newest message.
                onSend={() => scroller.current?.scrollTo(0, 0)}
              />
            )}
            <div className="remaining">{props.footer}</div>
          </>
        )}
      </div>
    </div>
  );
}
