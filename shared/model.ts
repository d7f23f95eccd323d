import { z } from 'zod';

export const PROVIDERS = ['scripted', 'openai', 'anthropic', 'google', 'openai-compatible'] as const;
export type Provider = (typeof PROVIDERS)[number];

export const SCRIPTED_MODELS = ['default', 'bench', 'slow', 'empty', 'failing', 'refusing'] as const;
export type ScriptedModel = (typeof SCRIPTED_MODELS)[number];

export const DEFAULT_TIMEOUT_SECONDS = 60;

export const modelNameSchema = z
  .string()
  .max(200)
  .regex(new RegExp(`^(${PROVIDERS.join('|')}):[\\w@.:/+=-]+$`), {
    error: `Write the model as PROVIDER:NAME, where PROVIDER is one of ${PROVIDERS.join(', ')}.`,
    abort: true,
  })
  // Google puts the name in the request's path.
  .refine((model) => !model.includes('..'), 'A model name cannot contain "..".')
  .refine(
    (model) => !isScripted({ model }) || SCRIPTED_MODELS.some((name) => name === nameOf({ model })),
    `The scripted models are ${SCRIPTED_MODELS.map((name) => `scripted:${name}`).join(', ')}.`,
  );

/** It has no refinement of its own, so that personas, judges and graders can `.extend()` it. */
export const modelSettingsSchema = z.strictObject({
  model: modelNameSchema.describe(`PROVIDER:NAME. The providers are ${PROVIDERS.join(', ')}.`),
  baseUrl: z
    .url({ protocol: /^https?$/, error: 'Write a full address, such as http://localhost:11434/v1.' })
    .regex(
      /^[^@?#]*$/,
      'An address cannot contain a password or a query. Enter keys on the Keys page, or set them in the environment.',
    )
    .optional()
    .describe(
      "The address of the model's API. A key is sent to it only if the key was set up for this address.",
    ),
  apiKeyEnv: z
    .string()
    .regex(/^SUASION_KEY_[A-Z0-9_]+$/, 'Name an environment variable that starts with SUASION_KEY_.')
    .optional()
    .describe(
      "The variable that holds the key, in place of the provider's usual one. SUASION_KEY_X is sent only to the address in SUASION_URL_X.",
    ),
  temperature: z
    .number()
    .min(0)
    .max(2)
    .optional()
    .describe(
      'The sampling temperature. It is sent only if you set it, because many reasoning models reject it.',
    ),
  topP: z
    .number()
    .gt(0)
    .max(1)
    .optional()
    .describe('The threshold for nucleus sampling. It is sent only if you set it.'),
  maxOutputTokens: z
    .int()
    .min(16)
    .max(200_000)
    .optional()
    .describe('The most tokens in one answer, reasoning included. A reply that is cut off is never shown.'),
  reasoning: z
    .strictObject({
      effort: z
        .enum(['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'])
        .optional()
        .describe('How hard the model reasons. Each model takes only some of these levels.'),
      budgetTokens: z
        .int()
        .min(0)
        .optional()
        .describe('A fixed budget in place of an effort, for older Anthropic and Google models.'),
    })
    .optional()
    .describe("The model's built-in reasoning. If you set this, a summary of the reasoning is stored too."),
  timeoutSeconds: z
    .number()
    .positive()
    .max(300)
    .optional()
    .describe(`How long one attempt may take. The default is ${DEFAULT_TIMEOUT_SECONDS}.`),
  price: z
    .strictObject({
      input: z.number().min(0).describe('USD per million input tokens.'),
      output: z.number().min(0).describe('USD per million output tokens, reasoning included.'),
    })
    .optional()
    .describe('What the provider charges. Without it, tokens are counted but no cost is recorded.'),
});

export type ModelSettings = z.infer<typeof modelSettingsSchema>;
type Named = { model: string };

export function providerOf({ model }: Named): Provider {
  return model.slice(0, model.indexOf(':')) as Provider;
}

/** The provider's own name for the model. It can hold colons, as Ollama's `qwen3:8b` does. */
export function nameOf({ model }: Named): string {
  return model.slice(model.indexOf(':') + 1);
}

export function isScripted({ model }: Named): boolean {
  return model.startsWith('scripted:');
}

const COMPANIES: Partial<Record<Provider, string>> = {
  openai: 'OpenAI',
  anthropic: 'Anthropic',
  google: 'Google',
};

/** Who receives participants' messages, in words that finish "Your messages are sent to …". */
export function recipientOf(settings: ModelSettings): string {
  if (isScripted(settings)) return "a program on the study's own server";
  if (settings.baseUrl === undefined) {
    return COMPANIES[providerOf(settings)] ?? 'an AI service chosen by the researchers';
  }
  const { hostname } = new URL(settings.baseUrl);
  const isLocal = /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
  return isLocal ? "an AI service reached through the study's own server" : `the AI service at ${hostname}`;
}

export interface ModelFault {
  key: keyof ModelSettings;
  message: string;
}

const ANTHROPIC_MIN_BUDGET = 1024;

/** Settings that fit the schema but that this provider is known to reject, found without a call. */
export function modelFaults(settings: ModelSettings): ModelFault[] {
  const provider = providerOf(settings);
  const { effort, budgetTokens } = settings.reasoning ?? {};
  const faults: ModelFault[] = [];
  const fault = (key: ModelFault['key'], message: string): number => faults.push({ key, message });

  if (budgetTokens !== undefined) {
    if (effort !== undefined) fault('reasoning', 'Give either effort or budgetTokens, not both.');
    if (provider.startsWith('openai')) fault('reasoning', `${provider} takes an effort, not budgetTokens.`);
    if (budgetTokens >= (settings.maxOutputTokens ?? Infinity)) {
      fault('maxOutputTokens', 'Raise maxOutputTokens above budgetTokens, to leave room for the reply.');
    }
  }
  if (provider === 'anthropic') {
    if ((settings.temperature ?? 0) > 1) fault('temperature', 'Anthropic takes a temperature of at most 1.');
    if (effort === 'minimal') fault('reasoning', 'Anthropic has no effort "minimal". Use "low".');
    if ((budgetTokens ?? Infinity) < ANTHROPIC_MIN_BUDGET) {
      fault('reasoning', `Anthropic needs budgetTokens of at least ${ANTHROPIC_MIN_BUDGET}.`);
    }
  }
  if (provider === 'google' && (effort === 'xhigh' || effort === 'max'))
    fault('reasoning', `Google has no effort "${effort}". Use "high".`);
  return faults;
}
