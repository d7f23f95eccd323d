import { Fragment, type ReactNode, useState } from 'react';
import type { ChatMessage, ChatNotice, SeatAlias } from '../../../shared/steps/chat.ts';
import type { StepControls } from '../study/step-form.tsx';
import { Confirm } from '../ui/confirm.tsx';
import { T } from '../ui/text.tsx';
import { Message } from './message.tsx';

/** Who is who in a chat, for one reader. */
export interface Speakers {
  own: SeatAlias;
  nameOf: (seat: SeatAlias) => string;
  /** The links that a model or script may offer. Absent where people meet, and messages are plain text. */
  links?: readonly string[];
}

/** Each as it is said of someone else, and of the reader. */
const NOTICES = {
  left: ['chat.left', 'chat.youLeft'],
  joined: ['chat.joined', 'chat.youJoined'],
  'stand-in': ['chat.standIn', 'chat.youLeft'],
  absent: ['chat.absent', 'chat.youAbsent'],
} as const;

function Notice({ notice: { seat, type }, speakers }: { notice: ChatNotice; speakers: Speakers }): ReactNode {
  const [ofOther, ofOwn] = NOTICES[type];
  return (
    <li className="aside">
      <T id={seat === speakers.own ? ofOwn : ofOther} values={{ name: speakers.nameOf(seat) }} />
    </li>
  );
}

function Report({ seq, step }: { seq: number; step: StepControls }): ReactNode {
  const [isReported, setReported] = useState(false);
  if (isReported) {
    return (
      <output className="speaker">
        <T id="chat.reported" />
      </output>
    );
  }
  return (
    <Confirm
      labels={{
        open: 'chat.report',
        title: 'chat.reportTitle',
        confirm: 'chat.reportConfirm',
        cancel: 'chat.reportCancel',
      }}
      explanation={['chat.reportText']}
      request={async () => {
        const reply = await step.connection.request('report', { position: step.position, seq });
        setReported(reply.ok);
        return reply;
      }}
    />
  );
}

interface TranscriptProps {
  messages: ChatMessage[];
  notices?: ChatNotice[];
  speakers: Speakers;
  /** Given for the chat that is under way, whose messages can be reported. */
  step?: StepControls;
  /** The message that is being revealed, and how many of its words are shown. */
  revealing?: { seq: number; words?: number };
}

/** The items of a list of messages, with the changes of who holds a seat in their places. */
export function Transcript({
  messages,
  notices = [],
  speakers,
  step,
  revealing,
}: TranscriptProps): ReactNode {
  const { own, nameOf, links } = speakers;
  const noticesAfter = (seq: number): ReactNode =>
    notices
      .filter(({ after }) => Math.min(after, messages.length) === seq)
      .map((notice, index) => <Notice key={index} notice={notice} speakers={speakers} />);
  // A long message can push the notice out of sight, so each of a stand-in's messages says so too.
  const isStandIn = (seat: SeatAlias, seq: number): boolean =>
    notices.findLast((notice) => notice.seat === seat && notice.after < seq)?.type === 'stand-in';
  return (
    <>
      {noticesAfter(0)}
      {messages.map(({ seq, seat, text }) => (
        <Fragment key={seq}>
          {seat === own ? (
            <Message own speaker={<T id="chat.you" />} text={text} />
          ) : (
            <Message
              speaker={
                isStandIn(seat, seq) ? (
                  <T id="chat.standInName" values={{ name: nameOf(seat) }} />
                ) : (
                  nameOf(seat)
                )
              }
              text={text}
              markdown={links && { links, words: seq === revealing?.seq ? revealing.words : undefined }}
              footer={!links && step && <Report seq={seq} step={step} />}
            />
          )}
          {noticesAfter(seq)}
        </Fragment>
      ))}
    </>
  );
}
