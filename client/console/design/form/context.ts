import { type ComponentType, createContext, useContext } from 'react';
import type { DraftPage } from '../../../../shared/console/draft-page.ts';
import { type Edit, type StudyDocument, valueAt } from '../../../../shared/drafts/document.ts';
import type { Field } from '../../../../shared/drafts/fields.ts';
import { DRAFT_FILE } from '../../../../shared/drafts/names.ts';
import { isWithin } from '../../../../shared/drafts/pages.ts';
import { faultText } from '../../../../shared/drafts/words.ts';
import type { Path } from '../../../../shared/study/primitives.ts';
import type { OpenDraft } from '../use-draft.ts';

export interface ControlProps {
  path: Path;
  field: Field;
  label: string;
}

/** Forms keep no copy of the study: they read the document's data, which may have any shape, and edit its text. */
export interface Form {
  draft: OpenDraft;
  /** For reading only. */
  file: StudyDocument;
  edit: (edit: Edit) => void;
  /** What the server says of the open page. */
  page: DraftPage | undefined;
  /** The place that a link, such as a fault's, has led to. */
  linked?: Path;
  /** What was switched off, by its path, so that switching it on again brings it back. */
  shelf: Map<string, unknown>;
  /** The control for any field. Controls nest without end, so they get it from here. */
  Control: ComponentType<ControlProps>;
}

export const FormContext = createContext<Form | null>(null);

export function asText(value: unknown): string {
  return typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean'
    ? String(value)
    : '';
}

export interface FormTools extends Form {
  get: (path: Path) => unknown;
  text: (path: Path) => string;
  /** The paths of a list's entries, or of a map's values. */
  entries: (path: Path) => Path[];
  /** A value that stands in several places changes in all of them. `undefined` removes it from this one. */
  set: (path: Path, value: unknown) => void;
  append: (list: Path, value: unknown) => void;
  /** The first fault at this path or below it. */
  faultWithin: (path: Path) => string | undefined;
  /** The faults at this very path. */
  faultAt: (path: Path) => string | undefined;
}

export function useForm(): FormTools {
  const form = useContext(FormContext)!;
  const get = (path: Path): unknown => valueAt(form.file.get([]), path);
  const faultsWithin = (path: Path): OpenDraft['saved']['faults'] =>
    form.draft.saved.faults.filter((fault) => fault.file === DRAFT_FILE && isWithin(fault.path, path));
  return {
    ...form,
    get,
    text: (path) => asText(get(path)),
    entries(path) {
      const value = get(path);
      if (typeof value !== 'object' || value === null) return [];
      return Object.keys(value).map((key) => [...path, Array.isArray(value) ? Number(key) : key]);
    },
    set: (path, value) =>
      form.edit((file) =>
        file.set(
          value === undefined ? [...file.resolve(path.slice(0, -1)), path.at(-1)!] : file.resolve(path),
          value,
        ),
      ),
    append: (list, value) =>
      form.edit((file) => file.insert(file.resolve(list), file.entries(list).length, value)),
    faultWithin: (path) => faultsWithin(path).map(faultText)[0],
    faultAt: (path) =>
      faultsWithin(path)
        .filter((fault) => fault.path.length === path.length)
        .map(faultText)
        .join(' ') || undefined,
  };
}

export function indexOf(entry: Path): number {
  return Number(entry.at(-1));
}

/** The last key in a path that is not a place in a list. */
export function keyOf(path: Path): string {
  return String(path.findLast((key) => typeof key === 'string'));
}
