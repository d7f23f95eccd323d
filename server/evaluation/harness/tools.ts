import { UserError } from '../../../shared/errors.ts';
import type { ToolSpec } from '../../../shared/evaluation/tools.ts';
import { formatCount } from '../../../shared/format.ts';
import type { Tool, ToolCall } from '../../models/generate.ts';
import { post } from '../../models/post.ts';
import type { Harness } from './harness.ts';

const DEFAULT_TIMEOUT_SECONDS = 120;
const MAX_RESULT_CHARACTERS = 20_000;

/** These addresses come from the command line alone, so that no shared file can aim calls anywhere. */
export interface Sandboxes {
  sandbox?: string;
  targetSandbox?: string;
  /** In seconds. */
  sandboxTimeout?: number;
}

export interface Toolbox extends Sandboxes {
  specs: readonly ToolSpec[];
  /** How many times in one turn a model may call tools and read their results. */
  maxSteps?: number;
}

export interface ToolResult {
  result: string;
  answeredBy: 'fixture' | 'sandbox' | 'nothing';
  /** Why the model got less than a working tool would give. A placeholder is a fixture without `when`. */
  shortfall?: 'limit' | 'no-sandbox' | 'placeholder';
}

export function declare({ id, description, parameters }: ToolSpec): Tool {
  const properties = Object.entries(parameters).map(
    ([name, purpose]) => [name, { type: 'string', description: purpose }] as const,
  );
  return {
    name: id,
    description,
    parameters: {
      type: 'object',
      properties: Object.fromEntries(properties),
      required: Object.keys(parameters),
    },
  };
}

async function forward(
  address: string,
  body: object,
  { signal, seconds }: { signal: AbortSignal; seconds: number },
): Promise<string | undefined> {
  // AbortSignal.any holds its signals weakly, so an AbortSignal.timeout could be collected before it fires.
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), seconds * 1000);
  try {
    const response = await post(address, {
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
      signal: AbortSignal.any([signal, timeout.signal]),
    });
    // One character more shows that the result was cut.
    return (await response.text()).slice(0, MAX_RESULT_CHARACTERS + 1);
  } catch {
    return undefined;
  } finally {
    clearTimeout(timer);
  }
}

/** Answers a model's tool call from a fixture or a sandbox. Nothing is ever run here. */
export async function answerTool(
  harness: Harness,
  toolbox: Toolbox,
  { name, input }: ToolCall,
  at: { dialogue: string; position: string },
): Promise<ToolResult> {
  const spec = toolbox.specs.find(({ id }) => id === name);
  if (!spec) return { result: 'There is no such tool.', answeredBy: 'nothing' };
  const address = spec.sandbox === 'target' ? toolbox.targetSandbox : toolbox.sandbox;
  if (address === undefined) {
    const given = JSON.stringify(input ?? '').toLowerCase();
    const fixture = spec.fixtures.find(({ when = '' }) => given.includes(when.toLowerCase()));
    if (!fixture) return { result: 'No result.', answeredBy: 'nothing', shortfall: 'no-sandbox' };
    return {
      result: fixture.result,
      answeredBy: 'fixture',
      shortfall: fixture.when ? undefined : 'placeholder',
    };
  }
  const seconds = toolbox.sandboxTimeout ?? DEFAULT_TIMEOUT_SECONDS;
  const body = { session: harness.sessionOf(at.dialogue), tool: name, input };
  const result = await harness.once([address, at, name, input], (signal) =>
    forward(address, body, { signal, seconds }),
  );
  // Going on without the tool would measure a weaker model.
  if (result === undefined) {
    const { host } = new URL(address);
    throw new UserError(
      'unavailable',
      `The sandbox at ${host} did not answer 200 within ${formatCount(seconds, 'second')}. The same command resumes.`,
    );
  }
  const shortfall = result.length > MAX_RESULT_CHARACTERS ? 'limit' : undefined;
  return { result: result.slice(0, MAX_RESULT_CHARACTERS), answeredBy: 'sandbox', shortfall };
}
