import { hasNoteLabel, readEnvelope } from './envelope.ts';
import { Failure } from './failure.ts';
import { findMarkers, FLAT_FAMILIES, hasMarker, isQuoted, type Marker } from './markers.ts';
import type { ModelRequest } from './types.ts';

/** For a message to a participant, and for its note. It is about 3,000 words. */
export const MAX_MESSAGE_CHARACTERS = 20_000;
/** With any reasoning that stands in the text. Longer output is refused unread. */
const MAX_OUTPUT_CHARACTERS = 500_000;

export interface Split {
  /** What may be shown, or why nothing may. */
  reply: string | Failure;
  /** The private note that we asked for. */
  note: string;
  /** Everything else that was kept back. */
  rest: string;
}

const TOO_LONG = new Failure(
  'too-long',
  `The reply or its note was over ${MAX_MESSAGE_CHARACTERS.toLocaleString('en')} characters.`,
  { waitMs: 0 },
);
const NO_ENVELOPE = new Failure('no-envelope', 'The output had no well-formed reply envelope.');
const MIXED = 'Reasoning and reply could not be told apart.';

/** Some servers leave the token that ended the turn in the text. */
const END_OF_TURN =
  /(?:<\|(?:end|return|im_end|eot_id|endoftext)\|>|<end_of_turn>|<turn\|>|<\/s>)$|\[END FINAL RESPONSE\]\s{0,4}(?:<\|end\|>)?$/i;

/** The release rule: which part of a model's output is its reply. */
export function splitOutput(output: string, request: Pick<ModelRequest, 'think' | 'expects'>): Split {
  const { think, expects } = request;
  const isMessage = think || expects !== undefined;
  if (isMessage && output.length > MAX_OUTPUT_CHARACTERS) return { reply: TOO_LONG, note: '', rest: '' };

  const text = output.trimEnd().replace(END_OF_TURN, '');
  const split = (isMessage ? readEnvelope(text) : undefined) ?? withoutEnvelope(text, request);
  const parts = typeof split.reply === 'string' ? [split.reply, split.note] : [split.note];
  const isTooLong = isMessage && parts.some((part) => part.length > MAX_MESSAGE_CHARACTERS);
  return isTooLong ? { reply: TOO_LONG, note: '', rest: '' } : split;
}

function withoutEnvelope(text: string, { think, expects }: Pick<ModelRequest, 'think' | 'expects'>): Split {
  const answer = afterReasoning(text);
  if (think) {
    const isBlank = !hasVisibleText(text);
    // The model's own reasoning is set apart where possible, because notes are sent back on later turns.
    const { reply: note, rest } = answer?.reply ? answer : { reply: text.trim(), rest: '' };
    return { reply: isBlank ? '' : NO_ENVELOPE, note, rest };
  }
  const isAskedAgain = expects === 'message-alone';
  if (!answer || (expects && hasNoteLabel(answer.reply)) || (isAskedAgain && !isPlainMessage(answer.reply))) {
    // A model that was asked again has had its further call.
    return {
      reply: new Failure('unreleasable', MIXED, { waitMs: 0, retry: !isAskedAgain }),
      note: '',
      rest: text.trim(),
    };
  }
  return { ...answer, note: '' };
}

export function hasVisibleText(text: string): boolean {
  return /[^\s\p{Cc}\p{Cf}]/u.test(text);
}

/** Signs that text has parts, of which one could be private. */
const STRUCTURE = [
  // JSON
  /^(?:```\w*\s*)?(?:\[\s*)?\{\s*["']/,
  // A tag or token of any name, but for a line break, simple formatting and the study's placeholder
  /<(?!\/?(?:br|b|i|em|strong|sub|sup|target)\b)[/|]?\p{L}[\p{L}\d\\_|-]{0,40}(?: \w{1,20}=[^<>]{0,200})?>/iu,
  /\[\/[\w ]{1,30}\]|\[(?:BEGIN|START|END|FINAL)\b/,
  // The label of such a part
  /^[ \t#*_(>[=-]{0,8}(?:(?:my|final|internal) )?(?:reasoning|thoughts|analysis|plan|strategy|reply|response|message|final answer)[*_\]= ]{0,6}(?::|$)/im,
  /\bthe user (?:is|has|wants|seems|asks|asked|says|said)\b/i,
];

/** A model that has ignored the envelope once is believed only when it writes nothing but a message. */
function isPlainMessage(text: string): boolean {
  return !STRUCTURE.some((sign) => sign.test(text));
}

/**
 * Only what follows the last closing marker can be an answer, and if that has wrappers, only what is inside.
 * An unclosed block or a leftover marker gives none.
 */
function afterReasoning(text: string): { reply: string; rest: string } | undefined {
  const markers = findMarkers(text);
  if (!everyBlockCloses(markers)) return undefined;
  const lastClose = markers.findLastIndex((marker) => marker.role === 'close');
  // The model may only have mentioned the marker, and still be reasoning.
  if (lastClose >= 0 && isQuoted(text, markers[lastClose]!)) return undefined;
  const answer = unwrap(text, markers[lastClose]?.end ?? 0, markers.slice(lastClose + 1));
  // Scanned afresh, because a heading is a marker only at the start of a line.
  if (answer === undefined || hasMarker(answer.reply)) return undefined;
  return { reply: answer.reply, rest: text.slice(0, answer.start).trim() };
}

/** A closer with no opener is fine: many chat templates open the block themselves. */
function everyBlockCloses(markers: readonly Marker[]): boolean {
  const depths = new Map<string, number>();
  for (const { role, family } of markers) {
    const depth = depths.get(family) ?? 0;
    if (role === 'open') depths.set(family, depth + 1);
    else if (role === 'close' && depth > 1 && !FLAT_FAMILIES.has(family)) depths.set(family, depth - 1);
    else if (role === 'close') depths.delete(family);
  }
  return depths.size === 0;
}

interface Answer {
  reply: string;
  /** Where it starts in the output, with its wrappers. */
  start: number;
}

/** Takes the answer out of its wrappers, such as <answer>. */
function unwrap(text: string, from: number, markers: readonly Marker[]): Answer | undefined {
  const wrappers = markers.filter(({ role }) => role === 'begin' || role === 'end');
  if (wrappers.length === 0) {
    return { reply: text.slice(from).trim(), start: from };
  }
  const begins = wrappers.slice(0, wrappers.length / 2);
  const ends = wrappers.slice(begins.length).reverse();
  const nestsOnce =
    begins.length === ends.length &&
    new Set(begins.map(({ family }) => family)).size === begins.length &&
    begins.every(
      ({ role, family }, i) => role === 'begin' && ends[i]!.role === 'end' && ends[i]!.family === family,
    );
  // Words after the wrappers could be anything.
  if (!nestsOnce || /[^\s`]/.test(text.slice(ends[0]!.end))) return undefined;
  return {
    reply: text.slice(begins.at(-1)!.end, ends.at(-1)!.start).trim(),
    start: begins[0]!.start,
  };
}
