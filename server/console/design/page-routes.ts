import { getDraftPage, readBank } from '../../../shared/console/draft-page.ts';
import { loadDraft } from '../../drafts/drafts.ts';
import { route } from '../route.ts';
import { bankRowsInWorker, pageInWorker } from './in-worker.ts';

/** What the forms ask while someone edits. None of it changes anything. */
export const pageRoutes = [
  route(getDraftPage, async ({ id, step, arm }, { db }) => {
    const { source, banks } = await loadDraft(db, id);
    return pageInWorker({ source, banks, step, arm });
  }),

  route(readBank, (input) => bankRowsInWorker(input)),
];
