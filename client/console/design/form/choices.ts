import { type Field, isRecord, valuesOf } from '../../../../shared/drafts/fields.ts';
import { cellIds } from '../../../../shared/drafts/factors.ts';
import { stepPathsIn } from '../../../../shared/drafts/pages.ts';
import { choiceLabel } from '../../../../shared/drafts/words.ts';
import { INTERFACE_KEYS } from '../../../../shared/interface/index.ts';
import { optionsOf } from '../../../../shared/items/choice.ts';
import { itemDefinitionOf, surveyItemSchema } from '../../../../shared/items/index.ts';
import { ARMS_PERSONA } from '../../../../shared/study/cast.ts';
import type { Path, Value } from '../../../../shared/study/primitives.ts';
import { type FormTools, keyOf } from './context.ts';

export interface Choice {
  value: Value | boolean;
  label: string;
}

const asChoices = (values: readonly string[]): Choice[] =>
  [...new Set(values)].filter(Boolean).map((value) => ({ value, label: value }));

function answersOf(measure?: { values?: Value[]; labels?: string[] }): Choice[] | undefined {
  return measure?.values?.map((value, index) => ({ value, label: measure.labels?.[index] ?? String(value) }));
}

/** The answers that the question around a path offers. */
function answersAround(form: FormTools, path: Path): Choice[] | undefined {
  const written = form.get(path.slice(0, path.lastIndexOf('items') + 2));
  if (!isRecord(written)) return undefined;
  // The question's wording and its check may still be unfinished.
  const { check: _check, showIf: _showIf, ...rest } = written;
  const { data: item } = surveyItemSchema.safeParse({
    ...rest,
    text: '?',
    ...('rows' in rest && { rows: ['?'] }),
  });
  if (item?.type === 'choice') return optionsOf(item).map(({ value, text }) => ({ value, label: text }));
  return item && answersOf(itemDefinitionOf(item).measures(item)[0]);
}

function armNames(form: FormTools, path: Path): Choice[] {
  const arms = form.entries(['arms']);
  const ids = arms.map((arm) => form.text([...arm, 'id']));
  if (path[0] !== 'steps') return asChoices([...ids, ...cellIds(form.file)]);
  const levels = form.entries(['factors']).flatMap((factor) => form.entries([...factor, 'levels']));
  return asChoices([
    ...arms.map((arm) => form.text([...arm, 'group'])),
    ...ids,
    ...levels.map((level) => form.text([...level, 'id'])),
    ...cellIds(form.file),
  ]);
}

type Source = (form: FormTools, path: Path) => Choice[] | undefined;

const measures: Source = (form, path) => {
  // A question can test one above it, but a page cannot depend on its own answers.
  const holder = path.slice(0, path.indexOf('showIf'));
  const own =
    holder.at(-2) === 'steps' && path.includes('showIf') ? `${form.text([...holder, 'id'])}.` : undefined;
  return (form.page?.measures ?? [])
    .filter(({ name }) => own === undefined || !name.startsWith(own))
    .map(({ name, label }) => ({ value: name, label }));
};

const personas: Source = (form, path) => [
  ...(path.includes('cast') ? [{ value: ARMS_PERSONA, label: "The arm's persona" }] : []),
  ...asChoices(form.entries(['personas']).map(keyOf)),
];

const stepsOf = (form: FormTools, kind: string): Path[] =>
  stepPathsIn(form.get([])).filter((step) => form.get([...step, 'kind']) === kind);

const idsOf = (form: FormTools, kind: string): string[] =>
  stepsOf(form, kind).map((step) => form.text([...step, 'id']));

const drawsOf = (form: FormTools): string[] =>
  stepsOf(form, 'repeat').flatMap((step) =>
    form.entries([...step, 'draw']).map((draw) => `${form.text([...step, 'id'])}.${keyOf(draw)}`),
  );

const chats: Source = (form) => asChoices(idsOf(form, 'chat'));

/** Keys whose value must be something that stands elsewhere in the study. */
const REFERENCES: Partial<Record<string, Source>> = {
  persona: personas,
  standIn: personas,
  same: measures,
  arms: armNames,
  versus: armNames,
  from: measures,
  each: (form) => asChoices(idsOf(form, 'repeat')),
  continues: chats,
  for: chats,
  share: (form) => asChoices([...idsOf(form, 'repeat'), ...drawsOf(form)]),
  split: (form) => asChoices(drawsOf(form)),
  equals(form, path) {
    const from = form.get([...path.slice(0, -1), 'from']);
    return answersOf(form.page?.measures.find(({ name }) => name === from));
  },
  accept: (form, path) => (path.includes('check') ? answersAround(form, path) : undefined),
  currency() {
    const names = new Intl.DisplayNames('en', { type: 'currency' });
    const codes = new Set(['EUR', 'GBP', 'USD', ...Intl.supportedValuesOf('currency')]);
    return [...codes].map((code) => ({ value: code, label: `${code}, ${names.of(code)}` }));
  },
};

/** What a field's value is picked from, unless it is typed. */
export function choicesFor(form: FormTools, path: Path, field: Field): Choice[] | undefined {
  if (field.control === 'measure') return measures(form, path);
  if (field.control === 'choice')
    return valuesOf(field)?.map((value) => ({ value, label: choiceLabel(String(value)) }));
  if (field.control === 'flag')
    return [
      { value: true, label: 'Yes' },
      { value: false, label: 'No' },
    ];
  const isReference =
    ['id', 'text', 'value'].includes(field.control!) && Object.hasOwn(REFERENCES, keyOf(path));
  return isReference ? REFERENCES[keyOf(path)]!(form, path) : undefined;
}

/** The keys that a map can have, where they are not the author's to choose. */
export function fixedKeysOf(path: Path, field: Field): readonly string[] | undefined {
  return path.join() === 'interface' ? INTERFACE_KEYS : valuesOf(field)?.map(String);
}
