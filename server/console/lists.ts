import { type SQL, sql, type SQLWrapper } from 'drizzle-orm';
import { fixedPartOf, phrasePattern } from '../../shared/console/phrase.ts';

export const PAGE_SIZE = 50;

/**
 * Lists are paged by id, so a late page costs no more than the first, and new rows shift none.
 * Give it rows by falling id, one more than a page if there are that many.
 */
export function pageOf<Row extends { id: number }>(rows: Row[]): { rows: Row[]; next: number | null } {
  return { rows: rows.slice(0, PAGE_SIZE), next: rows.length > PAGE_SIZE ? rows[PAGE_SIZE - 1]!.id : null };
}

/** True of every text that holds the phrase and of few others, at a quarter of the cost. */
export function mayHoldPhrase(text: SQLWrapper, phrase: string): SQL {
  return sql`strpos(lower(${text} collate "C"), ${fixedPartOf(phrase)}) > 0`;
}

export function holdsPhrase(text: SQLWrapper, phrase: string): SQL {
  return sql`${text} ~ ${phrasePattern(phrase)}`;
}
