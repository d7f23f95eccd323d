import { fetch } from 'undici';
import { io } from 'socket.io-client';

const TIMEOUT_MS = 5000;

/** The innermost cause, such as "certificate has expired", where fetch itself says only that it failed. */
function causeOf(error: Error & { code?: string }): string {
  return error.cause instanceof Error ? causeOf(error.cause) : error.message || String(error.code);
}

async function pageProblem(origin: string): Promise<string | undefined> {
  try {
    const response = await fetch(`${origin}/healthz`, {
      redirect: 'manual',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    if (!response.ok) return `it answers with status ${response.status}`;
    return (await response.text()) === '{"status":"ok"}' ? undefined : 'something other than Suasion answers';
  } catch (error) {
    return causeOf(error as Error);
  }
}

function socketOpens(origin: string): Promise<boolean> {
  const socket = io(origin, {
    transports: ['websocket'],
    forceNew: true,
    reconnection: false,
    timeout: TIMEOUT_MS,
    extraHeaders: { origin },
  });
  return new Promise<boolean>((resolve) => {
    socket.on('connect', () => resolve(true)).on('connect_error', () => resolve(false));
    setTimeout(resolve, TIMEOUT_MS, false).unref();
  }).finally(() => socket.disconnect());
}

/** Opens the public address and a WebSocket through it, as a participant's browser would. Says what went wrong. */
export async function probeAddress(origin: string): Promise<string | undefined> {
  const problem = await pageProblem(origin);
  if (problem) {
    return `${origin} does not open from this machine: ${problem}. Check that \`suasion serve\` runs and that the proxy leads to it, and try the address on a phone before you invite people.`;
  }
  if (await socketOpens(origin)) return undefined;
  return `${origin} opens, but no WebSocket gets through it, so every page would use slower HTTP requests. Let the proxy pass WebSockets on, as deploy/Caddyfile does, and give the server this address with --public-url.`;
}
