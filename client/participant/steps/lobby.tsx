import type { ReactNode } from 'react';
import type { LobbyView } from '../../../shared/steps/lobby.ts';
import { WaitingForPeople } from '../chat/message.tsx';
import { useChat } from '../chat/use-chat.ts';
import { useMoveOn } from '../chat/use-move-on.ts';
import { Continue, type StepProps } from '../study/step-form.tsx';
import { Markdown } from '../ui/markdown.tsx';

/** Waits for a group to form, and then moves on by itself. */
export function Lobby({ view, step }: StepProps<LobbyView>): ReactNode {
  useMoveOn(useChat(view, step, false), step);
  return (
    <div className="sheet">
      {step.heading}
      {view.text && <Markdown text={view.text} />}
      {step.attempt.error ? (
        <Continue step={step} />
      ) : (
        <WaitingForPeople why="chat.groupLobby" minutes={view.waitMinutes} />
      )}
    </div>
  );
}
