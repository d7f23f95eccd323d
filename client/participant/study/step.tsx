import {
  type ComponentType,
  type ReactNode,
  Suspense,
  useContext,
  useEffect,
  useEffectEvent,
  useRef,
} from 'react';
import type { StepScreen } from '../../../shared/protocol.ts';
import type { StepView } from '../../../shared/steps/index.ts';
import { Consent } from '../steps/consent.tsx';
import { useAttempt } from '../ui/attempt.tsx';
import { Markdown } from '../ui/markdown.tsx';
import { Heading } from '../ui/shell.tsx';
import { LookContext, T } from '../ui/text.tsx';
import type { Connection } from './connection.ts';
import { useSeconds } from './countdown.tsx';
import { afterConsent } from './load-views.ts';
import type { StepControls, StepProps } from './step-form.tsx';

type Props = { screen: StepScreen } & Pick<StepControls, 'resumed' | 'online'> & { connection: Connection };

function SendAtOnce({ send }: { send: () => void }): ReactNode {
  const sendNow = useEffectEvent(send);
  useEffect(() => sendNow(), []);
  return null;
}

/** Hands a step to the view of its kind. */
export function Step({ screen, ...given }: Props): ReactNode {
  const { position, title } = screen;
  const look = useContext(LookContext);
  const attempt = useAttempt();
  const secondsLeft = useSeconds(screen, 'waitMs') ?? 0;
  const isTimeUp = useSeconds(screen, 'leftMs') === 0;
  const entered = useRef<unknown>({});
  const { kind } = screen.step;
  const View = (kind === 'consent' ? Consent : afterConsent.STEP_VIEWS[kind]) as ComponentType<
    StepProps<StepView>
  >;
  const step: StepControls = {
    ...given,
    position,
    attempt,
    secondsLeft,
    isTimeUp,
    heading: (
      <Heading hidden={!title}>
        <Markdown inline text={title ?? look.title} />
      </Heading>
    ),
    submit: (answer) => void attempt.run(() => given.connection.request('answer', { position, answer })),
    noteEntered: (answer) => void (entered.current = answer),
  };
  const loading = (
    <p className="loading">
      <T id="loading" />
    </p>
  );
  // The answer is sent from inside the boundary, so only once the view has loaded and noted what was entered.
  return (
    <Suspense fallback={loading}>
      <View view={screen.step} step={step} />
      {isTimeUp && given.online && <SendAtOnce send={() => step.submit(entered.current)} />}
    </Suspense>
  );
}
