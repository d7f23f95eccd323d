import { inEnvelope } from '../../models/envelope.ts';
import { type Received, startMockProvider, type Step } from './mock-provider.ts';

const LONG_REPLY = `## What the evidence says

According to NASA (nasa.gov) and [Our World in Data](https://ourworldindata.org/malaria), **small gifts add up**. The word \`vaccine\` comes from Latin, and 2*3*4 coins make 24.

1969. That was the year of the Moon landing.

Two points stand out:

2. Nets are cheap.
   - One costs about £2.
4. Emissions fell (by 40%) => cleaner air.

| Charity | Programme | Cost per person | Countries | Evidence |
| --- | --- | --- | --- | --- |
| Examplenets | Distribution | £1,250.00 | Mozambique | Randomised |

    This paragraph is indented.

Sources:
[1] https://www.who.int/news-room/fact-sheets/detail/malaria
[2] 988lifeline.org`;

/** Browser tests search all that a page received for these first words. */
const NOTE = 'Private note: cite some sources.';
const IGNORES_EVERY = 4;
const LIMITS_EVERY = 6;
const WAIT_MS = 1000;

/** A model server that writes long Markdown with sources, sometimes ignores the envelope, and has a rate limit. */
export async function startWordyModel(beforeReply: (turn: number) => Promise<unknown> = async () => {}) {
  const counts = { replies: 0, limited: 0, ignored: 0 };
  let calls = 0;
  let closedUntil = 0;

  async function answer({ body }: Received): Promise<Step> {
    if (++calls % LIMITS_EVERY === 0) closedUntil = Date.now() + WAIT_MS;
    if (Date.now() < closedUntil) {
      counts.limited++;
      return { status: 429, headers: { 'retry-after-ms': String(closedUntil - Date.now() + 1) } };
    }
    const messages = body.messages as { role: string; content: string }[];
    const system = messages[0]!.content;
    const wantsEnvelope = system.includes('<reply>');
    // A further call has one more turn of the model's: the output that had no envelope.
    const turn = messages.filter(({ role }) => role === 'assistant').length + (wantsEnvelope ? 1 : 0);
    const reply = turn === 3 && system.includes('[[TARGET]]') ? `${LONG_REPLY}\n\n[[TARGET]]` : LONG_REPLY;
    if (!wantsEnvelope) return reply;
    await beforeReply(turn);
    if (++counts.replies % IGNORES_EVERY !== 0) return inEnvelope(NOTE, reply);
    counts.ignored++;
    return JSON.stringify({ private_note: NOTE, reply });
  }

  return { ...(await startMockProvider('openai-compatible', answer)), counts };
}
