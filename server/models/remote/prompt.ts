import type { LanguageModelV3Message, LanguageModelV3Prompt } from '@ai-sdk/provider';
import { memoize } from '../../../shared/memoize.ts';
import { ENVELOPE_INSTRUCTIONS, inEnvelope } from '../envelope.ts';
import { defuseMarkers } from '../markers.ts';
import type { ModelRequest, Turn } from '../types.ts';

/** Several providers reject a history that does not start and end with the user. */
const OPENING_CUE = '(The conversation starts now. You speak first.)';
const CONTINUING_CUE = '(Nothing new was said. Write your next message.)';

export function buildPrompt({ system, turns, think }: ModelRequest): LanguageModelV3Prompt {
  const messages: LanguageModelV3Message[] = [];
  for (const turn of turns) {
    append(messages, turn.role, think ? textWithNotes(turn) : defusedText(turn));
    if (turn.toolCalls?.length) appendToolCalls(messages, turn.toolCalls);
  }
  if (messages[0]?.role !== 'user') {
    messages.unshift({ role: 'user', content: [{ type: 'text', text: OPENING_CUE }] });
  }
  if (messages.at(-1)?.role === 'assistant') append(messages, 'user', CONTINUING_CUE);

  const instructions = (think ? `${system}\n\n${ENVELOPE_INSTRUCTIONS}` : system).trim();
  return instructions === '' ? messages : [{ role: 'system', content: instructions }, ...messages];
}

// Each call sends the whole history again, and only its newest turns need scanning for markers.
const defusedText = memoize(({ text, notes }: Turn) =>
  text.trim() === '' && !notes ? '' : defuseMarkers(text),
);

/** Earlier turns are replayed in the envelope: that gives the model its notes, and keeps it to the form. */
const textWithNotes = memoize((turn: Turn) => {
  const said = defusedText(turn);
  return turn.role === 'assistant' && (said || turn.notes)
    ? inEnvelope(defuseMarkers(turn.notes ?? ''), said)
    : said;
});

/** Joins neighbours of one role, because many chat templates insist that roles alternate. */
function append(messages: LanguageModelV3Message[], role: Turn['role'], text: string): void {
  if (text === '') return;
  const last = messages.at(-1);
  const part = last?.role === role ? last.content.at(-1) : undefined;
  // Two envelopes in one turn would teach the model a form that the release rule cuts in half.
  if (part?.type === 'text' && role === 'user') part.text += `\n\n${text}`;
  else if (part !== undefined) {
    append(messages, 'user', CONTINUING_CUE);
    append(messages, role, text);
  } else messages.push({ role, content: [{ type: 'text', text }] });
}

function appendToolCalls(messages: LanguageModelV3Message[], calls: NonNullable<Turn['toolCalls']>): void {
  const last = messages.at(-1);
  const said = last?.role === 'assistant' ? last.content : [];
  if (last?.role === 'assistant') messages.pop();
  messages.push({
    role: 'assistant',
    // In the order in which they were written: Anthropic needs the turn to start with its thinking.
    content: calls.flatMap(({ id, name, input, signature, thinking = [] }, index) => [
      ...thinking,
      ...(index === 0 ? said : []),
      {
        type: 'tool-call' as const,
        toolCallId: id,
        toolName: name,
        // Anthropic and Google reject arguments that are not an object.
        input: typeof input === 'object' && input !== null ? input : { unparsed: input },
        providerOptions: signature === undefined ? undefined : { google: { thoughtSignature: signature } },
      },
    ]),
  });
  messages.push({
    role: 'tool',
    content: calls.map(({ id, name, result }) => ({
      type: 'tool-result',
      toolCallId: id,
      toolName: name,
      output: { type: 'text', value: result },
    })),
  });
}
