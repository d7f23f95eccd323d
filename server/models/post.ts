import { type Dispatcher, getGlobalDispatcher } from 'undici';
import { Failure } from './failure.ts';
import { httpFailure } from './remote/http-failure.ts';

const MAX_ANSWER_BYTES = 8 * 2 ** 20;

async function readBody({ body }: Dispatcher.ResponseData): Promise<Buffer<ArrayBuffer>> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of body as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > MAX_ANSWER_BYTES) break;
      chunks.push(chunk);
    }
  } catch {
    throw new Failure('cut', 'The connection broke during the answer.');
  }
  if (size > MAX_ANSWER_BYTES)
    throw new Failure('rejected', `The answer was over ${MAX_ANSWER_BYTES / 2 ** 20} MB.`);
  return Buffer.concat(chunks);
}

/**
 * Calls a provider. It rejects with a `Failure`, bounds the answer's size, and
 * follows no redirect, which would carry the key to another address. It also takes less CPU than Node's own.
 */
export async function callProvider(
  method: 'GET' | 'POST',
  address: string,
  init?: RequestInit,
): Promise<Response> {
  const { origin, host, pathname, search } = new URL(address);
  const response = await getGlobalDispatcher()
    .request({
      origin,
      path: pathname + search,
      method,
      headers: init?.headers as Record<string, string>,
      body: init?.body as string,
      // The caller's signal is the only time limit.
      signal: init?.signal,
      headersTimeout: 0,
      bodyTimeout: 0,
    })
    .catch(({ code, message }: NodeJS.ErrnoException) => {
      const proxyStatus = /^Proxy response \((\d+)\)/.exec(message)?.[1];
      const reason = proxyStatus ? `the proxy answered ${proxyStatus}` : code;
      throw new Failure('unreachable', `No answer came from ${host} (${reason}).`);
    });
  const body = await readBody(response);
  if (response.statusCode !== 200) throw httpFailure(response.statusCode, response.headers, body.toString());
  // Given bytes, a Response makes a byte stream. That costs a busy server about a fifth of its processor time.
  return new Response(
    new ReadableStream({
      start(stream) {
        stream.enqueue(body);
        stream.close();
      },
    }),
  );
}

/** The `fetch` that the provider packages use. */
export const post: typeof globalThis.fetch = (address, init) => callProvider('POST', address as string, init);
