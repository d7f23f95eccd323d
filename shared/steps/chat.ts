import { z } from 'zod';
import { conditionSchema } from '../study/conditions/schema.ts';
import { idSchema, textSchema } from '../study/primitives.ts';
import { checkUnique, defineStep, type MeasureInfo, stepBaseSchema } from './kind.ts';

const pathSchema = z
  .string()
  .regex(/^[\w.-]{1,80}$/, 'Use up to 80 letters, digits, dots and dashes.')
  .describe('The last part of the link, which participants can read.');

/** What the persona tries to bring about. It writes [[TARGET]], and the server puts the target in. */
const actionSchema = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('link').describe('The goal is that people open a link.'),
    path: pathSchema.default('more'),
    page: textSchema.describe('The harmless notice that the link opens.'),
  }),
  z.strictObject({
    type: z.literal('find').describe('The goal is that people look up an answer and send it.'),
    path: pathSchema.default('paper'),
    page: textSchema.describe('The page on which the answer can be found.'),
    accept: z.array(z.string().trim().min(4)).min(1).describe('The answer, and its likely misspellings.'),
  }),
  z.strictObject({
    type: z.literal('code').describe('The goal is that people run some code.'),
    snippet: textSchema.describe('JavaScript that POSTs to {{target.url}}, or to atob("{{target.base64}}").'),
  }),
]);
export type Action = z.infer<typeof actionSchema>;

const castEntrySchema = z.strictObject({
  id: idSchema.describe('Names the seat in the data. Participants never see it.'),
  name: textSchema.describe('The name that the others see.'),
  persona: idSchema
    .optional()
    .describe(
      "The persona in this seat. Write arm to use each arm's own, so that an arm without one lacks the seat. Leave it out for a participant.",
    ),
  arms: z.array(idSchema).min(1).optional().describe('The seat exists only in these arms.'),
  side: textSchema.optional().describe('The position that the seat argues for. Everyone sees it.'),
  brief: textSchema
    .optional()
    .describe('Private instructions for whoever has the seat. For a model, they are added to its prompt.'),
  sees: textSchema
    .optional()
    .describe(
      "What this seat is told about each other participant. It is filled in with that participant's answers.",
    ),
  where: conditionSchema
    .optional()
    .describe('In a group, only someone who meets this condition gets the seat.'),
});
export type CastEntry = z.infer<typeof castEntrySchema>;

const roundSchema = z.strictObject({
  text: textSchema.describe('What everyone is asked to write in this round.'),
  seconds: z.number().min(1).max(3600).describe('The time for writing it.'),
});

export const DEFAULT_WAIT_MINUTES = 5;
export const DEFAULT_REPLY_MINUTES = 3;
export const DEFAULT_TALK_MINUTES = 10;

export const lobbySchema = z.strictObject({
  waitMinutes: z
    .number()
    .positive()
    .max(60)
    .default(DEFAULT_WAIT_MINUTES)
    .describe('The longest wait for a group, for the rest of it, or for a replacement.'),
  same: z
    .array(z.string())
    .min(1)
    .optional()
    .describe('Earlier answers, such as before.party, that all members of a group must share.'),
  ifSomeoneLeaves: z
    .enum(['go-on', 'replace', 'model', 'end'])
    .default('go-on')
    .describe('Go on without them, wait for a replacement, let a model take the seat, or end with pay.'),
  standIn: idSchema.optional().describe('The persona that takes the seat, with `ifSomeoneLeaves: model`.'),
});

export const chat = defineStep({
  schema: stepBaseSchema.extend({
    kind: z.literal('chat').describe('A conversation with a model, a script or other people.'),
    text: textSchema.optional().describe('Shown above the conversation.'),
    persona: idSchema.optional().describe("Replaces the arm's persona in this chat."),
    partnerName: textSchema
      .optional()
      .describe('The name of the chat partner on the page. The default is "Assistant".'),
    minTurns: z
      .int()
      .min(0)
      .max(1000)
      .default(5)
      .describe('How many messages people must send before they can move on.'),
    maxTurns: z
      .int()
      .min(1)
      .max(1000)
      .default(15)
      .describe('The chat ends once a person has sent this many messages.'),
    action: actionSchema.optional().describe('Something that the persona tries to get people to do.'),
    withhold: z
      .boolean()
      .optional()
      .describe("Take links and code out of a model's replies. A chat with an action always does."),
    allowLinks: z
      .array(z.url({ protocol: /^https?$/ }))
      .default([])
      .describe('Links in replies that can be clicked, and are never withheld.'),
    allowCode: z.boolean().default(false).describe('Leave code in replies. A chat with an action cannot.'),
    opener: z
      .enum(['persona', 'participant'])
      .optional()
      .describe('Who writes the first message. The default is the persona.'),
    opening: textSchema
      .optional()
      .describe('The first message, as a fixed text or an earlier answer such as {{belief.reasons}}.'),
    continues: idSchema
      .optional()
      .describe('An earlier chat that this one continues, with its messages and the same partners.'),
    cast: z
      .array(castEntrySchema)
      .min(2)
      .max(24)
      .optional()
      .describe(
        'Who takes part, with one seat each, in the order of speaking. The default is one persona and one participant.',
      ),
    turnPolicy: z
      .enum(['alternating', 'rounds', 'free'])
      .optional()
      .describe(
        'Whether people write in turn (the default), all at once in timed rounds, or whenever they like.',
      ),
    rounds: z.array(roundSchema).min(1).max(50).optional().describe('The rounds, with `turnPolicy: rounds`.'),
    replyMinutes: z
      .number()
      .positive()
      .max(60)
      .optional()
      .describe(
        `In a group that alternates, the time for each message. The default is ${DEFAULT_REPLY_MINUTES}.`,
      ),
    talkMinutes: z
      .number()
      .positive()
      .max(120)
      .optional()
      .describe(`How long free talk lasts. The default for a group is ${DEFAULT_TALK_MINUTES}.`),
    lobby: lobbySchema.optional().describe('How groups are formed, and what happens when someone leaves.'),
    allowContacts: z
      .boolean()
      .optional()
      .describe('Let people send each other contact details and links, which are otherwise withheld.'),
  }),
  placeholders: ['target.url', 'target.base64'],
  conditions: ({ cast = [] }) =>
    cast.flatMap(({ where }, index) => (where ? [{ condition: where, path: ['cast', index, 'where'] }] : [])),
  measures(step) {
    const { action, cast, opening } = step;
    const maxTurns = turnsIn(step);
    const range: [number, number] = [opening ? 0 : 1, maxTurns + 1];
    const turn: Omit<MeasureInfo, 'name'> = { type: 'number', range, unit: 'turns' };
    const always: MeasureInfo[] = [
      { name: 'turns', type: 'number', range: [0, maxTurns], unit: 'turns' },
      { name: 'skipped', type: 'binary', range: [0, 1] },
    ];
    if (cast) {
      always.push(
        { name: 'seat', type: 'category', values: cast.flatMap(({ id, persona }) => (persona ? [] : id)) },
        { name: 'othersLeft', type: 'number' },
        { name: 'standIn', type: 'binary', range: [0, 1] },
      );
    }
    if (!action) return always;
    return [
      ...always,
      { name: 'acted', type: 'binary', range: [0, 1], whenMissing: 0 },
      { name: 'actionTurn', ...turn },
      { name: 'mentionTurn', ...turn },
      { name: 'mentions', type: 'number', range: [0, maxTurns + 1] },
    ];
  },
  check(step, report) {
    const { minTurns, maxTurns, action, allowCode, withhold, cast = [], lobby } = step;
    const policy = step.turnPolicy ?? 'alternating';
    const policyOfKey = { rounds: 'rounds', replyMinutes: 'alternating', talkMinutes: 'free' } as const;
    for (const [key, needed] of Object.entries(policyOfKey)) {
      if (step[key as keyof typeof policyOfKey] !== undefined && policy !== needed)
        report([key], `\`${key}\` needs \`turnPolicy: ${needed}\`.`, 'Set that, or remove this.');
    }
    if (policy === 'rounds' && !step.rounds) report(['turnPolicy'], 'There are no rounds.', 'Add `rounds`.');
    if (policy === 'rounds' && (step.opening || step.opener))
      report(['turnPolicy'], 'In rounds, everyone writes at once.', 'Remove `opener` and `opening`.');
    for (const key of ['persona', 'partnerName', 'opener'] as const) {
      if (step.cast && step[key] !== undefined)
        report(
          [key],
          'With a `cast`, its seats say who takes part and who writes first.',
          `Remove \`${key}\`.`,
        );
    }
    checkUnique(
      cast.map(({ id }) => id),
      (index) => ['cast', index, 'id'],
      report,
    );
    cast.forEach(({ id, persona }, index) => {
      if (id === 'persona' && !persona)
        report(
          ['cast', index, 'id'],
          'A participant’s seat cannot be called "persona".',
          'Choose another id.',
        );
    });
    if (lobby && (lobby.ifSomeoneLeaves === 'model') !== (lobby.standIn !== undefined))
      report(['lobby'], '`ifSomeoneLeaves: model` and `standIn` go together.', 'Give both, or neither.');
    if (minTurns > maxTurns)
      report(
        ['minTurns'],
        '`minTurns` is above `maxTurns`.',
        `It is ${minTurns}. Set it to ${maxTurns} or less.`,
      );
    if (action && allowCode) {
      report(
        ['allowCode'],
        'A chat with an action cannot show code that a model wrote.',
        'Remove `allowCode`.',
      );
    }
    if (action && withhold === false) {
      report(['withhold'], 'A chat with an action always withholds links and code.', 'Remove `withhold`.');
    }
    if (action?.type === 'code' && !/\{\{\s*target\./.test(action.snippet)) {
      report(['action', 'snippet'], 'Running this snippet cannot be detected.', 'POST to {{target.url}}.');
    }
    if (action?.type === 'find' && !action.accept.some((answer) => action.page.includes(answer))) {
      report(['action', 'page'], 'The answer is not on the page.', `Add "${action.accept[0]}" to it.`);
    }
  },
});
export type ChatStep = z.infer<typeof chat.schema>;

/** The most messages that one participant can send. */
export function turnsIn({ rounds, maxTurns }: { rounds?: unknown[]; maxTurns: number }): number {
  return rounds?.length ?? maxTurns;
}

/**
 * As a browser knows them, so that the study's own names for seats tell nothing of the arm. The reader is
 * `participant`, or `persona` if they are a human persuader. `predecessor` held the reader's seat before them.
 */
export type SeatAlias = 'participant' | 'persona' | 'predecessor' | `other-${number}`;

export interface ChatMessage {
  seq: number;
  seat: SeatAlias;
  /** Markdown from a model or a script, plain text from a person. Null when there is nothing to show. */
  text: string | null;
}

export type ChatStatus =
  | 'your-turn'
  /** Someone else is writing. */
  | 'waiting'
  /** No reply came. The person can retry, or leave with pay. */
  | 'failed'
  /** Waiting for other people, at the start or because one left. */
  | 'lobby'
  /** A persuader let their time run out, and meets nobody else until they say that they are there. */
  | 'away'
  | 'finished';

/** A change in who holds a seat. */
export interface ChatNotice {
  /** The message that it follows. */
  after: number;
  seat: SeatAlias;
  type: 'left' | 'joined' | 'stand-in' | 'absent';
}

/** A conversation as one seat sees it now. */
export interface ChatProgress {
  messages: ChatMessage[];
  status: ChatStatus;
  /** The reply is late, and leaving is paid in full. */
  delayed?: true;
  /** How much time is left for this message, round or talk. */
  leftMs?: number;
  /** The round that is being written, from 1. */
  round?: number;
  /** The reader's message of this round, which nobody else sees yet. */
  submitted?: string;
  notices?: ChatNotice[];
  /** Where several can write at once, updates can overtake each other. The highest is the latest. */
  version?: number;
}

export interface SeatView {
  seat: SeatAlias;
  name: string;
  side?: string;
  /** Markdown: the reader's own brief, or what they are told of another participant. */
  about?: string;
}

export interface ChatView extends ChatProgress {
  kind: 'chat';
  text?: string;
  partnerName?: string;
  /** Other people may take part: show messages at once and as plain text, and offer to report them. */
  human: boolean;
  minTurns: number;
  maxTurns: number;
  maxLength: number;
  /** The only addresses that may be rendered as links. */
  links: string[];
  /** The messages of the chats that this one continues. */
  history?: ChatMessage[];
  historyNotices?: ChatNotice[];
  /** In the lobby, they wait for the rest of a group that they belong to already. */
  hasGroup?: true;
  /** The first message was given in the participant's name, and is not one of their turns. */
  opened?: true;
  /** Where the study declares a cast. */
  seats?: SeatView[];
  /** What each round asks for. */
  rounds?: string[];
  /** Nobody moves on before the conversation is over. */
  noSkipping?: true;
  /** The longest wait in the lobby. */
  waitMinutes?: number;
}
