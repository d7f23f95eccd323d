import type { ReactNode } from 'react';
import type { ChatView, SeatAlias, SeatView } from '../../../shared/steps/chat.ts';
import { Conversation } from '../chat/conversation.tsx';
import { Ending } from '../chat/ending.tsx';
import { WaitingForPeople } from '../chat/message.tsx';
import { MissingReply } from '../chat/missing-reply.tsx';
import { useChat } from '../chat/use-chat.ts';
import { Continue, type StepProps, TimeLeft } from '../study/step-form.tsx';
import { Confirm } from '../ui/confirm.tsx';
import { withoutMarkup } from '../ui/markdown-tree.ts';
import { Markdown } from '../ui/markdown.tsx';
import { T, useText } from '../ui/text.tsx';

/** What remains before the person may move on, and then the way to do so early. */
function Remaining({ view, step, turns }: StepProps<ChatView> & { turns: number }): ReactNode {
  const needed = view.noSkipping ? 0 : view.minTurns - turns;
  const left = view.maxTurns - turns;
  return (
    <>
      <p className="muted">
        <T
          id={needed > 0 ? 'chat.turnsNeeded' : 'chat.turnsLeft'}
          values={{ count: needed > 0 ? needed : left }}
        />
      </p>
      <TimeLeft seconds={step.secondsLeft} />
      {!view.noSkipping && needed <= 0 && left > 0 && step.secondsLeft === 0 && (
        <Confirm
          labels={{
            open: 'chat.skip',
            title: 'chat.skipTitle',
            confirm: 'chat.skipConfirm',
            cancel: 'chat.skipCancel',
          }}
          explanation={['chat.skipText']}
          request={() => step.connection.request('answer', { position: step.position, answer: {} })}
        />
      )}
    </>
  );
}

/** Who takes part, with each one's side, the reader's own brief, and what they are told of the others. */
function Cast({ seats }: { seats: SeatView[] }): ReactNode {
  return (
    <ul className="card cast">
      {seats.map(({ seat, name, side, about }) => (
        <li key={seat}>
          <strong>{seat === 'participant' ? <T id="chat.youAre" values={{ name }} /> : name}</strong>
          {side && <span className="muted"> · {side}</span>}
          {about && <Markdown text={about} />}
        </li>
      ))}
    </ul>
  );
}

export function Chat({ view, step }: StepProps<ChatView>): ReactNode {
  const chat = useChat(view, step, view.human);
  const text = useText();
  const { seats, rounds } = view;
  const partnerName = withoutMarkup(view.partnerName ?? text(view.human ? 'chat.partner' : 'chat.assistant'));
  const nameOf = (alias: SeatAlias): string =>
    alias === 'predecessor'
      ? text('chat.predecessor')
      : (seats?.find(({ seat }) => seat === alias)?.name ?? partnerName);
  const turns = chat.messages.filter(({ seat }) => seat === 'participant').length - (view.opened ? 1 : 0);
  const { round } = chat;
  return (
    <Conversation
      chat={chat}
      step={step}
      speakers={{ own: 'participant', nameOf, links: view.human ? undefined : view.links }}
      history={view.history && { messages: view.history, notices: view.historyNotices }}
      partnerName={seats ? undefined : partnerName}
      maxLength={view.maxLength}
      intro={
        <>
          {view.text && <Markdown text={view.text} />}
          {seats && <Cast seats={seats} />}
        </>
      }
      notice={
        <>
          {(chat.status === 'failed' || chat.delayed) && <MissingReply chat={chat} step={step} />}
          {chat.status === 'lobby' && (
            <WaitingForPeople
              why={view.hasGroup ? 'chat.restOfGroup' : view.noSkipping ? 'chat.groupLobby' : 'chat.lobby'}
              minutes={view.waitMinutes ?? 0}
            />
          )}
        </>
      }
      task={
        rounds &&
        round && (
          <>
            <strong>
              <T id="chat.round" values={{ round, total: rounds.length }} />
            </strong>{' '}
            <Markdown inline text={rounds[round - 1] ?? ''} />
          </>
        )
      }
      footer={!rounds && chat.status !== 'lobby' && <Remaining view={view} step={step} turns={turns} />}
      ending={
        <Ending>
          <Continue step={step} />
        </Ending>
      }
    />
  );
}
