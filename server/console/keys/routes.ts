import { eq } from 'drizzle-orm';
import * as keys from '../../../shared/console/keys.ts';
import { UserError } from '../../../shared/errors.ts';
import { formatCount } from '../../../shared/format.ts';
import type { Queryable } from '../../db/connect.ts';
import { canSaveKeys, encryptKey, loadKeys } from '../../db/keys.ts';
import { lock } from '../../db/locks.ts';
import { savedKeys } from '../../db/schema/keys.ts';
import { modelsOffered } from '../../models/offered.ts';
import { callProlific } from '../../recruit/prolific/client.ts';
import { audit } from '../../runs/audit.ts';
import { fromEnvironment, overruled, type SavedKey, SERVICES, settingOf } from '../../settings.ts';
import { type Context, route } from '../route.ts';

type Row = typeof savedKeys.$inferSelect;

function stateOf(service: keys.Service, row: Row | undefined, readable: SavedKey[]): keys.KeyState['state'] {
  if (!row) return fromEnvironment(SERVICES[service].keyVariable) ? 'environment' : 'none';
  return overruled(row) ?? (readable.some((saved) => saved.service === service) ? 'saved' : 'unreadable');
}

/** Removes the saved key if it is still the one that the owner saw, and then does `work`. */
async function replaceKey(
  { database, db }: Context,
  { service, expected }: { service: keys.Service; expected: string | null },
  work: (tx: Queryable) => Promise<void>,
): Promise<void> {
  await db.transaction(async (tx) => {
    await lock(tx, `key ${service}`);
    const [before] = await tx.delete(savedKeys).where(eq(savedKeys.service, service)).returning();
    if ((before?.savedAt.toISOString() ?? null) !== expected)
      throw new UserError('conflict', 'Someone has changed this key meanwhile, so nothing was done.');
    await work(tx);
  });
  await loadKeys(database);
}

export const routes = [
  route(keys.listKeys, async (_input, { database, db }) => {
    const [readable, rows] = await Promise.all([loadKeys(database), db.select().from(savedKeys)]);
    const states = keys.serviceSchema.options.map((service) => {
      const { keyVariable, urlVariable, url } = SERVICES[service];
      const saved = rows.find((row) => row.service === service);
      return {
        service,
        state: stateOf(service, saved, readable),
        address: settingOf(urlVariable) ?? url ?? null,
        variables: { key: keyVariable, address: urlVariable },
        saved: saved ?? null,
      };
    });
    return { keys: states, canSave: canSaveKeys(database) };
  }),

  route(keys.saveKey, async (input, context) => {
    const { service, address, key } = input;
    if (key === '' && service !== 'openai-compatible') throw new UserError('invalid', 'Paste the key.');
    const encrypted = await encryptKey(context.database, input);
    await replaceKey(context, input, async (tx) => {
      await tx.insert(savedKeys).values({ service, address, encrypted, savedBy: context.member.name });
      await audit(tx, { actor: context.actor, action: 'save-key', details: { service, address } });
    });
  }),

  route(keys.removeKey, (input, context) =>
    replaceKey(context, input, (tx) =>
      audit(tx, { actor: context.actor, action: 'remove-key', details: { service: input.service } }),
    ),
  ),

  route(keys.testKey, async ({ service }, { database }) => {
    await loadKeys(database);
    if (service !== 'prolific')
      return {
        message: `It works, and offers ${formatCount((await modelsOffered(service)).length, 'model')}.`,
      };
    await callProlific('users/me/');
    return { message: 'Prolific accepts the token.' };
  }),

  route(keys.listModels, async ({ provider }, { database }) => {
    await loadKeys(database);
    return { models: await modelsOffered(provider) };
  }),
];
