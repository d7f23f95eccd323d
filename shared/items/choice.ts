import { z } from 'zod';
import { checkUnique, type MeasureInfo } from '../steps/kind.ts';
import { labelSchema, type Report, type Value } from '../study/primitives.ts';
import {
  checkCodes,
  checkPartIds,
  checkPassable,
  codesSchema,
  defineItem,
  itemBaseSchema,
  partSchema,
  withIds,
} from './type.ts';

/** The id of the option that `other` adds, and the name of what people type beside it. */
const OTHER = 'other';
export const OTHER_TEXT = 'otherText';

const optionSchema = partSchema.extend({
  exclusive: z
    .boolean()
    .optional()
    .describe('Ticking it clears the others and is a complete answer, as "None of these" is.'),
});

const schema = itemBaseSchema.extend({
  type: z.literal('choice').describe('A choice of one option, or of several.'),
  options: z
    .array(z.union([labelSchema, optionSchema]))
    .min(1)
    .max(300)
    .describe('The answers to choose from.'),
  shuffle: z
    .boolean()
    .default(false)
    .describe('Show the options in random order. "Other" and exclusive options stay last.'),
  codes: codesSchema,
  other: z
    .union([z.boolean(), labelSchema])
    .optional()
    .describe('Adds "Other", with a box for up to 500 characters. Give a text to word it differently.'),
  dropdown: z
    .boolean()
    .optional()
    .describe('Show the options in a drop-down list. This is the default for more than 12 options.'),
  multiple: z
    .boolean()
    .optional()
    .describe('People can tick several options. This rules out `codes` and `dropdown`.'),
  min: z.int().min(1).optional().describe('The fewest options that people must tick.'),
  max: z.int().min(1).optional().describe('The most options that people can tick.'),
});
export type ChoiceItem = z.infer<typeof schema>;

export interface Option {
  id: string;
  text: string;
  /** What a single choice records, and what a check accepts: its code, or else its id, or else its text. */
  value: Value;
  exclusive?: boolean;
  isOther?: boolean;
}

/** The options as written, and then "other". */
export function optionsOf({ options, other, codes }: ChoiceItem): Option[] {
  const written = withIds(options).map((option, index) => {
    const hasId = option.id !== String(index + 1);
    return { ...option, value: hasId ? option.id : option.text };
  });
  const added = other
    ? [{ id: OTHER, text: other === true ? 'Other' : other, value: OTHER, isOther: true }]
    : [];
  return [...written, ...added].map((option, index) => ({
    ...option,
    value: codes?.[index] ?? option.value,
  }));
}

function choiceMeasure(item: ChoiceItem): MeasureInfo {
  const { id: name, codes } = item;
  const options = optionsOf(item);
  const values = options.map(({ value }) => value);
  const labels = options.map(({ text }) => text);
  if (codes) return { name, type: 'number', range: [Math.min(...codes), Math.max(...codes)], values, labels };
  const varies = values.some((value) => String(value).includes('{{'));
  return varies ? { name, type: 'category' } : { name, type: 'category', values, labels };
}

function tickMeasures(item: ChoiceItem): MeasureInfo[] {
  const options = optionsOf(item);
  return [
    { name: item.id, type: 'number', range: [1, options.length], wording: `${item.text} – Number ticked` },
    ...options.map(({ id, text }): MeasureInfo => ({
      name: `${item.id}.${id}`,
      type: 'binary',
      range: [0, 1],
      wording: `${item.text} – ${text}`,
    })),
  ];
}

function checkSingle(item: ChoiceItem, report: Report): void {
  const options = optionsOf(item);
  checkCodes(item.codes, options.length, report);
  const paths = [
    ...(['min', 'max'] as const).filter((key) => item[key]).map((key) => [key]),
    ...options.flatMap(({ exclusive }, index) => (exclusive ? [['options', index, 'exclusive']] : [])),
  ];
  for (const path of paths)
    report(path, 'People can choose only one option.', 'Add `multiple: true`, or remove this.');
}

function checkMultiple(item: ChoiceItem, report: Report): void {
  const options = optionsOf(item);
  for (const key of (['codes', 'dropdown'] as const).filter((one) => item[one]))
    report([key], `\`${key}\` is for a choice of one option.`, 'Remove it, or `multiple`.');
  const { min = 1, max = Infinity } = item;
  const most = Math.min(max, options.filter(({ exclusive }) => !exclusive).length);
  if (min > most) report(['min'], `People can tick only ${most} options together.`, 'Lower `min`.');

  const accepted = options.filter(({ value }) => item.check?.accept?.map(String).includes(String(value)));
  const isTickable = accepted.some(({ exclusive }) => exclusive)
    ? accepted.length === 1
    : accepted.length >= min && accepted.length <= max;
  if (accepted.length > 0 && !isTickable)
    report(
      ['check', 'accept'],
      'It is not possible to tick exactly these options.',
      'List all that must be ticked, and no others.',
    );
}

export const choice = defineItem({
  schema,
  measures(item) {
    const wording = `${item.text} – What was typed under "other"`;
    const typed: MeasureInfo[] = item.other
      ? [{ name: `${item.id}.${OTHER_TEXT}`, type: 'text', wording }]
      : [];
    return [...(item.multiple ? tickMeasures(item) : [choiceMeasure(item)]), ...typed];
  },
  check(item, report) {
    const options = optionsOf({ ...item, codes: undefined });
    const pathOf = (index: number): (string | number)[] =>
      options[index]!.isOther ? ['other'] : ['options', index];
    checkUnique(
      options.map(({ text }) => text),
      pathOf,
      report,
    );
    checkUnique(
      options.map(({ value }) => value),
      pathOf,
      report,
    );
    checkPartIds('options', item.options, report, ['label', OTHER_TEXT]);
    checkPassable(item.check, choiceMeasure(item), report);
    (item.multiple ? checkMultiple : checkSingle)(item, report);
  },
});

/** "Other" has no text of its own where the interface words it. What is typed is the part `otherText`. */
export interface OtherView {
  text?: string;
  maxLength: number;
}

/** The answer is an option's text, or the `value` of `other`. */
export interface ChoiceView {
  type: 'choice';
  options: string[];
  other?: OtherView & { value: string };
  dropdown?: boolean;
}

/** The answer is the number of ticks. Its parts are 1 or 0 for each option, by its index here. */
export interface CheckboxesView {
  type: 'checkboxes';
  options: { text?: string; exclusive?: boolean; other?: OtherView }[];
  min?: number;
  max?: number;
}
