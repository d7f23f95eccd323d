import type { ReactNode } from 'react';
import { Markdown } from '../ui/markdown.tsx';
import { T } from '../ui/text.tsx';

interface MessageProps {
  speaker: ReactNode;
  own?: boolean;
  /** Null when there is no reply to show. */
  text: string | null;
  /** Given for Markdown from a model or script. What a person wrote is shown as they wrote it. */
  markdown?: { links: readonly string[]; words?: number };
  footer?: ReactNode;
}

export function Message({ speaker, own, text, markdown, footer }: MessageProps): ReactNode {
  if (text === null) {
    return (
      <li className="aside">
        <T id="chat.noReply" />
      </li>
    );
  }
  return (
    <li className={own ? 'message own' : 'message'}>
      <p className="speaker">{speaker}</p>
      {markdown ? (
        <div className="bubble" dir="auto">
          <Markdown text={text} {...markdown} />
        </div>
      ) : (
        <p className="bubble plain" dir="auto">
          {text}
        </p>
      )}
      {footer}
    </li>
  );
}

/** Three moving dots, and what they stand for. */
export function Pending({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="pending">
      <span className="dots" aria-hidden>
        <span />
        <span />
        <span />
      </span>
      {children}
    </div>
  );
}

export function WaitingForPeople({
  why,
  minutes,
}: {
  why: 'chat.lobby' | 'chat.groupLobby' | 'chat.restOfGroup';
  minutes: number;
}): ReactNode {
  return (
    <Pending>
      <span>
        <T id={why} /> <T id="chat.longestWait" values={{ minutes: Math.ceil(minutes) }} />
      </span>
    </Pending>
  );
}
