import { useEffect, useEffectEvent } from 'react';
import type { StepControls } from '../study/step-form.tsx';
import type { LiveChat } from './use-chat.ts';

/** Leaves a page that only waits, as soon as the wait is over. */
export function useMoveOn({ status }: LiveChat, step: StepControls): void {
  const isReady = status === 'finished' && step.secondsLeft === 0 && step.online;
  const moveOn = useEffectEvent(() => step.submit({}));
  useEffect(() => {
    if (isReady) moveOn();
  }, [isReady]);
}
