// Reading a long draft takes up to a second, which live chats must not wait for.
import type { bankRows } from '../../drafts/banks.ts';
import type { checkDraft } from '../../drafts/draft-study.ts';
import type { namesIn, withNames } from '../../drafts/drafts.ts';
import type { summarise } from '../../drafts/history.ts';
import type { describePage } from '../../drafts/page.ts';
import { inSharedWorker } from '../../workers/workers.ts';

export const checkInWorker = inSharedWorker<typeof checkDraft>('drafts/draft-study.js', 'checkDraft');
export const namesInWorker = inSharedWorker<typeof namesIn>('drafts/drafts.js', 'namesIn');
export const pageInWorker = inSharedWorker<typeof describePage>('drafts/page.js', 'describePage');
export const bankRowsInWorker = inSharedWorker<typeof bankRows>('drafts/banks.js', 'bankRows');
export const withNamesInWorker = inSharedWorker<typeof withNames>('drafts/drafts.js', 'withNames');
export const summaryInWorker = inSharedWorker<typeof summarise>('drafts/history.js', 'summarise');
