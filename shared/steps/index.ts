import type { z } from 'zod';
import { chat, type ChatView } from './chat.ts';
import { consent, type ConsentView } from './consent.ts';
import { debrief, type DebriefView } from './debrief.ts';
import { donation, type DonationView } from './donation.ts';
import { generate, type GenerateView } from './generate.ts';
import type { StepDefinition } from './kind.ts';
import { lobby, type LobbyView } from './lobby.ts';
import { persuade, type PersuadeView } from './persuade.ts';
import { ranking, type RankingView } from './ranking.ts';
import { survey, type SurveyView } from './survey.ts';
import { text, type TextView } from './text.ts';

/** The registry of step kinds. `repeat` is not among them, as it shows no page of its own. */
export const STEP_DEFINITIONS = {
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
};

export type StepView =
  | ConsentView
  | TextView
  | SurveyView
  | RankingView
  | ChatView
  | LobbyView
  | GenerateView
  | DonationView
  | DebriefView
  | PersuadeView;

export type StepKind = keyof typeof STEP_DEFINITIONS;
export type StepSchema = (typeof STEP_DEFINITIONS)[StepKind]['schema'];
export type Step = z.infer<StepSchema>;

export const STEP_SCHEMAS = Object.values(STEP_DEFINITIONS).map(({ schema }) => schema) as [
  StepSchema,
  ...StepSchema[],
];

export function definitionOf(step: Step): StepDefinition<StepSchema> {
  return STEP_DEFINITIONS[step.kind] as StepDefinition<StepSchema>;
}
