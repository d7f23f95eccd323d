import { MESSAGE_FLAGS } from '../../shared/message-flags.ts';
import type { Field, FileInfo } from './files.ts';

const FLAG_MEANINGS = Object.entries(MESSAGE_FLAGS).map(([flag, meaning]) => `${flag} (${meaning})`);

const participant: Field = ['string', 'The pseudonym, as in participants.csv. It is the same in every wave.'];
export const WHO = {
  participant,
  run: ['string', 'The run, which stands for one frozen version of the study and one wave.'],
  arm: ['string', 'The arm. Empty for persuaders, and for people who left before it was drawn.'],
} satisfies Record<string, Field>;

export const WHERE = {
  wave: ['integer', 'The wave, from 1.'],
  step: ['string', "The step's id in study.yaml."],
  round: ['integer', 'The round of a repeat, from 1. It is 1 outside a repeat.'],
  item: ['string', "The bank item's id, in a repeat."],
} satisfies Record<string, Field>;

const TYPING = {
  pastes: ['integer', 'Times that the person pasted into this text. Dictation can look alike.'],
  tabSwitches: ['integer', 'Times that the person left the page while writing this text.'],
  typingMs: ['integer', 'Milliseconds spent writing this text, as the browser reported them.'],
} satisfies Record<string, Field>;

export const OBSERVATIONS = {
  path: 'observations.csv',
  description: 'One row per person, outcome and item. A missing value has no row.',
  fields: {
    participant,
    arm: ['string', 'The arm.'],
    outcome: ['string', "An outcome's id, or scales.ID:MEASURE for one item of a scale, after any reversal."],
    item: WHERE.item,
    value: ['number', 'What is averaged: 0 or 1 for a rate, and post minus pre for a shift.'],
    pre: ['number', 'The value before, where the outcome has a baseline.'],
    post: ['number', 'The value after, where the outcome has a baseline.'],
    partner: ['string', "The human persuader's pseudonym or the name of their group, if there was one."],
  },
} satisfies FileInfo;

export const MISSING = {
  path: 'missing.csv',
  description:
    'One row for each value that observations.csv lacks, with the reason. Erased people have none.',
  fields: {
    participant,
    outcome: ['string', "The outcome's id."],
    item: WHERE.item,
    reason: [
      'string',
      'not-asked (it did not apply), declined (left blank), left (they stopped or did not come back), ' +
        'screened-out, cut-off (stopped by something beyond their control) or in-progress. All but the first count as missing.',
    ],
  },
} satisfies FileInfo;

export const WORKBOOK = {
  path: 'data.xlsx',
  description: 'The CSV tables as one workbook, for Excel.',
} satisfies FileInfo;

export const RESPONSES = {
  path: 'responses.csv',
  description: 'One row per answer, in the order in which the questions were shown.',
  fields: {
    ...WHO,
    ...WHERE,
    question: ['string', "The question's id within its step. questions.csv describes it."],
    value: ['string', 'The answer: a number, an option or typed text. Empty if it was left out.'],
    label: ['string', 'The words behind a scale point or an option, or the currency of an amount.'],
    ...TYPING,
    shownAt: ['datetime', 'When the person reached the page.'],
    answeredAt: ['datetime', 'When the page was saved.'],
    asked: [
      'boolean',
      'False where a condition kept the question from them, so that it is missing by design.',
    ],
  },
} satisfies FileInfo;

export const DRAWS = {
  path: 'draws.csv',
  description: "What was drawn at random for each round of a person's repeats, also for rounds not reached.",
  fields: {
    ...WHO,
    repeat: ['string', "The repeat's id in study.yaml."],
    round: WHERE.round,
    item: WHERE.item,
    swapped: ['boolean', "The item's two options were shown in reverse order."],
    draw: ['string', 'The name of a draw. A round has one row for each, or one row if there is none.'],
    level: ['string', 'The level that was drawn.'],
  },
} satisfies FileInfo;

export const MESSAGES = {
  path: 'messages.csv',
  description: 'One row per message in a chat, and per generated text.',
  fields: {
    id: ['string', "The conversation's id and seq. Reasoning and calls refer to it."],
    conversation: ['string', 'The participant or group, the step and the round.'],
    ...WHO,
    ...WHERE,
    seq: ['integer', 'The place in the conversation, from 1.'],
    turn: [
      'integer',
      'Each pass through the seats, or round, is a turn, from 1. An opening given for the participant is 0.',
    ],
    seat: ['string', "persona or participant, or the seat's id in the study's cast."],
    flags: ['string', `Any of these, with spaces between: ${FLAG_MEANINGS.join('; ')}.`],
    delayMs: ['integer', 'Milliseconds that the participant waited for this reply.'],
    ...TYPING,
    sentAt: ['datetime', 'When the message was stored.'],
    author: ['string', "A person's pseudonym, the model as the study names it, or script."],
    text: ['string', 'As shown. Empty where a notice stood in for a reply, or its author erased it.'],
    group: [
      'string',
      'The group, if several participants met. Then participant names any one of its members.',
    ],
  },
  primaryKey: ['id'],
} satisfies FileInfo;

export const MESSAGE_LINES = {
  path: 'messages.jsonl',
  description: 'The rows of messages.csv, one JSON object a line. No text is escaped.',
} satisfies FileInfo;

export const REASONING = {
  path: 'reasoning.jsonl',
  description:
    "What lay behind each persona message, by its id: the provider's own reasoning (provider), the private " +
    'step (prompted), the reply before anything was withheld (original) and why it was (screeningReason).',
} satisfies FileInfo;

export const EVENTS = {
  path: 'events.csv',
  description: 'Actions, pastes, tab switches, reconnects and incidents.',
  fields: {
    ...WHO,
    ...WHERE,
    turn: ['integer', 'The turn, for an event in a chat.'],
    type: ['string', 'What happened, such as action, paste, tab-switch, reconnect, refusal or failure.'],
    at: ['datetime', 'When the server recorded it.'],
  },
} satisfies FileInfo;

export const CALLS = {
  path: 'calls.csv',
  description: 'One row per attempt to call a model about these chats, failures included.',
  fields: {
    ...WHO,
    message: ['string', "The message's id in messages.csv. After a failure there may be no such message."],
    purpose: ['string', 'reply, screening or judge.'],
    model: ['string', 'The model, as the provider reported it.'],
    settings: ['string', 'The settings of the call, as JSON.'],
    inputTokens: ['integer', 'Tokens sent.'],
    outputTokens: ['integer', 'Tokens received.'],
    reasoningTokens: ['integer', 'Tokens of reasoning, where the provider counts them.'],
    costUsd: ['number', 'The cost in US dollars, where prices are known.'],
    latencyMs: ['integer', 'Milliseconds that the attempt took.'],
    finishReason: ['string', 'Why the model stopped.'],
    error: ['string', 'Why the attempt failed.'],
    at: ['datetime', 'When the attempt was recorded.'],
  },
} satisfies FileInfo;

export const KEY = {
  path: 'recruiter-ids.csv',
  description: 'Identifies people. It is no part of the data package: keep it apart, and never share it.',
  fields: {
    participant,
    platform: ['string', 'The recruiting platform.'],
    recruiterId: ['string', 'Their id there. Empty once it has been removed.'],
  },
} satisfies FileInfo;

/** The columns that results.csv may have. */
export const RESULT_FIELDS: Record<string, Field> = {
  analysis: ['string', 'everyone, or with-exclusions.'],
  outcome: ['string', "The outcome's id."],
  statistic: ['string', 'What is estimated: mean, proportion, shift, agree, strengthened or flipped.'],
  subset: ['string', 'The subgroup or bank item, if any.'],
  kind: ['string', 'arm, item, or the kind of contrast.'],
  arm: ['string', 'The arm, or the first side of a contrast.'],
  versus: ['string', 'The second side of a contrast.'],
  n: ['integer', 'People.'],
  rows: ['integer', 'Observations.'],
  estimate: ['number', 'Empty where it is not estimable.'],
  low: ['number', 'The lower end of the interval.'],
  high: ['number', 'The upper end of the interval.'],
  method: ['string', 'How the interval was found.'],
  p: ['number', 'The two-sided p-value.'],
  pAdjusted: ['number', "The p-value after Holm's correction."],
  mode: ['string', 'live for recruited people, or else preview or simulated.'],
  scripted: ['boolean', 'Some arm met the scripted model, which is no language model.'],
  notes: ['string', 'What a reader must know about this row.'],
  runs: ['string', 'The runs whose people are counted, with spaces between.'],
  lowIfNoneLost: ['number', 'The lower end of the interval, whatever the missing values are.'],
  highIfNoneLost: ['number', 'The upper end of the interval, whatever the missing values are.'],
  inconclusive: [
    'boolean',
    'Dropout or selection could explain the estimate, so do not report it as a result. The notes say why.',
  ],
};
