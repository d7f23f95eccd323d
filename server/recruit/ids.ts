import { type Placeholder, type SQL, sql } from 'drizzle-orm';
import { people } from '../db/schema/enrolments.ts';
import { sha256 } from '../secrets.ts';

/** Begins what is stored in the place of an erased id. No link's id holds a colon. */
export const ERASED = 'erased:';

/** It recognises the id when it comes again, and cannot give it back. */
export function erasedForm(id: string): string {
  return ERASED + sha256(id.toLowerCase());
}

/** An id means the same person in any letter case. These are the lower-case forms in which it may be stored. */
export function storedForms(id: string): string[] {
  return [id.toLowerCase(), erasedForm(id)];
}

/** The condition that a row of `people` has one of these `storedForms`. */
export function isStoredAs(forms: string[] | Placeholder): SQL {
  return sql`lower(${people.externalId}) = any(${sql.param(forms)})`;
}
