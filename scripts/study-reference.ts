// Writes the reference of the study file from its schema: `npm run reference`.
import { writeFileSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';
import { z } from 'zod';
import { packagePath } from '../server/paths.ts';
import {
  entryOf,
  type Field,
  fieldOf,
  isImplied,
  keysOf,
  partsOf,
  valuesOf,
} from '../shared/drafts/fields.ts';
import { itemBaseSchema } from '../shared/items/type.ts';
import { modelSettingsSchema } from '../shared/model.ts';
import { stepBaseSchema } from '../shared/steps/kind.ts';
import { conditionSchemaWith } from '../shared/study/conditions/schema.ts';
import { studySchema } from '../shared/study/study.ts';

export const REFERENCE_FILE = packagePath('docs', 'researchers', 'study-file-reference.md');

const INTRODUCTION = `<!-- Made from the schema by \`npm run reference\`. To change it, edit the descriptions under shared/. -->

# Study file reference

Look up any setting of a study here. [The study file](study-file.md) explains how they fit together.

A key in bold is required. A dot marks a key within another, so \`price.input\` is written \`price: { input: 3 }\`. An id has up to 60
letters, digits, \`-\` and \`_\`, and starts with a letter. A [measure](study-file.md#measures) names something that was recorded.`;

const code = (text: unknown): string => `\`${String(text)}\``;

type Key = [name: string, field: Field];

interface Section {
  title: string;
  keys: Key[];
  about?: string;
}

/** The objects that a key can hold, by themselves or as the entries of a list or a map. */
function objectsIn(field: Field): Field[] {
  if (field.control === 'list' || field.control === 'map') return objectsIn(entryOf(field));
  if (field.control === 'union') return partsOf(field).flatMap(objectsIn);
  return field.control === 'object' ? [field] : [];
}

/** A key that means the same in several places is listed only once. */
function isSameKey([name, field]: Key, [otherName, other]: Key): boolean {
  return (
    name === otherName && field.description === other.description && defaultOf(field) === defaultOf(other)
  );
}

function isIn({ keys }: Section, key: Key): boolean {
  return keys.some((other) => isSameKey(key, other));
}

function keysWithin(field: Field): Key[] {
  return objectsIn(field)
    .flatMap((object) => Object.entries(keysOf(object)))
    .filter((key, index, all) => all.findIndex((other) => isSameKey(key, other)) === index);
}

function sectionOf(title: string, field: Field): Section {
  return { title, keys: keysWithin(field) };
}

/** A section for each kind of step, say. The description of its tag says what it is. */
function kindsOf(noun: string, field: Field, tag: string): Section[] {
  return objectsIn(field).map((object) => {
    const { [tag]: tagField, ...keys } = keysOf(object);
    const about = isImplied(tagField!) ? undefined : tagField!.description;
    return { title: `${noun}: ${valuesOf(tagField!)![0]}`, keys: Object.entries(keys), about };
  });
}

const study = keysOf(fieldOf(studySchema));
const steps = kindsOf('Step', study.steps!, 'kind');
const [, items] = steps.flatMap(({ keys }) => keys).find(([name]) => name === 'items')!;
const outcomes = kindsOf('Outcome', study.outcomes!, 'type');
const sharedByOutcomes = outcomes[0]!.keys.filter((key) => outcomes.every((kind) => isIn(kind, key)));

const SECTIONS: Section[] = [
  sectionOf('Top level', fieldOf(studySchema)),
  sectionOf('Arms', study.arms!),
  sectionOf('Models', fieldOf(modelSettingsSchema)),
  ...kindsOf('Persona', study.personas!, 'kind'),
  {
    ...sectionOf('Conditions', fieldOf(conditionSchemaWith({}))),
    about: 'A condition has just one of the keys in bold.',
  },
  sectionOf('Steps', fieldOf(stepBaseSchema)),
  ...steps,
  sectionOf('Items', fieldOf(itemBaseSchema)),
  ...kindsOf('Item', items, 'type'),
  { title: 'Outcomes', keys: sharedByOutcomes },
  ...outcomes,
  sectionOf('Analysis', study.analysis!),
  sectionOf('Recruit', study.recruit!),
  sectionOf('Pay', study.pay!),
  sectionOf('Limits', study.limits!),
];

const linkTo = (title: string): string => `[${title}](#${title.toLowerCase().replace(/\W+/g, '-')})`;

function rangeOf({ schema }: Field): string {
  const { minimum, maximum, exclusiveMinimum } = z.toJSONSchema(schema) as Record<string, number | undefined>;
  const [least, most] = [minimum, maximum].map((limit) =>
    limit === undefined || Math.abs(limit) >= Number.MAX_SAFE_INTEGER
      ? undefined
      : limit.toLocaleString('en'),
  );
  if (most) return least ? `${least}–${most}` : `up to ${most}`;
  return least ? `${least} or more` : exclusiveMinimum === undefined ? 'number' : `above ${exclusiveMinimum}`;
}

function valueOf(field: Field): string {
  switch (field.control) {
    case 'number':
      return rangeOf(field);
    case 'choice':
      return valuesOf(field)!.map(code).join(', ');
    case 'list':
    case 'bank': {
      const most = field.schema.def.checks?.find((check) => check instanceof z.core.$ZodCheckMaxLength)?._zod
        .def.maximum;
      const entry = entryOf(field);
      if (entry.control === 'choice' && valuesOf(entry)!.length < 5) return `any of ${valueOf(entry)}`;
      return most ? `list of up to ${most.toLocaleString('en')}` : 'list';
    }
    case 'union':
      return [...new Set(partsOf(field).map(valueOf))].join(' or ');
    case 'condition':
      return '[condition](#conditions)';
    default: {
      const names: Partial<Record<string, string>> = {
        prose: 'text',
        label: 'text',
        model: 'text',
        value: 'text or number',
        flag: 'true/false',
        object: 'keys',
        map: 'names with values',
        tuple: 'list of 2',
      };
      return names[field.control!] ?? field.control!;
    }
  }
}

function defaultOf({ byDefault }: Field): string {
  if (typeof byDefault === 'number') return byDefault.toLocaleString('en');
  if (typeof byDefault !== 'object') return byDefault === undefined ? '' : code(byDefault);
  const entries = Array.isArray(byDefault) ? (byDefault as unknown[]) : [];
  return entries.filter((entry) => typeof entry === 'string').join(', ');
}

/** Sets apart the keys that one of `sections` lists, and says in words where they are. */
function withoutListed(keys: Key[], sections: Section[]): { own: Key[]; listed: string[] } {
  let own = keys;
  const listed: string[] = [];
  const among = (some: Key[], section: Section): Key[] => some.filter((key) => isIn(section, key));
  for (const section of sections.toSorted((a, b) => among(keys, b).length - among(keys, a).length)) {
    const found = among(own, section);
    // An id and a label in common do not make two things alike.
    if (found.length < 3) continue;
    own = own.filter((key) => !found.includes(key));
    const names =
      found.length === section.keys.length ? 'the keys' : found.map(([name]) => code(name)).join(', ');
    listed.push(`${names} under ${linkTo(section.title)}`);
  }
  return { own, listed };
}

/** The keys whose content is described in another section. */
const ELSEWHERE: Partial<Record<string, string>> = {
  steps: 'Steps',
  personas: 'Persona: model',
  items: 'Items',
  'rows.check': 'Items',
  outcomes: 'Outcomes',
};
/** The sections to which others can refer for their keys. */
const GENERAL = SECTIONS.filter(({ title }) => !title.includes(':'));

function rowsOf(keys: Key[], above = ''): string[] {
  return keys.flatMap(([name, field]) => {
    const section = ELSEWHERE[above + name];
    const { own, listed } = withoutListed(section ? [] : keysWithin(field), GENERAL);
    const key = field.optional ? code(above + name) : `**${code(above + name)}**`;
    const see = section
      ? `See ${linkTo(section)}.`
      : listed.length > 0
        ? `It takes ${listed.join(' and ')}.`
        : '';
    const meaning = `${field.description ?? ''} ${see}`
      .replace(/atob\(.*\)|\{\{.*?\}\}|\b[A-Z]+_[A-Z_]+/g, code)
      .trim();
    return [
      `| ${key} | ${valueOf(field)} | ${defaultOf(field)} | ${meaning} |`,
      ...rowsOf(own, `${above}${name}.`),
    ];
  });
}

function textOf(section: Section, index: number): string {
  const { own, listed } = withoutListed(
    section.keys,
    GENERAL.filter((other) => SECTIONS.indexOf(other) < index),
  );
  const table = ['| Key | Value | Default | Meaning |', '|-|-|-|-|', ...rowsOf(own)];
  return [
    `${section.title.includes(':') ? '###' : '##'} ${section.title}`,
    `${section.about ?? ''} ${listed.length > 0 ? `It takes ${listed.join(', and ')}.` : ''}`.trim(),
    own.length > 0 ? table.join('\n') : '',
  ].join('\n\n');
}

export async function studyReference(): Promise<string> {
  const text = [INTRODUCTION, ...SECTIONS.map(textOf)].join('\n\n');
  return format(text, { ...(await resolveConfig(REFERENCE_FILE)), parser: 'markdown' });
}

if (process.argv[1] === import.meta.filename) writeFileSync(REFERENCE_FILE, await studyReference());
