import { fetch } from 'undici';
import type { z } from 'zod';
import { UserError } from '../../../shared/errors.ts';
import { fromEnvironment, SERVICES, settingOf } from '../../settings.ts';
import { addressFromEnvironment } from '../environment.ts';

/** A call to Prolific that failed. `status` is undefined where no usable answer came. */
export class ProlificError extends UserError {
  readonly status: number | undefined;

  constructor(message: string, status?: number) {
    super('unavailable', message);
    this.status = status;
  }

  /** Prolific turned the call down, so it had no effect. After any other failure, nobody knows. */
  get isCertain(): boolean {
    return [400, 401, 402, 403, 404, 422, 429].includes(this.status ?? 0);
  }
}

export function hasProlificToken(): boolean {
  return settingOf('PROLIFIC_TOKEN') !== undefined;
}

export function requireToken(): string {
  const token = settingOf('PROLIFIC_TOKEN');
  if (!token)
    throw new UserError(
      'invalid',
      "Set PROLIFIC_TOKEN to an API token from your Prolific account, or enter one on the console's Keys page.",
    );
  return token;
}

function endpoint(): { token: string; origin: string } {
  const token = requireToken();
  const origin = settingOf('PROLIFIC_URL') ? addressFromEnvironment('PROLIFIC_URL') : SERVICES.prolific.url;
  if (!origin) throw new UserError('invalid', 'PROLIFIC_URL must start with https:// or http://.');
  return { token, origin };
}

/** The sentences in an error, whose detail may be a text, a list, or a map from fields to either. */
function sentencesIn(detail: unknown): string[] {
  if (typeof detail === 'string') return [detail];
  if (Array.isArray(detail)) return detail.flatMap(sentencesIn);
  if (typeof detail !== 'object' || detail === null) return [];
  return Object.entries(detail).flatMap(([field, value]) =>
    sentencesIn(value).map((sentence) => `${field.replaceAll('_', ' ')}: ${sentence}`),
  );
}

/** What an error's body says, in words. One that is not JSON is some proxy's page, and says nothing. */
function reasonIn(text: string): string {
  try {
    const body = JSON.parse(text) as Record<string, unknown>;
    const error = (body.error ?? body) as Record<string, unknown>;
    return sentencesIn(error.detail ?? error.message ?? error.title ?? error)
      .join(' ')
      .slice(0, 500);
  } catch {
    return '';
  }
}

export interface Call {
  method?: 'GET' | 'POST' | 'PATCH' | 'DELETE';
  body?: object;
  seconds?: number;
}

/** Makes one call, and gives the answer's text. It never tries again: a repeated pay call pays again. */
export async function callProlific(
  path: string,
  { method = 'GET', body, seconds }: Call = {},
): Promise<string> {
  const { token, origin } = endpoint();
  const limit = seconds ?? (Number(fromEnvironment('PROLIFIC_TIMEOUT_SECONDS')) || 30);
  const [response, text] = await fetch(`${origin}/api/v1/${path}`, {
    method,
    headers: { Authorization: `Token ${token}`, 'Content-Type': 'application/json' },
    body: body && JSON.stringify(body),
    redirect: 'error',
    signal: AbortSignal.timeout(limit * 1000),
  })
    .then(async (answer) => [answer, await answer.text()] as const)
    .catch(({ name }: Error) => {
      throw new ProlificError(
        name === 'TimeoutError'
          ? `Prolific did not answer within ${limit} s.`
          : 'Prolific could not be reached.',
      );
    });
  if (response.ok) return text;
  const { status } = response;
  if (status === 401)
    throw new ProlificError(
      `Prolific does not accept ${fromEnvironment('PROLIFIC_TOKEN') ? 'PROLIFIC_TOKEN' : 'the saved token'}.`,
      status,
    );
  throw new ProlificError(
    `Prolific answered ${status}. ${status < 500 ? reasonIn(text) : ''}`.trim(),
    status,
  );
}

export async function askProlific<T>(schema: z.ZodType<T>, path: string, call?: Call): Promise<T> {
  const text = await callProlific(path, call);
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    throw new ProlificError('Prolific gave an answer in a form that Suasion does not know.');
  }
}

/** For `catch`: something that does not exist, or that the token may not see, becomes undefined. */
export function ifUnknown(error: unknown): undefined {
  if (error instanceof ProlificError && (error.status === 403 || error.status === 404)) return undefined;
  throw error;
}
