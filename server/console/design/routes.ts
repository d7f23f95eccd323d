import { desc } from 'drizzle-orm';
import {
  changeDraft,
  downloadDraftFile,
  DRAFTS_PER_PAGE,
  getDraft,
  getDraftSummary,
  getStudySchema,
  listDrafts,
  listDraftVersions,
  listProviders,
  listStartingPoints,
  removeDraft,
  restoreDraft,
  startDraft,
  uploadDraft,
  uploadMedia,
} from '../../../shared/console/design.ts';
import type { StartingPoint } from '../../../shared/console/drafts.ts';
import { UserError } from '../../../shared/errors.ts';
import { drafts } from '../../db/schema/drafts.ts';
import { providerStates } from '../../drafts/addresses.ts';
import { createDraft, deleteDraft, loadDraft, namesApart, saveDraft } from '../../drafts/drafts.ts';
import { listVersions, loadVersion } from '../../drafts/history.ts';
import { studyJsonSchema } from '../../drafts/json-schema.ts';
import { describeStartingPoints } from '../../drafts/template.ts';
import { describeMedia } from '../../study/media/read.ts';
import { removeUnusedMedia, storeFile } from '../../study/media/store.ts';
import { addCreator } from '../members/claims.ts';
import { seesDraft } from '../members/visibility.ts';
import { route } from '../route.ts';
import { checkInWorker, namesInWorker, summaryInWorker, withNamesInWorker } from './in-worker.ts';
import { pageRoutes } from './page-routes.ts';
import { trialRoutes } from './trial-routes.ts';

// Neither changes while the server runs.
let schema: Record<string, unknown> | undefined;
let shipped: StartingPoint[] | undefined;

export const routes = [
  route(getStudySchema, () => (schema ??= studyJsonSchema())),
  route(listStartingPoints, async () => (shipped ??= await describeStartingPoints())),
  route(listProviders, providerStates),

  route(listDrafts, async ({ page }, { db, member }) => {
    const { id, name, study, version, updatedBy, updatedAt } = drafts;
    const listed = db
      .select({ id, name, study, version, updatedBy, updatedAt })
      .from(drafts)
      .where(seesDraft(member))
      .orderBy(desc(updatedAt), id)
      .limit(DRAFTS_PER_PAGE)
      .offset((page - 1) * DRAFTS_PER_PAGE);
    return { drafts: await listed, total: await db.$count(drafts, seesDraft(member)) };
  }),

  route(startDraft, async (input, { db, member }) =>
    addCreator(db, await createDraft(db, input, member.name), member),
  ),
  route(uploadDraft, async ({ source, banks, asCopy }, { db, member }) => {
    const written = await namesInWorker(source);
    const apart = await namesApart(db, written, asCopy);
    const files = { source: apart ? await withNamesInWorker({ source, ...apart }) : source, banks };
    return addCreator(db, await createDraft(db, files, member.name, apart ?? written), member);
  }),

  route(getDraft, async ({ id }, { db }) => {
    const draft = await loadDraft(db, id);
    return { ...draft, ...(await checkInWorker(draft)) };
  }),

  route(getDraftSummary, ({ id }, { db }) => loadDraft(db, id)),

  route(changeDraft, async ({ id, ...change }, { db, member }) => {
    const before = await loadDraft(db, id);
    const after = { source: change.source, banks: change.banks ?? before.banks };
    const [names, summary] = await Promise.all([
      namesInWorker(after.source),
      summaryInWorker({ before, after }),
    ]);
    return checkInWorker(await saveDraft(db, id, { ...change, names, summary }, member.name));
  }),

  route(listDraftVersions, ({ id }, { db }) => listVersions(db, id)),
  route(restoreDraft, async ({ id, version, from }, { db, member }) => {
    const { source, banks } = await loadVersion(db, id, from);
    const names = await namesInWorker(source);
    return saveDraft(
      db,
      id,
      { version, source, banks, names, summary: 'Restored an earlier version' },
      member.name,
    );
  }),

  route(removeDraft, async ({ id, version }, { db }) => {
    await deleteDraft(db, id, version);
    await removeUnusedMedia(db);
  }),

  route(uploadMedia, async ({ name }, { db, request }) => {
    const content = (request.body as Buffer | undefined) ?? Buffer.alloc(0);
    const file = await describeMedia(name, content);
    await storeFile(db, file, content);
    return file;
  }),

  route(downloadDraftFile, async ({ id, bank }, { db }) => {
    const { study, source, banks } = await loadDraft(db, id);
    if (bank === undefined) return { name: `${study}.yaml`, body: source };
    if (!Object.hasOwn(banks, bank)) throw new UserError('not-found', `This draft has no bank ${bank}.`);
    return { name: bank, body: banks[bank]! };
  }),

  ...pageRoutes,
  ...trialRoutes,
];
