// A link that the researcher issues carries a key made from its id, so nobody can make up another.
import { createHmac } from 'node:crypto';
import { eq } from 'drizzle-orm';
import { UserError } from '../../shared/errors.ts';
import type { Role } from '../../shared/steps/kind.ts';
import type { Db, Queryable } from '../db/connect.ts';
import { linkSecrets } from '../db/schema/payments.ts';
import { type Acting, audit } from '../runs/audit.ts';
import { newSecret } from '../secrets.ts';
import { type Arrival, isFilledIn, isPlaceholder } from './arrival.ts';
import { linkCodeOf } from './links.ts';
import { open } from './platforms/open.ts';

function keyFor(secret: string, id: string): string {
  return createHmac('sha256', secret).update(id.toLowerCase()).digest('hex').slice(0, 24);
}

/** Undefined for a study that has issued no link. */
export async function linkSecretOf(db: Queryable, study: string): Promise<string | undefined> {
  const [row] = await db.select().from(linkSecrets).where(eq(linkSecrets.study, study));
  return row?.secret;
}

export function isIssued(
  secret: string | undefined,
  { externalId, details }: { externalId: string | null; details: Arrival['details'] },
): boolean {
  return secret !== undefined && externalId !== null && details.key === keyFor(secret, externalId);
}

/** A link for each id, which is the same each time. From then on, the study admits no id that was not issued. */
export async function issueLinks(
  db: Db,
  { run, actor }: Acting,
  origin: string,
  role: Role,
  ids: string[],
): Promise<{ id: string; link: string }[]> {
  const { id: study, recruit } = run.study;
  if (run.mode !== 'live') throw new UserError('conflict', `${run.id} is not a live run.`);
  if (recruit.platform !== 'open')
    throw new UserError('conflict', `${study} takes its ids from ${recruit.platform}, and so issues none.`);
  if (ids.length === 0) throw new UserError('invalid', 'Give at least one id.');
  const bad = ids.find((id) => !isFilledIn(open.id, id) || isPlaceholder(id));
  if (bad !== undefined) {
    throw new UserError(
      'invalid',
      `"${bad}" cannot be an id. Use an e-mail address, or up to 100 unaccented letters, digits, dots and dashes.`,
    );
  }
  await db.insert(linkSecrets).values({ study, secret: newSecret() }).onConflictDoNothing();
  const secret = (await linkSecretOf(db, study))!;
  await audit(db, { actor, action: 'issue-links', runId: run.id, details: { people: ids.length } });
  return ids.map((id) => {
    const query = new URLSearchParams({ [open.id]: id, key: keyFor(secret, id) });
    return { id, link: `${origin}/s/${linkCodeOf(run, role)}?${query.toString()}` };
  });
}
