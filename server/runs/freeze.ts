import { parse, stringify } from 'yaml';
import { type Study, studySchema } from '../../shared/study/study.ts';
import { sha256 } from '../secrets.ts';

export interface FrozenStudy {
  source: string;
  hash: string;
}

/** Writes defaults and banks out, so that neither a later edit nor a later version changes a run. */
export function freeze(study: Study): FrozenStudy {
  const parsed = studySchema.parse(study);
  // A persona's kind follows from its other keys, and is left out so that it is no part of the hash.
  const personas = Object.entries(parsed.personas).map(([id, { kind: _kind, ...persona }]) => [id, persona]);
  const source = stringify(
    { ...parsed, personas: Object.fromEntries(personas) },
    { aliasDuplicateObjects: false, lineWidth: 0 },
  );
  return { source, hash: sha256(source) };
}

export function thaw(source: string): Study {
  return studySchema.parse(parse(source));
}
