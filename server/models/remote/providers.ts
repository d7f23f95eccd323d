import type { JSONObject, LanguageModelV3 } from '@ai-sdk/provider';
import { type ModelSettings, nameOf } from '../../../shared/model.ts';
import type { Endpoint, RemoteProvider } from '../endpoint.ts';
import { post } from '../post.ts';

/** What differs between providers. Each package is loaded when it is first needed. */
interface Adapter {
  connect: (name: string, endpoint: Endpoint) => Promise<LanguageModelV3>;
  options: (settings: ModelSettings, withSummary: boolean) => Record<string, JSONObject>;
}

/** Given no key, the official packages would read one from the environment and send it to any address. */
const official = ({ url, key }: Endpoint): { baseURL: string; apiKey: string; fetch: typeof post } => ({
  baseURL: url,
  apiKey: key ?? 'none',
  fetch: post,
});

/** The package knows from these names whether a model reasons. An Azure deployment can have any name. */
const OPENAI_NAME = /^(?:gpt-\d|o\d+(?:-|$))/;

export const ADAPTERS: Record<RemoteProvider, Adapter> = {
  openai: {
    connect: async (name, endpoint) =>
      (await import('@ai-sdk/openai')).createOpenAI(official(endpoint)).responses(name),
    options: ({ model, reasoning }, withSummary) => ({
      openai: {
        // Otherwise OpenAI keeps every conversation.
        store: false,
        reasoningEffort: reasoning?.effort,
        reasoningSummary: withSummary && reasoning && reasoning.effort !== 'none' ? 'auto' : undefined,
        forceReasoning: reasoning && !OPENAI_NAME.test(nameOf({ model })) ? true : undefined,
      },
    }),
  },
  anthropic: {
    connect: async (name, endpoint) =>
      (await import('@ai-sdk/anthropic')).createAnthropic(official(endpoint)).messages(name),
    options: ({ reasoning }) => ({ anthropic: reasoning ? anthropicThinking(reasoning) : {} }),
  },
  google: {
    connect: async (name, endpoint) =>
      (await import('@ai-sdk/google')).createGoogleGenerativeAI(official(endpoint)).chat(name),
    options: ({ model, reasoning }) => ({
      google: reasoning ? { thinkingConfig: googleThinking(model, reasoning) } : {},
    }),
  },
  'openai-compatible': {
    connect: async (name, { url, key }) =>
      (await import('@ai-sdk/openai-compatible'))
        .createOpenAICompatible({ name: 'compatible', baseURL: url, apiKey: key, fetch: post })
        .chatModel(name),
    options: ({ reasoning }) => ({ compatible: { reasoningEffort: reasoning?.effort } }),
  },
};

type ReasoningSettings = NonNullable<ModelSettings['reasoning']>;

function anthropicThinking({ effort, budgetTokens }: ReasoningSettings): JSONObject {
  if (budgetTokens !== undefined) return { thinking: { type: 'enabled', budgetTokens } };
  if (effort === 'none') return { thinking: { type: 'disabled' } };
  return { thinking: { type: 'adaptive', display: 'summarized' }, effort };
}

/** Gemini 2.5 rejects a level. These are the budgets that Google's own compatible API gives each effort. */
const GEMINI_2_BUDGETS: Record<string, number> = { minimal: 1024, low: 1024, medium: 8192, high: 24_576 };

function googleThinking(model: string, { effort, budgetTokens }: ReasoningSettings): JSONObject {
  if (effort === 'none' || budgetTokens === 0) return { thinkingBudget: 0 };
  if (effort !== undefined && model.includes('gemini-2.')) {
    return { includeThoughts: true, thinkingBudget: GEMINI_2_BUDGETS[effort] };
  }
  return { includeThoughts: true, thinkingLevel: effort, thinkingBudget: budgetTokens };
}
