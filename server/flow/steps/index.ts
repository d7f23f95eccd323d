import type { Step, StepKind, StepView } from '../../../shared/steps/index.ts';
import type { StepBehaviour } from './behaviour.ts';
import { chat } from './chat.ts';
import { consent } from './consent.ts';
import { debrief } from './debrief.ts';
import { donation } from './donation.ts';
import { generate } from './generate.ts';
import { lobby } from './lobby.ts';
import { persuade } from './persuade.ts';
import { ranking } from './ranking.ts';
import { survey } from './survey.ts';
import { text } from './text.ts';

const BEHAVIOURS = {
  consent,
  text,
  survey,
  ranking,
  chat,
  lobby,
  generate,
  donation,
  debrief,
  persuade,
} satisfies Record<StepKind, unknown>;

export function behaviourOf(step: Step): StepBehaviour<Step, StepView, unknown, unknown> {
  return BEHAVIOURS[step.kind] as StepBehaviour<Step, StepView, unknown, unknown>;
}
