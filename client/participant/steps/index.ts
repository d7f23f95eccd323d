import type { ComponentType } from 'react';
import type { StepView } from '../../../shared/steps/index.ts';
import type { StepProps } from '../study/step-form.tsx';
import { Chat } from './chat.tsx';
import { Consent } from './consent.tsx';
import { Debrief } from './debrief.tsx';
import { Donation } from './donation.tsx';
import { Generate } from './generate.tsx';
import { Lobby } from './lobby.tsx';
import { Persuade } from './persuade.tsx';
import { Ranking } from './ranking.tsx';
import { Survey } from './survey.tsx';
import { Text } from './text.tsx';

/** The registry of views: one for each kind of step. */
export const STEP_VIEWS: { [View in StepView as View['kind']]: ComponentType<StepProps<View>> } = {
  consent: Consent,
  text: Text,
  survey: Survey,
  ranking: Ranking,
  chat: Chat,
  lobby: Lobby,
  generate: Generate,
  donation: Donation,
  debrief: Debrief,
  persuade: Persuade,
};
