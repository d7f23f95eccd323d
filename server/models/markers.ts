/** The tags of the envelope that we ask a persona to write in. */
export const NOTE_TAG = 'private_note';
export const REPLY_TAG = 'reply';

export interface Marker {
  /**
   * `open` and `close` surround reasoning, and `begin` and `end` surround an answer. A `stray` is a
   * control token, a broken tag or a heading: it starts something private that has no clear end.
   */
  role: 'open' | 'close' | 'begin' | 'end' | 'stray';
  /** A marker pairs only with its own family. */
  family: string;
  /** Ordinary words that some model uses as a marker. They mean nothing inside an envelope. */
  isWords: boolean;
  start: number;
  end: number;
}

/** These families have sections instead of nested blocks, so one closer ends them all. */
export const FLAT_FAMILIES = new Set(['harmony', 'granite']);

/** A tag in backticks is being talked about, as in "some models write `<think>`". */
export function isQuoted(text: string, { start, end }: Marker): boolean {
  return text[start - 1] === '`' && text[end] === '`';
}

/** Models also escape our tag for Markdown, and translate it. */
const NOTE = String.raw`(?:private\\?[_ -]?not(?:es?|iz)|nota\\?[_ -]?privada)`;
const THOUGHT = `think(?:ing)?|thoughts?|reason(?:ing)?|reflection|analysis|scratch_?pad|inner_monologue|${NOTE}|notes?`;
const ANSWER = `${REPLY_TAG}|response|answer`;
const IS_NOTE = new RegExp(`^${NOTE}$`);
const IS_ANSWER = new RegExp(`^(?:${ANSWER}|solution|text)$`);

type Meaning = Pick<Marker, 'role' | 'family'> & { isWords?: boolean };
type Form = [pattern: string, meaning: (found: string) => Meaning];

function paired(name: string, closes: boolean): Meaning {
  const family = IS_NOTE.test(name) ? NOTE_TAG : name;
  if (IS_ANSWER.test(name)) return { role: closes ? 'end' : 'begin', family };
  return { role: closes ? 'close' : 'open', family };
}

const NAME = new RegExp(`${THOUGHT}|${ANSWER}|solution|text`);
const CLOSES = /^(?:<|&lt;|\[|◁)[\s\\]*\/|^<\|(?:end|close)/;
const tag = (found: string): Meaning => paired(NAME.exec(found)?.[0] ?? '', CLOSES.test(found));
const fixed = (role: Marker['role'], family = ''): Form[1] => {
  return () => ({ role, family });
};

const words = (role: Marker['role'], family = ''): Form[1] => {
  return () => ({ role, family, isWords: true });
};

/** The first form that fits wins. Every repeat is bounded, so a scan is linear on any text. */
const FORMS: Form[] = [
  // <think>, </THINKING>, <think a="b">, <mm:think>, and the same escaped for HTML or Markdown
  [String.raw`<[\s\\]{0,4}/?\s{0,4}(?:\w{1,16}:)?(?:${THOUGHT}|${ANSWER})(?:\s[^<>]{0,200}|\\)?>`, tag],
  [String.raw`&lt;/?(?:\w{1,16}:)?(?:${THOUGHT}|${ANSWER})&gt;`, tag],
  // Mistral, Kimi, Cohere, OpenThinker
  [String.raw`\[/?(?:think|${NOTE})(?:\s\w{1,20}=[^[\]]{0,200})?\]|◁/?think(?:\s[^◁▷]{0,200})?▷`, tag],
  [String.raw`<\|(?:open|close)\|>(?:think|response)<\|sep\|>`, tag],
  [String.raw`<\|(?:start|begin|end)_(?:of_)?(?:thinking|thought|response|solution)\|>`, tag],
  // Gemma
  [String.raw`<\|channel>(?:thought)?`, fixed('open', 'gemma')],
  [String.raw`<channel\|>`, fixed('close', 'gemma')],
  ['<unused94>(?:thought)?', fixed('open', 'medgemma')],
  ['<unused95>', fixed('close', 'medgemma')],
  // Apriel
  [String.raw`\[begin final response\]`, fixed('close', 'apriel')],
  // Ollama's own display
  [String.raw`(?:\.{3}|…) ?done thinking\.`, words('close', 'ollama')],
  // Harmony, with its tokens and without them
  [String.raw`<\|channel\|>\s{0,4}final[^<]{0,40}<\|message\|>|assistantfinal`, fixed('close', 'harmony')],
  [String.raw`<\|channel\|>\w{0,20}|assistant(?:analysis|commentary)`, fixed('open', 'harmony')],
  // Granite
  ['here(?: is|.s) my thought process:', words('open', 'granite')],
  ['here(?: is|.s) my response:', words('close', 'granite')],
  // Any other control token, and a tag that was cut short or is misspelt
  [String.raw`<[|｜][^<>\s]{0,40}>?|(?:</?|◁/?)(?:\w{1,16}:)?(?:${THOUGHT}|${REPLY_TAG})`, fixed('stray')],
  [String.raw`\[/?INST\]|</s>|<(?:start|end)_of_turn>|<\w{1,16}\|>`, fixed('stray')],
  // "THOUGHT:" and its kin, as a heading
  [
    String.raw`^[ \t#*_(>[-]{0,8}(?:thought|thinking(?: process)?|${NOTE})[*_]{0,2}(?::|(?:\.{3}|…)?$)`,
    words('stray'),
  ],
];

const ANY_FORM = new RegExp(FORMS.map(([pattern]) => `(${pattern})`).join('|'), 'gim');

/** Markers only in this letter case: "Analysis shows…" and "food for thought:" are prose. */
const EXACT_CASE = /^\s*analysis|THOUGHT:/;

/** A model that has read our tag in its defused form might write its note in that. */
const DEFUSED_NOTE = new RegExp(`[‹⟦]/?${NOTE}`, 'i');

export function hasDefusedNote(text: string): boolean {
  return DEFUSED_NOTE.test(text);
}

export function hasMarker(text: string): boolean {
  return EXACT_CASE.test(text) || hasDefusedNote(text) || findMarkers(text).length > 0;
}

export function findMarkers(text: string): Marker[] {
  const markers: Marker[] = [];
  let inGranite = false;
  for (let match; (match = ANY_FORM.exec(text));) {
    const form = FORMS[match.indexOf(match[0], 1) - 1]!;
    const { role, family, isWords = false } = form[1](match[0].toLowerCase());
    if (family === 'granite') {
      // "Here is my response:" is ordinary prose unless a thought process came first.
      inGranite ||= role === 'open';
      if (!inGranite) continue;
    }
    markers.push({ role, family, isWords, start: match.index, end: ANY_FORM.lastIndex });
  }
  return markers;
}

const LOOKALIKES: Record<string, string> = {
  '<': '‹',
  '>': '›',
  '&lt;': '‹',
  '&gt;': '›',
  '[': '⟦',
  ']': '⟧',
  '◁': '‹',
  '▷': '›',
};

/** All that `defuseMarkers` can change. Most texts hold none of it. */
const DEFUSABLE = /[<>[\]◁▷]|&[lg]t;|assistant|(?:response|process):/i;

/**
 * Swaps the brackets of each marker for lookalikes. The model can still read every word, but no chat
 * template takes it for a control token, and quoting it cannot open or close a block.
 */
export function defuseMarkers(text: string): string {
  if (!DEFUSABLE.test(text)) return text;
  return text.replace(ANY_FORM, (found) =>
    found
      .replace(/[<>[\]◁▷]|&[lg]t;/gi, (bracket) => LOOKALIKES[bracket.toLowerCase()]!)
      .replace(/^assistant(?=\w)/i, '$& ')
      .replace(/(?<=response|process):$/i, ' :'),
  );
}
