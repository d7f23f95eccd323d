import type { ReactNode } from 'react';
import type { GenerateView } from '../../../shared/steps/generate.ts';
import { Pending } from '../chat/message.tsx';
import { MissingReply } from '../chat/missing-reply.tsx';
import { useChat } from '../chat/use-chat.ts';
import { useMoveOn } from '../chat/use-move-on.ts';
import { Continue, type StepProps } from '../study/step-form.tsx';
import { Markdown } from '../ui/markdown.tsx';
import { T } from '../ui/text.tsx';

/** Waits for a text that a model writes for later pages, and then moves on by itself. */
export function Generate({ view, step }: StepProps<GenerateView>): ReactNode {
  const chat = useChat(view, step, false);
  useMoveOn(chat, step);
  return (
    <div className="sheet">
      {step.heading}
      {view.text && <Markdown text={view.text} />}
      {chat.status !== 'failed' && !step.attempt.error && (
        <Pending>
          <T id="generate.waiting" />
        </Pending>
      )}
      <div className="notice" aria-live="polite">
        {(chat.status === 'failed' || chat.delayed) && <MissingReply chat={chat} step={step} />}
      </div>
      {step.attempt.error && <Continue step={step} />}
    </div>
  );
}
