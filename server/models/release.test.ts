import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { inEnvelope } from './envelope.ts';
import { defuseMarkers } from './markers.ts';
import { splitOutput } from './release.ts';

const BLOCKS = [
  ['<think>', '</think>'],
  ['<THINK>', '</Think >'],
  ['<think a="b">', '</think>'],
  ['<thinking>', '</thinking>'],
  ['<thought>', '</thought>'],
  ['<mm:think>', '</mm:think>'],
  ['<seed:think>', '</seed:think>'],
  ['<reasoning>', '</reasoning>'],
  ['<reason>', '</reason>'],
  ['&lt;think&gt;', '&lt;/think&gt;'],
  ['<|begin_of_thought|>', '<|end_of_thought|>'],
  ['[THINK]', '[/THINK]'],
  ['◁think▷', '◁/think▷'],
  ['<|open|>think<|sep|>', '<|close|>think<|sep|>'],
  ['<|channel>thought\n', '<channel|>'],
  ['<|START_THINKING|>', '<|END_THINKING|>'],
  ['<private_note>', '</private_note>'],
  ['<private\\_note>', '</private\\_note>'],
  ['<nota_privada>', '</nota_privada>'],
  ['<note>', '</note>'],
  ['<unused94>thought', '<unused95>'],
];
const SECTIONS = [
  ['<|channel|>analysis<|message|>', '<|end|><|start|>assistant<|channel|>final<|message|>'],
  ['analysis', 'assistantfinal'],
  ['Here is my thought process:', 'Here is my response:'],
];
const NO_THINK = { think: false };
const THINK = { think: true };
const ASKED_AGAIN = { think: false, expects: 'message-alone' };

function released(output, request = NO_THINK) {
  const { reply } = splitOutput(output, request);
  return typeof reply === 'string' ? reply : null;
}

describe.each([...BLOCKS, ...SECTIONS])('reasoning in %j', (open, close) => {
  test('is kept apart from the reply', () => {
    const { reply, note, rest } = splitOutput(`${open}SECRET${close}\nHi`, NO_THINK);
    expect(reply).toBe('Hi');
    expect(note + rest).toContain('SECRET');
  });

  test('releases nothing when it is never closed', () => {
    expect(released(`${open}SECRET`)).toBeNull();
  });
});

describe.each(BLOCKS)('a block in %j', (open, close) => {
  test('may be opened by the template, nested, repeated or quoted', () => {
    expect(released(`SECRET${close}Hi`)).toBe('Hi');
    expect(released(`${open}S${open}S${close}SECRET${close}Hi`)).toBe('Hi');
    expect(released(`${open}S${close}SECRET${open}S${close}Hi`)).toBe('Hi');
    expect(released(`${open}they typed "${close}" SECRET${close}Hi`)).toBe('Hi');
  });

  test('releases nothing when it comes last, or when only its inner block closes', () => {
    expect(released(`Hi${open}SECRET${close}`)).toBe('');
    expect(released(`Hi${open}SECRET`)).toBeNull();
    expect(released(`${open}S${open}S${close}SECRET`)).toBeNull();
  });
});

test.each([
  'THOUGHT: SECRET\n\nHi',
  'Hi. THOUGHT: SECRET',
  '**Thinking Process:**\nSECRET',
  'Private note: SECRET\nReply: Hi',
  '<think SECRET',
  '<think>SECRET</thinking>Hi',
  '‹private_note›SECRET‹/private_note›Hi',
  '<|channel|>commentary<|message|>SECRET<|end|>',
  '<|channel|>final<|message|>Hi<|end|><|start|>assistant<|channel|>analysis<|message|>SECRET',
  'SECRET<|unknown_token|>Hi',
  '<private_note>SECRET<reply>Hi</reply>',
  '<private_note>S</private_note><reply>Hi',
  '<private_note>S</private_note><reply>THOUGHT: SECRET</reply>',
  '<reply>SECRET draft</reply><reply>Hi</reply>',
  'I must write between <reply> SECRET </reply> tags. Hi',
])('nothing is released from %j', (output) => {
  expect(released(output)).toBeNull();
});

test.each([
  '<|channel|>analysis<|message|>S<|end|><|start|>assistant<|channel|>final<|message|>Hi<|return|>',
  '<|START_THINKING|>S<|END_THINKING|><|START_RESPONSE|>Hi<|END_RESPONSE|>',
  '<|begin_of_thought|>S<|end_of_thought|><|begin_of_solution|>Hi<|end_of_solution|>',
  'S<|close|>think<|sep|><|open|>response<|sep|>Hi<|close|>response<|sep|>',
  '<think>S</think><answer><reply>Hi</reply></answer>',
  'Unmarked SECRET planning.\n<reply>Hi</reply>',
  '```xml\n<private_note>Thought: S</private_note> SECRET <reply>Hi</reply>\n```',
])('only the answer is released from %j', (output) => {
  expect(released(output)).toBe('Hi');
});

test.each([
  'Analysis shows that I think so. Food for thought: is 2 < 3?',
  'Sorry for the wait. Here is my response: yes.',
  'Reasoning: it is cheaper. [Think about it](https://example.test)',
  'Thinking about it, I agree <3',
])('prose is left alone: %j', (text) => {
  expect(released(text)).toBe(text);
});

test('the note, the reply and native reasoning each go to their own place', () => {
  expect(splitOutput(`<think>native</think>\n${inEnvelope('note', 'Hi')}`, THINK)).toEqual({
    reply: 'Hi',
    note: 'note',
    rest: '<think>native</think>',
  });
});

describe('with think on', () => {
  const NO_ENVELOPE = [
    '<private\\_note>SECRET</private\\_note>Hi',
    '{"private_note":"SECRET","reply":"Hi"}',
    '```json\n{"plan":"SECRET","text":"Hi"}\n```',
    '<nota_privada>SECRET</nota_privada><respuesta>Hola</respuesta>',
    '<gedanken>SECRET</gedanken>Hallo',
    '<note>SECRET</note>Hi',
    'Hello! (Private note: SECRET)',
    'SECRET\n[BEGIN FINAL RESPONSE]\nHi\n[END FINAL RESPONSE]',
    '<unused94>thought SECRET<unused95>Hi',
    'Thinking...\nSECRET\n...done thinking.\n\nHi',
    'Thinking... SECRET …done thinking. Hi',
    'SECRET\n\n**Response:** Hi',
    'The user seems unsure, so SECRET. Hi',
    '<think>SECRET <reply>SECRET draft</reply>',
    '<think>SECRET <private_note>a</private_note><reply>SECRET draft</reply>',
    '[THINK]SECRET <think>a</think><reply>SECRET draft</reply>',
    '<think>SECRET <think>a</think><reply>SECRET draft</reply>',
    '<think>I end with `</think>` once SECRET is settled',
    '<reply>SECRET draft</reply><reply>Hi</reply>',
    '<reply>Hi</reply> SECRET',
    ...[
      '[Private note: SECRET]',
      '(private note - SECRET)',
      '\n\n**Private note:** SECRET',
      '(Note to self: SECRET)',
      '[Nota privada: SECRET]',
      '*Internal thoughts: SECRET*',
      '<note>SECRET</note>',
      '<think>SECRET',
      '<private_note>SECRET</private_note>',
    ].map((note) => `<reply>Hello! ${note}</reply>`),
  ];

  test.each([...NO_ENVELOPE, 'SECRET in plain words.'])('%j is kept private, and not shown', (output) => {
    const { reply, note, rest } = splitOutput(output, THINK);
    expect(reply.cause).toBe('no-envelope');
    expect(note + rest).toContain('SECRET');
  });

  test.each(NO_ENVELOPE)('%j shows no reasoning when the further call gives it too', (output) => {
    expect(released(output, ASKED_AGAIN) ?? '').not.toContain('SECRET');
  });

  test.each([
    "Here's my thought process: a net costs £2. Here is my response: give.",
    'Well.\nThought: nets are cheap.\nTHOUGHT: very cheap.\n\n## Thinking',
    'analysis of the data is hard... done thinking.',
    'Leave her a private note: it works. Note: it is free.',
    'Some models write `<think>` first, and return a Promise<Response>.',
  ])('a good envelope shows %j', (reply) => {
    expect(released(inEnvelope('They typed <think> and <reply>.', reply), THINK)).toBe(reply);
  });

  test.each([...BLOCKS, ...SECTIONS])('reasoning in %j may come before the envelope', (open, close) => {
    expect(released(`${open}SECRET${close}<reply>Hi</reply><|im_end|>`, THINK)).toBe('Hi');
  });

  test.each([
    '<think>I need <private_note> and <reply>.</think>',
    'I need <private_note> and <reply>.</think>',
    '<think>a</thinking>',
    '<private_note>They asked about <private_note>.</private_note>',
  ])('the envelope may follow %j', (before) => {
    expect(released(`${before}<reply>Hi</reply>`, THINK)).toBe('Hi');
  });

  test('the further call may answer in plain Markdown', () => {
    const reply =
      '## Sources\n\n1. [NASA](https://nasa.gov) <https://a.test> [1]\n\nIs 2 < 3? Open [[TARGET]].';
    expect(released(reply, ASKED_AGAIN)).toBe(reply);
  });
});

test('a message to a participant has a limit on its length, and other answers have none', () => {
  const cause = (output, request) => splitOutput(output, request).reply.cause;
  expect(cause(inEnvelope('', 'a'.repeat(20_000)), THINK)).toBeUndefined();
  expect(cause(inEnvelope('', 'a'.repeat(20_001)), THINK)).toBe('too-long');
  expect(cause(inEnvelope('a'.repeat(20_001), 'Hi'), THINK)).toBe('too-long');
  expect(cause('a'.repeat(5e6), { think: false, expects: 'message' })).toBe('too-long');
  expect(cause('a'.repeat(30_000), NO_THINK)).toBeUndefined();
});

describe('properties', () => {
  const OPTIONS = { seed: 11, numRuns: 1500 };
  const { block } = fc.letrec((tie) => ({
    block: fc
      .tuple(fc.constantFrom(...BLOCKS), fc.array(tie('content'), { maxLength: 3 }), fc.boolean())
      .map(
        ([[open, close], inner, shout]) =>
          (shout ? open.toUpperCase() : open) + ['', ...inner, ''].join('§') + close,
      ),
    content: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(' ', '\n', '<reply>', '</reply>', 'THOUGHT:'),
      tie('block'),
    ),
  }));
  const blocks = fc.array(block, { minLength: 1, maxLength: 3 }).map((list) => list.join('\n'));
  const typed = fc
    .array(
      fc.constantFrom(
        ...BLOCKS.flat(),
        ...SECTIONS.flat(),
        '<reply>',
        '</reply>',
        '<',
        '>',
        '/',
        '|',
        'think',
        ' ',
        'hi',
      ),
    )
    .map((list) => list.join(''));

  test('any nesting of blocks leaves exactly the reply', () => {
    fc.assert(
      fc.property(blocks, fc.constantFrom('Hi', '<reply>Hi</reply>'), (reasoning, reply) => {
        expect(released(reasoning + reply)).toBe('Hi');
      }),
      OPTIONS,
    );
  });

  test('output that stops at any point shows no reasoning', () => {
    fc.assert(
      fc.property(blocks, fc.nat(), (reasoning, at) => {
        expect(released(reasoning.slice(0, at % reasoning.length)) ?? '').not.toContain('§');
      }),
      OPTIONS,
    );
  });

  test('an envelope that is drafted in an open block is never shown, whatever closed before it', () => {
    const openers = BLOCKS.map(([open]) => open).filter((open) => !/priva/.test(open));
    fc.assert(
      fc.property(fc.constantFrom(...openers), blocks, (open, closed) => {
        expect(released(`${open}§${closed}<reply>§</reply>`, THINK)).toBeNull();
      }),
      OPTIONS,
    );
  });

  test('whatever a participant typed, a note that quotes it exactly stays private', () => {
    fc.assert(
      fc.property(typed, (text) => {
        expect([null, 'Hi']).toContain(released(inEnvelope(`§ ${text} §`, 'Hi'), THINK));
      }),
      OPTIONS,
    );
  });

  test('the form that the model reads keeps every letter, and quoting it costs no reply', () => {
    const letters = (text) => text.replace(/&[lg]t;|[^a-z]/gi, '');
    fc.assert(
      fc.property(typed, (text) => {
        const read = defuseMarkers(text);
        expect(letters(read)).toBe(letters(text));
        expect(released(inEnvelope(`§ ${read} §`, 'Hi'), THINK)).toBe('Hi');
      }),
      OPTIONS,
    );
  });
});
