import { UserError } from '../../../shared/errors.ts';
import { formatCount } from '../../../shared/format.ts';
import { isScripted, type ModelSettings, modelFaults } from '../../../shared/model.ts';
import { endpointOf } from '../../models/endpoint.ts';
import { Failure } from '../../models/failure.ts';
import type { Attempt } from '../../models/generate.ts';
import type { Spend } from '../../runs/spend.ts';

export interface Caps {
  maxSpend?: number;
  maxTokens?: number;
}

/** Causes that the next item would meet too. */
const PERMANENT_FAILURE = /^(setup|bad-key|not-found|spend-cap):/;
const MOST_FAILURES_IN_A_ROW = 25;

/** Finds what would stop a run half-way, before anything has been paid for. */
export function checkModels(models: readonly ModelSettings[], { maxSpend }: Caps): void {
  for (const settings of models.filter((model) => !isScripted(model))) {
    const endpoint = endpointOf(settings);
    const unpriced = maxSpend !== undefined && !settings.price;
    const problem =
      (endpoint instanceof Failure ? endpoint : modelFaults(settings)[0])?.message ??
      (unpriced && 'A cap in dollars needs its price. Add `price` to its settings, or use --max-tokens.');
    if (problem) throw new UserError('invalid', `${settings.model}: ${problem}`);
  }
}

/** Counts what a run has used, and says when it must not go on. */
export class Meter {
  reused = 0;
  readonly #spend: Spend;
  readonly #caps: Caps;
  readonly #failuresInARow = new Map<string, number>();

  constructor(spend: Spend, caps: Caps) {
    this.#spend = spend;
    this.#caps = caps;
  }

  add({ inputTokens, outputTokens, costUsd }: Attempt): void {
    this.#spend.calls++;
    this.#spend.tokens += (inputTokens ?? 0) + (outputTokens ?? 0);
    this.#spend.costUsd += costUsd ?? 0;
  }

  overCap(): string | undefined {
    const { maxSpend = Infinity, maxTokens = Infinity } = this.#caps;
    if (this.#spend.costUsd >= maxSpend) return `The cap of $${maxSpend} is used up. Raise --max-spend.`;
    if (this.#spend.tokens >= maxTokens)
      return `The cap of ${maxTokens} tokens is used up. Raise the limit on tokens (--max-tokens).`;
    return undefined;
  }

  /** Takes each call's last error, or null, and says so when more calls to that model are futile. */
  futile({ model }: ModelSettings, error: string | null): string | undefined {
    const failures = error === null ? 0 : (this.#failuresInARow.get(model) ?? 0) + 1;
    this.#failuresInARow.set(model, failures);
    if (error !== null && PERMANENT_FAILURE.test(error)) return `${model} cannot be used. ${error}`;
    return failures >= MOST_FAILURES_IN_A_ROW
      ? `${model} failed ${failures} times in a row. ${error}`
      : undefined;
  }

  toString(): string {
    const { calls, tokens, costUsd } = this.#spend;
    return [
      formatCount(calls, 'call'),
      formatCount(tokens, 'token'),
      ...(costUsd > 0 ? [`$${costUsd.toFixed(2)}`] : []),
      ...(this.reused > 0 ? [`${formatCount(this.reused, 'answer')} reused`] : []),
    ].join(', ');
  }
}
