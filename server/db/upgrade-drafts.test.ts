import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { signIn } from '../../shared/console/account.ts';
import { changeDraft, getDraft, listDraftVersions, restoreDraft } from '../../shared/console/design.ts';
import type { Draft } from '../../shared/console/drafts.ts';
import { launchDraft } from '../../shared/console/launch.ts';
import { consoleRoutes } from '../console/router.ts';
import { ConsoleClient, PASSWORD } from '../testing/console-client.ts';
import { createBlankDatabase } from '../testing/db/database.ts';
import { FIXTURE } from '../testing/db/fixture.ts';
import { startServer } from '../web/server.ts';
import { restore } from './backup/restore.ts';
import { connectTo } from './connect.ts';

// A researcher's account made these drafts in the console of version 0.1.0, and launched those with no mistake.
const drafts: { id: string; name: string; version: number; sha256: string; run: string; digest: object }[] =
  JSON.parse(readFileSync(`${FIXTURE.folder}/drafts.json`, 'utf8'));

let database: Awaited<ReturnType<typeof connectTo>>;
let server: Awaited<ReturnType<typeof startServer>>;
let desk: ConsoleClient;

beforeAll(async () => {
  database = await connectTo(await createBlankDatabase(), { migrate: false });
  await restore(database.pool, `${FIXTURE.folder}/drafts.backup`);
  server = await startServer(database, { researcherRoutes: consoleRoutes });
  desk = new ConsoleClient(server.origin);
  await desk.call(signIn, { email: 'researcher@example.org', password: PASSWORD });
});

afterAll(async () => {
  await server.close();
  await database.close();
});

function hashOf({ source, banks }: Draft) {
  return createHash('sha256')
    .update(JSON.stringify([source, banks]))
    .digest('hex');
}

test.for(drafts)('the draft $name opens as it was, and an edit can be undone', async (before) => {
  const { id, name, version, digest, sha256 } = before;
  const draft = await desk.call(getDraft, { id });
  expect({ ...draft, sha256: hashOf(draft) }).toMatchObject({ name, version, digest, sha256 });

  await desk.call(changeDraft, { id, version, source: `${draft.source}\n# Edited.\n` });
  expect(await desk.call(listDraftVersions, { id })).toMatchObject([{ version: version + 1 }, { version }]);
  await desk.call(restoreDraft, { id, version: version + 1, from: version });
  expect(hashOf(await desk.call(getDraft, { id }))).toBe(sha256);
});

test.for(drafts.filter(({ run }) => run))('launching $name again keeps its run', async ({ id, run }) => {
  const { version } = await desk.call(getDraft, { id });
  expect(await desk.call(launchDraft, { id, version, allowScripted: true })).toMatchObject({ run });
});
