// What a newcomer's link gives: values, perhaps the arm, and whether the host survey sent them.
import { memoize } from '../../../shared/memoize.ts';
import { IN_FRAME } from '../../../shared/embed.ts';
import { createRandom, type Random } from '../../../shared/random.ts';
import { DEFAULT_TEXT_LENGTH, type LinkParameter } from '../../../shared/study/link-schema.ts';
import {
  allowedValue,
  armsByValue,
  isFreeText,
  type LinkValues,
  measuredParametersOf,
  measureName,
  namesIn,
  unusedNamesOf,
} from '../../../shared/study/link.ts';
import { outlineOf } from '../../../shared/study/outline.ts';
import type { Value } from '../../../shared/study/primitives.ts';
import { speakersOf } from '../../../shared/study/speakers.ts';
import { placeholdersIn } from '../../../shared/study/template.ts';
import type { Enrolment } from '../../db/schema/enrolments.ts';
import { type Arrival, badLink, valuesOf } from '../../recruit/arrival.ts';
import { RECRUITERS } from '../../recruit/platforms/index.ts';
import type { Run } from '../../runs/run.ts';
import type { Visitor } from '../admission/visitor.ts';

/** Stored in place of the consent form's hash. */
export const CONSENT_BY_HOST = 'host';

/** Piped text that a survey left unfilled, and the words that scripts leave for a missing value. */
const UNFILLED = /\$\{|^(?:undefined|null|)$/;

/** A long word with three digits or more, or a Qualtrics response's id. */
const OPAQUE_ID = /^(?:(?=(?:\D*\d){3})[\w-]{8,}|R_\w+)$/;

interface Parameter extends LinkParameter {
  /** Without it, the treatment would not arrive as written. */
  isNeeded: boolean;
  isUnused: boolean;
  givesOnlyTheArm: boolean;
}

const parametersFor = memoize(({ study, wave }: Run): Parameter[] => {
  const texts = [
    outlineOf(study).flatMap((placed) => (placed.wave === wave ? placed.step : [])),
    speakersOf(study).flatMap(({ persona, placed }) => (placed.wave === wave ? persona : [])),
  ];
  const needed = new Set([...placeholdersIn(texts).map(({ name }) => name), study.assign?.from]);
  const namedElsewhere = namesIn({ ...study, assign: undefined });
  const unused = unusedNamesOf(study);
  return measuredParametersOf(study).map((parameter) => {
    const name = measureName(parameter);
    const givesOnlyTheArm = name === study.assign?.from && !namedElsewhere.has(name);
    return {
      ...parameter,
      isNeeded: needed.has(name),
      isUnused: unused.includes(parameter.name),
      givesOnlyTheArm,
    };
  });
});

/** One line, without the characters that hide text or turn it round. Joiners stay, as some scripts need them. */
function asOneLine(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .replace(/[^\P{Cf}\p{Join_Control}]/gu, '')
    .trim();
}

function givenValue(parameter: LinkParameter, query: URLSearchParams): Value | undefined {
  const { name, maxLength = DEFAULT_TEXT_LENGTH } = parameter;
  const texts = valuesOf(query, name).map(asOneLine);
  const [text, other] = new Set(texts.filter((given) => !UNFILLED.test(given)));
  if (text === undefined) return undefined;
  if (other !== undefined) throw badLink(name, 'is given twice, with different values');
  if (text.length > maxLength) throw badLink(name, `is longer than ${maxLength} characters`);
  const value = allowedValue(parameter, text);
  // The allowed values may name the arms, so the message does not list them.
  if (value === undefined) throw badLink(name, 'has a value that this study does not allow');
  return value;
}

function inventedValue(parameter: LinkParameter, random: Random): Value {
  const { name, values, max, min = (max ?? 0) - 10 } = parameter;
  if (values) return random.pick(values);
  if (isFreeText(parameter)) return `(the link's ${name})`;
  return min + random.int(Math.floor((max ?? min + 10) - min) + 1);
}

/** A value that nothing depends on turns nobody away, and is dropped if it could be an id. */
function unusedValue({ name }: LinkParameter, { details, externalId }: Arrival): string | undefined {
  const text = details[name];
  const isId = text?.toLowerCase() === externalId.toLowerCase() || OPAQUE_ID.test(text ?? '');
  return isId ? undefined : text;
}

function valueFor(parameter: Parameter, { run, query, arrival }: Visitor): Value | undefined {
  const { name, default: fallback } = parameter;
  if (parameter.isUnused) return unusedValue(parameter, arrival);
  const given = givenValue(parameter, query);
  if (given !== undefined) return given;
  // Previews and dry runs have no survey before them. They draw their own arms, which keeps these balanced.
  if (
    run.mode !== 'live' &&
    !parameter.givesOnlyTheArm &&
    (run.mode === 'simulated' || fallback === undefined)
  )
    return inventedValue(parameter, createRandom(`${run.seed} ${arrival.externalId} link ${name}`));
  if (fallback !== undefined) return fallback === '' ? undefined : allowedValue(parameter, String(fallback));
  if (parameter.isNeeded && run.mode === 'live') throw badLink(name);
  return undefined;
}

/** Refuses a link that breaks the study's rules. What an earlier wave was given stays as it is. */
export function linkValuesOf(visitor: Visitor, previous?: Enrolment): LinkValues {
  const values = { ...previous?.link };
  if (visitor.role !== 'participant') return values;
  for (const parameter of parametersFor(visitor.run)) {
    if (Object.hasOwn(values, parameter.name)) continue;
    const value = valueFor(parameter, visitor);
    if (value !== undefined) values[parameter.name] = value;
  }
  return values;
}

export function armFromLink({ study }: Run, values: LinkValues): string | undefined {
  const given = Object.entries(values).find(([name]) => measureName({ name }) === study.assign?.from);
  return given && armsByValue(study).get(String(given[1]));
}

/** Whoever opens the bare link has passed no survey, so they are asked for consent and debriefed here. */
export function isFromHost({ run, role, query }: Visitor): boolean {
  const { embed, host } = run.study.recruit;
  if (!host || role !== 'participant') return false;
  const { id, readId } = RECRUITERS.qualtrics;
  return Boolean(embed && query.has(IN_FRAME)) || valuesOf(query, id).some((text) => readId?.(text));
}

export function hostTookConsent(visitor: Visitor): boolean {
  return isFromHost(visitor) && visitor.run.study.recruit.host!.consent;
}

export function hostGivesDebrief({ study }: Run, { fromHost }: Enrolment): boolean {
  return fromHost && study.recruit.host?.debrief === true;
}
