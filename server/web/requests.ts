// What a participant's requests have in common, whether they come over a socket or over HTTP.
import { RateLimiterMemory } from 'rate-limiter-flexible';
import { UserError } from '../../shared/errors.ts';
import { type RequestName, requestSchemas } from '../../shared/protocol.ts';
import { parseRequest } from '../../shared/requests.ts';
import type { Session } from './session.ts';

/** It counts sockets or browsers, never addresses, as a whole classroom can share one. */
const limiter = new RateLimiterMemory({ points: 200, duration: 10, keyPrefix: '' });

export function tooManyRequests(): UserError {
  return new UserError('too-fast', 'Too many requests. Please wait a moment.');
}

/** The page answers this by making a secret of its own. */
export function cookieNeeded(): UserError {
  return new UserError('unauthenticated', 'The request has neither a cookie nor a secret in its place.');
}

export async function countRequest(sender: string): Promise<void> {
  await limiter.consume(sender).catch(() => {
    throw tooManyRequests();
  });
}

/** After one of these, the person's other tabs are out of date. */
export function changesPage(name: unknown): boolean {
  return name === 'answer' || name === 'stop' || name === 'untimed' || name === 'help';
}

function isRequestName(name: unknown): name is RequestName {
  return typeof name === 'string' && Object.hasOwn(requestSchemas, name);
}

/** Checks and answers a request that has been counted against its sender. */
export async function dispatch(
  session: Session,
  sender: string,
  name: unknown,
  request: unknown,
): Promise<unknown> {
  if (!isRequestName(name)) throw new UserError('invalid', 'There is no such request.');
  const value = await session[name](parseRequest<unknown>(requestSchemas[name], request) as never);
  // The study's own limit on messages per minute governs those that are accepted.
  if (name === 'send') await limiter.reward(sender);
  return value;
}
