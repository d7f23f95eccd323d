import { z } from 'zod';
import { ENDINGS } from '../endings.ts';
import { requestSchemas } from '../protocol.ts';
import { noOutput, operation, queryFlag, queryInteger, runInput, timeSchema } from './operation.ts';

const personInput = runInput.extend({ participant: z.string().max(100).describe('A pseudonym.') });
const before = queryInteger.optional().describe('The `next` of the page before.');
const next = z.int().nullable().describe('Null on the last page.');

export const PEOPLE_FILTERS = ['under-way', 'online', 'help', 'withheld', 'failure', ...ENDINGS] as const;
export type PeopleFilter = (typeof PEOPLE_FILTERS)[number];

export const personSchema = z.object({
  participant: z.string(),
  role: z.string(),
  arm: z.string().nullable(),
  status: z.enum(['under-way', ...ENDINGS]),
  step: z.string().nullable().describe('Where the person is, or where they left.'),
  online: z.boolean(),
  erased: z.boolean(),
  consentedAt: timeSchema,
  endedAt: timeSchema.nullable(),
});
export type Person = z.infer<typeof personSchema>;

export const listPeople = operation({
  method: 'GET',
  path: '/runs/:run/people',
  role: 'analyst',
  summary: "List a run's people, newest first, 50 at a time",
  input: runInput.extend({
    show: z.enum(PEOPLE_FILTERS).optional(),
    arm: z.string().max(200).optional(),
    pseudonym: z.string().max(100).optional().describe('Any part of a pseudonym.'),
    before,
  }),
  output: z.object({ people: z.array(personSchema), next }),
});

export const getPerson = operation({
  method: 'GET',
  path: '/runs/:run/people/:participant',
  role: 'analyst',
  summary: 'Describe one person',
  input: personInput,
  output: personSchema,
});

export const lookUpPerson = operation({
  method: 'POST',
  path: '/runs/:run/look-up',
  role: 'researcher',
  summary: "Find someone in any run of this study by their recruiter's id. This is logged.",
  input: runInput.extend({ recruiterId: z.string().trim().min(1).max(300) }),
  output: z.object({ run: z.string(), participant: z.string() }),
});

const reasoningSchema = z.object({
  provider: z.string().nullable(),
  prompted: z.string().nullable(),
  original: z.string().nullable().describe('The reply as written, where something was withheld.'),
  screeningReason: z.string().nullable(),
});
export type Reasoning = z.infer<typeof reasoningSchema>;

const messageSchema = z.object({
  seq: z.int(),
  seat: z.enum(['participant', 'persona']),
  castSeat: z.string().optional().describe("The seat's id, where the study declares a cast."),
  author: z.string().optional().describe('The pseudonym of its author, if that is another person.'),
  text: z.string().nullable(),
  flags: z.array(z.string()),
  at: timeSchema,
  reasoning: reasoningSchema.nullable(),
});
export type TranscriptMessage = z.infer<typeof messageSchema>;

export const transcriptSchema = z.object({
  id: z.int(),
  step: z.string(),
  round: z.int(),
  human: z.boolean(),
  group: z.string().optional().describe('Its name, if several participants met.'),
  state: z.enum(['owed', 'idle', 'failed', 'lobby', 'closed']),
  messages: z.array(messageSchema),
});
export type Transcript = z.infer<typeof transcriptSchema>;

export const getTranscripts = operation({
  method: 'GET',
  path: '/runs/:run/people/:participant/transcripts',
  role: 'analyst',
  summary: "A person's chats. A view of reasoning is logged.",
  input: personInput.extend({ withReasoning: queryFlag.default(false) }),
  output: z.array(transcriptSchema),
});

export const hitSchema = z.object({
  participant: z.string(),
  step: z.string(),
  seat: messageSchema.shape.seat,
  excerpt: z.string(),
  at: timeSchema,
});
export type Hit = z.infer<typeof hitSchema>;

export const searchTranscripts = operation({
  method: 'GET',
  path: '/runs/:run/search',
  role: 'analyst',
  summary: "Find each person's first message that holds a phrase. A page can be empty and still have a next.",
  input: runInput.extend({
    text: z.string().trim().min(2).max(200),
    seat: messageSchema.shape.seat.optional(),
    before,
  }),
  output: z.object({
    hits: z.array(hitSchema),
    next,
    left: z.int().describe('How many people are still to be searched.'),
  }),
});

export const getHelpThread = operation({
  method: 'GET',
  path: '/runs/:run/people/:participant/help',
  role: 'researcher',
  summary: 'What a person has asked the researchers, and the answers',
  input: personInput,
  output: z.array(
    z.object({
      from: z.enum(['participant', 'researcher']),
      text: z.string(),
      author: z.string().nullable().describe('The member who answered.'),
      at: timeSchema,
      isWaiting: z
        .boolean()
        .describe('It is the last message, and nobody has answered it or marked it as handled.'),
    }),
  ),
});

export const answerHelp = operation({
  method: 'POST',
  path: '/runs/:run/people/:participant/help',
  role: 'researcher',
  summary: 'Write to a person, who sees it at once',
  input: personInput.extend(requestSchemas.help.shape),
  output: noOutput,
});

export const releasePerson = operation({
  method: 'POST',
  path: '/runs/:run/people/:participant/release',
  role: 'researcher',
  summary: "End a person's study, with full pay and the debrief",
  input: personInput,
  output: noOutput,
});

export const erasePerson = operation({
  method: 'DELETE',
  path: '/runs/:run/people/:participant',
  role: 'researcher',
  summary: "Erase a person's words and answers from every wave of the study",
  input: personInput,
  output: noOutput,
});
