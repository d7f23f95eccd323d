// Embedded data and piped text. A study has no variables, so each field is traced to what it holds, and for whom.
import { group, sum } from 'd3-array';
import { idSchema } from '../../shared/study/primitives.ts';
import type { Asked, Case, Context } from './context.ts';
import { all, any, type Logic, not } from './logic.ts';
import { holdsPlaceholder, placeholder, type ReportLoss, toMarkdown, withoutStandIns } from './markdown.ts';

const MAX_CASES = 200;
const MAX_VERSIONS = 12;
const MAX_FIELD_LENGTH = 100_000;
const PIPE = /\$e\{(?:[^{}]|\{[^{}]*\})*\}|\$\{\w+:\/\/[^{}]*\}/g;
/** Qualtrics fills these in itself. */
const BUILT_IN = /^(?:Q_|(?:ResponseID|SurveyID|IPAddress|UserAgent|Referer|DeviceIdentifier)$)/;
const UNKNOWN: Case[] = [{ when: true }];

export function casesOfField({ fields, linkFields }: Context, name: string): Case[] {
  if (fields.has(name)) return fields.get(name)!;
  if (BUILT_IN.test(name) || !linkFields.has(name))
    return BUILT_IN.test(name) ? UNKNOWN : [{ when: true, html: '' }];
  if (!idSchema.safeParse(name).success) return UNKNOWN;
  const measure = `link.${name}`;
  return [{ when: true, html: placeholder(measure), copyOf: { measure, type: 'text' } }];
}

/** Splits a locator such as q://QID3/SelectableChoice/2, and finds where these people may have met its question. */
export function locate(
  context: Context,
  locator: string,
  reached: Logic,
): { places: Asked[]; part: string } | undefined {
  const [, question = '', part = ''] = /^q:\/\/([^/]+)\/?(.*)$/.exec(locator) ?? [];
  const earlier = context.asked.filter((asked) => asked.question === question);
  const inRound = earlier.filter(({ within }) => within !== 'loop');
  const isUnanswered =
    earlier.length === 0 && context.survey.questions.has(question) && !context.shuffled.has(question);
  if (inRound.length === 0 && !isUnanswered) return undefined;
  const places = inRound.filter(({ when }) => context.arms.isPossible(all(reached, when)));
  // Asked again, a question's latest answer stands.
  const certain = places.findLastIndex(({ when }) => context.arms.among(reached, when) === true);
  return { places: places.slice(Math.max(certain, 0)), part };
}

function casesOfAnswer(context: Context, locator: string, reached: Logic): Case[] {
  const found = locate(context, locator, reached);
  if (!found) return UNKNOWN;
  const cases = found.places.map(({ step, when, answers, within }, index): Case => {
    const answer = answers.get(found.part);
    const isLatest = all(when, ...found.places.slice(index + 1).map((later) => not(later.when)));
    if (!answer || within) return { when: isLatest };
    const measure = `${step}.${answer.measure}`;
    const name = answer.type === 'label' ? `${measure}.label` : measure;
    return { when: isLatest, html: placeholder(name), copyOf: { measure, type: answer.type } };
  });
  return [...cases, { when: not(any(...found.places.map(({ when }) => when))), html: '' }];
}

/** What a piece of piped text gives, for those who can come here. */
export function casesOfPipe(context: Context, pipe: string, reached: Logic): Case[] {
  const locator = pipe.slice(2, -1);
  const field = /^e:\/\/Field\/(.+)$/.exec(locator)?.[1];
  const loopField = /^lm:\/\/(?:Field\/)?(.+)$/.exec(locator)?.[1];
  let cases = UNKNOWN;
  if (field) cases = casesOfField(context, field);
  else if (loopField) cases = context.loopFields.get(loopField) ?? UNKNOWN;
  else if (locator.startsWith('q://')) cases = casesOfAnswer(context, locator, reached);
  return cases.filter(({ when }) => context.arms.isPossible(all(reached, when)));
}

function pipesIn(texts: string[]): string[] {
  return [...new Set(texts.flatMap((text) => text.match(PIPE) ?? []))];
}

/** One way in which some piped texts can come out together. */
interface Version {
  when: Logic;
  values: Map<string, Case>;
}

function crossed(
  context: Context,
  versions: Version[],
  pipe: string,
  cases: Case[],
  reached: Logic,
): Version[] {
  return versions
    .flatMap(({ when, values }) => cases.map((one) => ({ when: all(when, one.when), values, one })))
    .filter(({ when }) => context.arms.isPossible(all(reached, when)))
    .map(({ when, values, one }) => ({ when, values: new Map(values).set(pipe, one) }));
}

function filled(html: string, values: Version['values']): string {
  return withoutStandIns(html).replace(PIPE, (pipe) => values.get(pipe)?.html ?? pipe);
}

/** What a value that is written in the flow comes to. It may hold piped text itself. */
export function casesOfValue(context: Context, value: string, reached: Logic): Case[] {
  const pipes = pipesIn([value]);
  if (pipes[0] === value.trim()) return casesOfPipe(context, pipes[0], reached);
  let versions: Version[] = [{ when: true, values: new Map() }];
  for (const pipe of pipes) {
    versions = crossed(context, versions, pipe, casesOfPipe(context, pipe, reached), reached);
    if (versions.length > MAX_CASES) return UNKNOWN;
  }
  return versions.map(({ when, values }) => {
    const lengths = (value.match(PIPE) ?? []).map((pipe) => values.get(pipe)?.html?.length ?? Infinity);
    const isKnown = sum(lengths) <= MAX_FIELD_LENGTH;
    return { when, html: isKnown ? filled(value, values) : undefined };
  });
}

/** Sets a field for those who meet `reached`. The others keep what they had. */
export function setField(context: Context, name: string, cases: Case[], reached: Logic): void {
  const { arms } = context;
  const before = casesOfField(context, name);
  const touched = before.filter((old) => arms.isPossible(all(old.when, reached)));
  const changed = [
    ...touched.map((old) => ({ ...old, when: all(old.when, not(reached)) })),
    ...cases.map((one) => ({ ...one, when: all(reached, one.when) })),
  ]
    .map((one) => ({ ...one, when: arms.among(true, one.when) }))
    .filter(({ when }) => when !== false);
  const after = [...before.filter((old) => !touched.includes(old)), ...changed];
  const merged = [...group(after, ({ html }) => html).values()].map((same) =>
    same.length === 1
      ? same[0]!
      : { ...same[0]!, when: arms.among(true, any(...same.map(({ when }) => when))) },
  );
  context.fields.set(name, merged.length > MAX_CASES ? UNKNOWN : merged);
}

/** A field that the arm alone decides becomes one of the arm's texts. */
function asArmText(context: Context, pipe: string, here: Case[], report: ReportLoss): Case[] {
  const { arms } = context;
  const isOfArm = ({ when, html }: Case): boolean =>
    arms.decides(when) && html !== undefined && !holdsPlaceholder(html);
  // Taken over all arms, one text serves every question that shows the field.
  const cases = [casesOfPipe(context, pipe, true), here].find((some) => some.every(isOfArm));
  if (here.length < 2 || !cases) return here;
  const texts = cases.map(({ when, html = '' }) => ({ when, text: toMarkdown(html, report) }));
  const shown = texts.filter(({ text }) => text !== '');
  if (shown.length < 2) return here;
  const html = placeholder(arms.addText(pipe.slice(pipe.lastIndexOf('/') + 1, -1), shown));
  if (shown.length === texts.length) return [{ when: true, html }];
  const when = any(...shown.map((one) => one.when));
  return [
    { when, html },
    { when: not(when), html: '' },
  ];
}

/**
 * The versions of a question's texts. There is one, unless its piped text rests on a branch.
 * What cannot be filled stays as it was written, and is reported.
 */
export function versionsOf(
  context: Context,
  texts: string[],
  reached: Logic,
  report: ReportLoss,
): { when: Logic; fill: (html: string) => string }[] {
  let versions: Version[] = [{ when: true, values: new Map() }];
  for (const pipe of pipesIn(texts)) {
    const cases = casesOfPipe(context, pipe, reached);
    const isKnown = cases.every(({ html }) => html !== undefined);
    const next = isKnown
      ? crossed(context, versions, pipe, asArmText(context, pipe, cases, report), reached)
      : [];
    if (next.length === 0 || next.length > MAX_VERSIONS) report(`The piped text ${pipe} cannot be filled.`);
    else versions = next;
    if (pipe.startsWith('${e:') && cases.some(({ html }) => html === ''))
      report(`The piped text ${pipe} may be empty, as the flow does not set it on every route.`);
  }
  return versions.map(({ when, values }) => ({
    when: context.arms.among(reached, when),
    fill: (html) => filled(html, values),
  }));
}
