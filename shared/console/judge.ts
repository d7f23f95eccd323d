import { z } from 'zod';
import { modelSettingsSchema } from '../model.ts';
import { operation, runInput } from './operation.ts';

export const listJudgeChoices = operation({
  method: 'GET',
  path: '/runs/:run/judge',
  role: 'researcher',
  summary: "List the shipped rubrics, and the AI services that the run's consent form named",
  input: runInput,
  output: z.object({
    rubrics: z.array(z.object({ id: z.string(), title: z.string(), about: z.string().optional() })),
    recipients: z.array(z.string()),
    scripted: z.boolean().describe('The run met no real model and no human persuader.'),
  }),
});

export const judgeTranscripts = operation({
  method: 'POST',
  path: '/runs/:run/judge',
  role: 'researcher',
  summary:
    'Have a model score the chats of a run that is not blinded. It answers when all are scored, and a repeat pays for no call twice. This is logged.',
  input: runInput.extend({
    rubric: z.string().max(100).describe("A shipped rubric's id."),
    model: modelSettingsSchema.shape.model,
    maxTokens: z.int().min(1).describe('Over all tries with this rubric and model.'),
    allowNewRecipient: z
      .boolean()
      .default(false)
      .describe('Allows a provider that the consent form did not name.'),
  }),
  output: z.object({ report: z.string().describe('report.html'), scores: z.string().describe('scores.csv') }),
});
