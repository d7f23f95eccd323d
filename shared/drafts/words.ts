import type { Fault } from '../faults.ts';
import type { Path } from '../study/primitives.ts';
import { valueAt } from './document.ts';

/**
 * Labels for the keys whose own name says too little. `PARENT.KEY` goes before `KEY`.
 * Any other key is labelled by its name, so this need not be complete.
 */
const LABELS: Partial<Record<string, string>> = {
  accept: 'Answers that pass',
  'action.accept': 'Right answers',
  agreeFrom: 'Agreement starts at',
  all: 'All of these',
  any: 'Any of these',
  apiKeyEnv: 'Variable that holds the key',
  baseUrl: 'Address',
  baseline: 'Earlier answer',
  'check.type': 'Kind of check',
  choices: 'Amounts on offer',
  disclosure: 'Addition to the debrief',
  draw: 'Random draws',
  each: 'Ask for each item of',
  equals: 'Is',
  excludeStudies: 'Exclude people from studies',
  followUpFee: 'Follow-up fee',
  followUpMinutes: 'Follow-up minutes',
  from: 'Answer',
  id: 'Short name',
  interface: 'Wording of buttons and notices',
  'items.text': 'Wording',
  'items.type': 'Kind of answer',
  'items.labels': 'Points of the scale',
  'items.min': 'Lowest',
  'items.max': 'Highest',
  'arms.label': 'Name in reports',
  'levels.label': 'Name in reports',
  'outcomes.label': 'Name in reports',
  maxSeconds: 'Time limit (seconds)',
  maxTurns: 'Most messages',
  minReplySeconds: 'Minimum delay of a reply (seconds)',
  minSeconds: 'Minimum time (seconds)',
  minTurns: 'Fewest messages',
  multiple: 'Several answers',
  onFail: 'If someone fails',
  'options.text': 'Wording',
  perArm: 'People per arm',
  pick: 'Pages for each person',
  'price.input': 'Price of input',
  'price.output': 'Price of output',
  published: 'Published figures',
  publishedFor: 'Settings of the published study',
  recruit: 'Recruiting',
  rehearsal: 'Rehearsal lines',
  required: 'Must be answered',
  sample: 'Rounds for each person',
  share: 'Drawn once for the group',
  showIf: 'Show only if',
  speedingSeconds: 'Flag as too fast below (seconds)',
  split: 'Dealt out within the group',
  stratify: 'Balance the arms on an answer',
  swap: 'Columns to swap at random',
  toward: 'End that scores highest',
  spendUsd: 'Spending in USD',
  steps: 'Pages',
  'steps.arms': 'Shown to',
  'steps.for': 'Forms the group of',
  'steps.items': 'Questions',
  'steps.title': 'Heading',
  think: 'Think privately before each message',
  vars: 'Texts of this arm',
  where: 'Only where',
};

/** Names for choices, likewise. */
const CHOICES: Partial<Record<string, string>> = {
  connect: 'CloudResearch Connect',
  generate: 'Generated text',
  likert: 'Rating scale',
  lobby: 'Waiting room',
  open: 'Anyone with the link',
  sona: 'SONA',
  sum: 'Constant sum',
};

/** Turns a name such as `idleMinutes` or `timed-out` into words. */
function spelledOut(name: string): string {
  const words = name
    .replace(/(?<=[a-z])[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`)
    .replaceAll('-', ' ');
  return words.charAt(0).toUpperCase() + words.slice(1);
}

function lookUp(table: Partial<Record<string, string>>, name: string): string | undefined {
  return Object.hasOwn(table, name) ? table[name] : undefined;
}

export function choiceLabel(value: string): string {
  return lookUp(CHOICES, value) ?? spelledOut(value);
}

/** The label of the last key in a path. */
export function labelOf(path: Path): string {
  const [key = 'study', parent] = path.filter((step) => typeof step === 'string').toReversed();
  return lookUp(LABELS, `${parent}.${key}`) ?? lookUp(LABELS, key) ?? spelledOut(key);
}

/** What one entry of a list or a map is called. */
export function nounOf(list: Path): string {
  // The keys within a draw are the author's own names.
  if (list.at(-2) === 'draw') return 'level';
  if (list.at(-3) === 'draw') return 'text';
  const label = labelOf(list).toLowerCase();
  const noun = { cast: 'seat', items: 'question', vars: 'text', script: 'message', all: 'test', any: 'test' }[
    String(list.at(-1))
  ];
  return noun ?? (label.endsWith('s') ? label.replace(/ies$/, 'y').replace(/s$/, '') : 'entry');
}

export function withArticle(noun: string): string {
  return `${/^[aeiou]/.test(noun) ? 'an' : 'a'} ${noun}`;
}

/** A condition, which may be half-written, in a few words. */
export function conditionText(condition: unknown): string {
  const { all, any, not, from, equals, atLeast, atMost } = (condition ?? {}) as Record<
    string,
    string | number | undefined | unknown[]
  >;
  if (Array.isArray(all)) return all.map(conditionText).join(' and ');
  if (Array.isArray(any)) return `(${any.map(conditionText).join(' or ')})`;
  if (not) return `not (${conditionText(not)})`;
  const tests = Object.entries({ is: equals, '≥': atLeast, '≤': atMost }).filter(
    ([, value]) => value !== undefined,
  );
  return `${String(from || '…')} ${tests.map((test) => test.join(' ')).join(' and ')}`.trim();
}

/** An entry of a list, by its heading or its short name. */
export function entryName(entry: Path, value: unknown): string {
  const name = [valueAt(value, ['title']), valueAt(value, ['id'])].find(
    (one) => typeof one === 'string' && one,
  );
  const noun = spelledOut(nounOf(entry.slice(0, -1)));
  return name ? `${noun}: ${name as string}` : `${noun} ${Number(entry.at(-1)) + 1}`;
}

/** Where a path leads, such as "Page: Your view › Question: attitude › Wording". */
export function placeOf(data: unknown, path: Path): string {
  const parts = path.flatMap((key, depth) => {
    const above = path.slice(0, depth + 1);
    if (typeof key === 'number') return entryName(above, valueAt(data, above));
    return typeof path[depth + 1] === 'number' ? [] : labelOf(above);
  });
  return parts.join(' › ') || 'The study';
}

/** Keys of the file, which messages and descriptions put in `backticks`, become the labels that the forms show. */
export function withLabels(text: string, near: Path): string {
  const holder = near.slice(
    0,
    near.findLastIndex((key) => typeof key === 'string'),
  );
  return text.replace(/`([\w.]+)(?:: ([^`]+))?`/g, (_, key: string, value?: string) => {
    const label = labelOf([...holder, ...key.split('.')]);
    return value === undefined || value === 'true' ? `“${label}”` : `“${label}: ${choiceLabel(value)}”`;
  });
}

/** A fault as the forms put it. */
export function faultText({ problem, mend, path }: Pick<Fault, 'problem' | 'mend' | 'path'>): string {
  if (/^This is (missing|empty)\.$/.test(problem)) return 'Fill this in.';
  if (mend === 'Give at least 1 character.') return 'Fill this in.';
  if (/^This is too (short|low)\.$/.test(problem)) return mend.replace(/ 1 entry/, ' one');
  return withLabels(`${problem} ${mend}`, path).trim();
}
