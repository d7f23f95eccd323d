import { type ReactNode, useEffect } from 'react';
import type { InterfaceKey } from '../../../shared/interface/index.ts';
import { type Attempt, AttemptLabel, Failure } from '../ui/attempt.tsx';
import { T, useLanguage } from '../ui/text.tsx';
import type { Connection } from './connection.ts';

/** What every step's view is given, beside its own content. */
export interface StepControls {
  position: number;
  heading: ReactNode;
  /** The page was loaded on this step, so what the step holds may have been seen before. */
  resumed: boolean;
  /** How much longer the person must stay. */
  secondsLeft: number;
  /** The countdown has run out. */
  isTimeUp: boolean;
  /** Finishes the step. `attempt` tells how that went. */
  submit: (answer: unknown) => void;
  /** Notes the answer as it stands, to be sent if the countdown runs out. */
  noteEntered: (answer: unknown) => void;
  attempt: Attempt;
  online: boolean;
  connection: Connection;
}

export interface StepProps<View> {
  view: View;
  step: StepControls;
}

export function TimeLeft({ seconds }: { seconds: number }): ReactNode {
  const language = useLanguage();
  if (seconds === 0) return null;
  const [amount, unit] = seconds > 90 ? [Math.ceil(seconds / 60), 'minute'] : [seconds, 'second'];
  const time = new Intl.NumberFormat(language, { style: 'unit', unit, unitDisplay: 'long' }).format(amount);
  return (
    <p className="muted" role="timer">
      <T id="wait" values={{ time }} />
    </p>
  );
}

interface ContinueProps {
  step: StepControls;
  label?: InterfaceKey;
  /** Takes the place of submitting an empty answer. */
  onContinue?: () => void;
}

/** The button that finishes a step, with what stands in its way. */
export function Continue({ step, label = 'continue', onContinue }: ContinueProps): ReactNode {
  const blocked = step.attempt.busy || step.secondsLeft > 0;
  const proceed = onContinue ?? (() => step.submit({}));
  return (
    <>
      <Failure error={step.attempt.error} />
      <div className="actions">
        <button
          type="button"
          className="primary"
          aria-disabled={blocked}
          // The second half of a double click would land on the next page's button.
          onClick={(click) => {
            if (!blocked && click.detail < 2) proceed();
          }}
        >
          <AttemptLabel id={label} attempt={step.attempt} />
        </button>
        <TimeLeft seconds={step.secondsLeft} />
      </div>
    </>
  );
}

/** The usual page: a heading, the step's content, and Continue. */
export function StepForm({
  children,
  entered = {},
  ...props
}: ContinueProps & { children: ReactNode; entered?: unknown }): ReactNode {
  const { step } = props;
  useEffect(() => step.noteEntered(entered));
  // Someone who is offline when the time is up must not go on reading or answering.
  return (
    <div className="sheet">
      {step.heading}
      {!step.isTimeUp && children}
      <Continue {...props} onContinue={step.isTimeUp ? () => step.submit(entered) : props.onContinue} />
    </div>
  );
}
