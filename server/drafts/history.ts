import { and, desc, eq, gt, lt, min, notInArray, sql } from 'drizzle-orm';
import { changesBetween, changeText, keysOfBoth } from '../../shared/drafts/changes.ts';
import { UserError } from '../../shared/errors.ts';
import type { Queryable } from '../db/connect.ts';
import { type drafts, draftVersions } from '../db/schema/drafts.ts';
import { storable } from '../db/text.ts';
import { parseYaml } from '../files/yaml.ts';
import type { StudyFiles } from './template.ts';

type Row = typeof drafts.$inferSelect;
type Version = typeof draftVersions.$inferSelect;

/** Beside the first version. */
const KEPT_VERSIONS = 200;
const NAMED_CHANGES = 3;
const MAX_SUMMARY = 400;

/** What a save does, in the words of the forms. */
export function summarise({ before, after }: { before: StudyFiles; after: StudyFiles }): string {
  const [earlier, later] = [before, after].map(({ source }) => parseYaml(source, '').data);
  const texts = [
    ...(earlier && later ? changesBetween(earlier, later).map(changeText) : []),
    ...keysOfBoth(before.banks, after.banks)
      .filter((name) => before.banks[name] !== after.banks[name])
      .map((name) => `${Object.hasOwn(after.banks, name) ? 'Saved' : 'Removed'} the bank ${name}`),
  ];
  const more = texts.length > NAMED_CHANGES ? [`and ${texts.length - NAMED_CHANGES} more`] : [];
  return (
    storable([...texts.slice(0, NAMED_CHANGES), ...more].join('; ').slice(0, MAX_SUMMARY)) ||
    'Edited the YAML'
  );
}

function versionOf({ id, version, source, banks, updatedBy, updatedAt }: Row, summary: string): Version {
  return { draftId: id, version, source, banks, summary, savedBy: updatedBy, savedAt: updatedAt };
}

/** Adds a save to the history. Typing on in one field makes one entry, and not one for each pause. */
export async function recordVersion(tx: Queryable, before: Row, saved: Row, summary: string): Promise<void> {
  const ofDraft = eq(draftVersions.draftId, saved.id);
  await tx
    .insert(draftVersions)
    .values([versionOf(before, 'First version'), versionOf(saved, summary)])
    .onConflictDoNothing();
  if (/^(Changed|Edited) /.test(summary)) {
    await tx
      .delete(draftVersions)
      .where(
        and(
          ofDraft,
          eq(draftVersions.version, before.version),
          eq(draftVersions.summary, summary),
          eq(draftVersions.savedBy, saved.updatedBy),
          gt(draftVersions.savedAt, sql`now() - interval '20 seconds'`),
        ),
      );
  }
  const { version } = draftVersions;
  const newest = tx
    .select({ version })
    .from(draftVersions)
    .where(ofDraft)
    .orderBy(desc(version))
    .limit(KEPT_VERSIONS);
  const first = tx
    .select({ version: min(version) })
    .from(draftVersions)
    .where(ofDraft);
  await tx
    .delete(draftVersions)
    .where(and(ofDraft, notInArray(version, newest), lt(sql`(${first})`, version)));
}

export function listVersions(
  db: Queryable,
  id: string,
): Promise<Omit<Version, 'draftId' | 'source' | 'banks'>[]> {
  const { version, summary, savedBy, savedAt } = draftVersions;
  return db
    .select({ version, summary, savedBy, savedAt })
    .from(draftVersions)
    .where(eq(draftVersions.draftId, id))
    .orderBy(desc(version));
}

export async function loadVersion(db: Queryable, id: string, version: number): Promise<Version> {
  const [row] = await db
    .select()
    .from(draftVersions)
    .where(and(eq(draftVersions.draftId, id), eq(draftVersions.version, version)));
  if (!row) throw new UserError('not-found', `The history does not hold version ${version}.`);
  return row;
}
