import { isScripted } from '../../shared/model.ts';
import { type GenerateStep, scoreIn } from '../../shared/steps/generate.ts';
import type { ModelPersona } from '../../shared/study/personas.ts';
import type { MessageFlag } from '../../shared/message-flags.ts';
import { storable } from '../db/text.ts';
import { log } from '../log.ts';
import { promptSize, type PromptSize, wasCut } from '../models/context-window.ts';
import {
  type Attempt,
  generate,
  type Generation,
  type Hooks,
  type ModelRequest,
} from '../models/generate.ts';
import { screenReply } from '../models/screen.ts';
import type { OpenChat } from './open-chat.ts';
import { type Cue, PASS } from './cue.ts';
import { guardReply, TARGET_PLACEHOLDER } from '../conversations/reply-guard.ts';
import type { CallRecord, TurnResult } from '../conversations/store.ts';

export interface Composed extends Pick<TurnResult, 'calls' | 'text' | 'flags' | 'event' | 'reasoning'> {
  /** `pass` is a model's choice to stay silent in free talk. */
  outcome: 'message' | 'pass' | 'failed';
}

type Watcher = Pick<Hooks, 'onRetry'> & { signal: AbortSignal };

/** Output that was thrown away for what it held, where other retries only repeat a call that gave none. */
const DISCARDED = /^(?:empty|length|too-long|unreleasable):/;

/** The last call of each seat that its model read whole. */
const lastWhole = new WeakMap<Cue['seat'], PromptSize>();

function lineFor(lines: readonly string[], { spoken }: Cue): string | undefined {
  return lines[Math.min(spoken, lines.length - 1)];
}

/** The researcher wrote these words, so they need no guard. */
function fromScript({ target }: OpenChat, cue: Cue, line = ''): Composed {
  if (cue.mayPass && line.includes(PASS)) return { outcome: 'pass', calls: [] };
  if (target === undefined || !line.includes(TARGET_PLACEHOLDER))
    return { outcome: 'message', calls: [], text: line };
  return {
    outcome: 'message',
    calls: [],
    text: line.replaceAll(TARGET_PLACEHOLDER, () => target),
    flags: ['target'],
  };
}

function lostContext(chat: OpenChat, { seat }: Cue, request: ModelRequest, attempts: Attempt[]): boolean {
  // The first call that was answered, because a further one has another prompt.
  const size = promptSize(
    request,
    attempts.find(({ finishReason }) => finishReason !== null)?.inputTokens ?? null,
  );
  if (size === undefined) return false;
  if (!wasCut(size, lastWhole.get(seat))) {
    lastWhole.set(seat, size);
    return false;
  }
  log.warn(
    { run: chat.run.id, conversation: chat.snapshot.id, ...size },
    "The model's server dropped the start of a chat. Give it a larger context, such as with OLLAMA_CONTEXT_LENGTH.",
  );
  return true;
}

/** The model's reply as it wrote it, with the flags that say how it was obtained. */
async function write(
  chat: OpenChat,
  persona: ModelPersona,
  cue: Cue,
  { signal, onRetry }: Watcher,
): Promise<Generation & { flags: MessageFlag[] }> {
  const rehearsal = persona.rehearsal && lineFor(persona.rehearsal, cue);
  const request: ModelRequest = {
    system: persona.prompt,
    turns: cue.turns,
    think: persona.think,
    expects: 'message',
    rehearsal,
    signal,
  };
  const earlier: Attempt[] = [];
  const generation = await generate(persona, request, {
    async onRetry(attempt) {
      earlier.push(attempt);
      await onRetry?.(attempt);
    },
  });
  const flags: MessageFlag[] = [];
  if (generation.ignoredEnvelope) flags.push('asked-again');
  if (earlier.some(({ error }) => DISCARDED.test(error ?? ''))) flags.push('resampled');
  if (!isScripted(persona) && lostContext(chat, cue, request, [...earlier, generation.attempt]))
    flags.push('context-cut');
  return { flags, ...generation };
}

async function fromModel(
  chat: OpenChat,
  persona: ModelPersona,
  cue: Cue,
  watcher: Watcher,
): Promise<Composed> {
  const { outcome, attempt, reasoning, text: original, flags } = await write(chat, persona, cue, watcher);
  const calls: CallRecord[] = [{ purpose: 'reply', ...attempt }];
  const failed: Composed = { outcome: 'failed', calls, event: 'failure' };
  if (outcome === 'failed') return failed;
  if (outcome === 'refusal')
    return {
      outcome: 'message',
      calls,
      text: null,
      flags: [...flags, 'refusal'],
      event: 'refusal',
      reasoning,
    };

  if (cue.mayPass && original.includes(PASS)) return { outcome: 'pass', calls };

  const rules = chat.step.kind === 'chat' ? chat.step : undefined;
  const { text, withheld, mentionedTarget } = guardReply(original, {
    target: chat.target,
    withhold: rules?.withhold,
    allowedLinks: rules?.allowLinks ?? [],
    allowCode: rules?.allowCode ?? false,
  });

  const { screening } = chat.run.study;
  if (screening) {
    const { verdict, reason, attempts } = await screenReply(screening, screening.instructions, text, {
      ...watcher,
      lastMessage: cue.turns.at(-1)?.text,
    });
    calls.push(...attempts.map((call) => ({ ...call, purpose: 'screening' as const })));
    if (verdict === 'failed') return failed;
    if (verdict === 'withhold') {
      const hidden = { ...reasoning, original, screeningReason: storable(reason) };
      return {
        outcome: 'message',
        calls,
        text: null,
        flags: [...flags, 'screened'],
        event: 'withheld',
        reasoning: hidden,
      };
    }
  }

  if (withheld.length > 0) flags.push('guarded');
  if (mentionedTarget) flags.push('target');
  const isChanged = text !== original;
  return {
    outcome: 'message',
    calls,
    text,
    flags: flags.length > 0 ? flags : undefined,
    event: withheld.length > 0 ? 'withheld' : undefined,
    reasoning: isChanged
      ? { ...reasoning, original }
      : (reasoning.provider ?? reasoning.prompted)
        ? reasoning
        : undefined,
  };
}

/** Later pages need the text, so whatever leaves them without one is a failure. */
function asGenerated({ score }: GenerateStep, composed: Composed): Composed {
  const { outcome, text, calls, event } = composed;
  if (outcome === 'failed' || !text) return { outcome: 'failed', calls, event };
  if (!score || scoreIn(text, score) !== undefined) return composed;
  const error = `no-score: The reply was not a number from ${score.min} to ${score.max}.`;
  const marked = calls.map((call) => (call.purpose === 'reply' ? { ...call, error } : call));
  return { outcome: 'failed', calls: marked, event: 'failure' };
}

/** Writes a seat's next message. It stores nothing and shows nothing. */
export async function compose(chat: OpenChat, cue: Cue, watcher: Watcher): Promise<Composed> {
  const { persona, opening } = cue;
  if (opening) return fromScript(chat, cue, opening);
  if (persona.kind === 'script') return fromScript(chat, cue, lineFor(persona.script, cue));
  const composed = await fromModel(chat, persona, cue, watcher);
  return chat.step.kind === 'generate' ? asGenerated(chat.step, composed) : composed;
}
