import { eq, sql } from 'drizzle-orm';
import { fetch } from 'undici';
import { UserError } from '../../shared/errors.ts';
import type { Db } from '../db/connect.ts';
import { notifications } from '../db/schema/monitoring.ts';
import { log } from '../log.ts';
import { fromEnvironment } from '../settings.ts';

const VARIABLE = 'SUASION_WEBHOOK_URL';
const TIMEOUT_MS = 10_000;

/** The operator's webhook, if there is one. Its address is a secret, so no message or log quotes it. */
export function webhookUrl(): string | undefined {
  const url = fromEnvironment(VARIABLE);
  if (url === undefined || (/^https?:\/\//i.test(url) && URL.canParse(url))) return url;
  throw new UserError('invalid', `${VARIABLE} must be a full address that starts with https:// or http://.`);
}

/** Slack reads these three characters as markup for links and mentions. */
function escapeForSlack(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

/** Takes the next message that is due, and books its next try, so that no other server sends it meanwhile. */
async function claimNext(db: Db): Promise<typeof notifications.$inferSelect | undefined> {
  const [next] = await db
    .update(notifications)
    .set({
      attempts: sql`attempts + 1`,
      dueAt: sql`now() + interval '15 seconds' * least(attempts + 1, 20)`,
    })
    .where(
      sql`key = (
        select key from notifications where due_at <= now() and created_at > now() - interval '1 day'
        order by created_at limit 1 for update skip locked)`,
    )
    .returning();
  return next;
}

/** Resolves to why the webhook did not take the message, if it did not. */
async function post(url: string, text: string): Promise<string | undefined> {
  try {
    const response = await fetch(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ text: escapeForSlack(text) }),
      redirect: 'manual',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    await response.body?.cancel();
    return response.ok ? undefined : `answered with HTTP ${response.status}`;
  } catch {
    return 'could not be reached';
  }
}

/** Sends one message. Slack takes one a second, and a round of this job comes less often than that. */
export async function sendNotification(db: Db, url: string, origin: string): Promise<void> {
  const next = await claimNext(db);
  if (!next) return;
  const { key, runId, text } = next;
  const problem = await post(url, `${runId}: ${text}\n${origin}/console/runs/${runId}`);
  if (problem)
    log.warn({ run: runId }, `The webhook ${problem}, and will be tried again. Check ${VARIABLE}.`);
  else await db.update(notifications).set({ dueAt: null }).where(eq(notifications.key, key));
}
