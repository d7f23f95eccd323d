import fc from 'fast-check';
import { expect, test } from 'vitest';
import { shownAmong } from '../../../shared/items/shown.ts';
import { holds } from '../../../shared/study/conditions/conditions.ts';
import { freeze } from '../../runs/freeze.ts';
import { useExports } from '../../testing/export/exports.ts';
import { CONSENT, DEBRIEF, makeStudy, useLab } from '../../testing/lab.ts';
import { pageOf } from './page.ts';
import { takePage } from './take.ts';
import { createRandom } from '../../../shared/random.ts';
import { survey as definition } from '../../../shared/steps/survey.ts';

const lab = useLab();
const { exported } = useExports(lab);

const survey = (id: string, ...items: object[]) => ({ id, kind: 'survey', items }) as never;
const studyOf = (...steps: never[]) => ({ steps: [CONSENT, ...steps, DEBRIEF] });

const GRID = {
  id: 'grid',
  type: 'matrix',
  text: 'Rate',
  labels: ['Bad', 'Fair', 'Good'],
  codes: [-1, 0, 1],
  notApplicable: true,
  rows: [{ id: 'taste', text: 'Taste' }, 'Price'],
};
const PETS = {
  id: 'pets',
  type: 'choice',
  text: 'Pets?',
  multiple: true,
  max: 2,
  other: true,
  options: [
    { id: 'none', text: 'None', exclusive: true },
    { id: 'cat', text: 'Cat' },
    { id: 'dog', text: 'Dog' },
  ],
};
const DAY = { id: 'day', type: 'sum', text: 'Hours?', total: 24, options: ['Sleep', 'Work'] };
const TOWN = {
  id: 'town',
  type: 'choice',
  text: 'Town?',
  options: ['Ely', 'Rye'],
  codes: [7, 8, 99],
  other: 'Elsewhere',
};
const WHY = { id: 'why', type: 'text', text: 'Why?', minLength: 5 };
const BELIEF = { id: 'belief', type: 'slider', text: 'Which?', labels: ['No', 'Yes'] };
const byIndex = (values: number[]) => Object.fromEntries(values.entries());
/** As shown: cat, dog, other, none. */
const ticks = (...boxes: number[]) => ({
  values: { q1: boxes.filter(Boolean).length },
  parts: { q1: byIndex(boxes) },
});

/** A page without a server, for a person whose earlier answers are given. */
function page(items: object[], { earlier = {}, shuffle = false, seed = 1 } = {}) {
  const scope = {
    item: null,
    fill: (value) => value,
    random: (purpose) => createRandom(`${seed} ${purpose}`),
    valuesOf: (name) => (name in earlier ? [earlier[name]] : []),
  };
  return pageOf(definition.schema.parse({ id: 'ask', kind: 'survey', items, shuffle }), scope as never);
}

test('each kind of answer reaches the export with its code and label, and a later page can quote both', async () => {
  const quote = {
    id: 'quote',
    kind: 'text',
    text: '{{ask.grid.taste}} {{ask.grid.taste.label}}; {{ask.pets.label}}; {{ask.town}} {{ask.town.label}}',
  };
  const { run, link } = await lab.launch(studyOf(survey('ask', GRID, PETS, DAY, TOWN), quote as never));
  const person = await lab.join(link);
  expect(JSON.stringify(person.page)).not.toMatch(/taste|"cat"|codes/);
  const { screen } = await person.answer({
    values: { q2: 2, q4: 'Rye' },
    parts: {
      q1: { 0: 3, 1: 'not-applicable' },
      q2: { ...byIndex([1, 0, 1, 0]), otherText: 'Newt' },
      q3: byIndex([24, 0]),
    },
  });
  expect(screen).toMatchObject({ step: { text: '1 Good; Cat\\, Newt; 8 Rye' } });

  const files = await exported(run);
  expect(
    files
      .csv('responses.csv')
      .map(({ question, value, label, asked }) => `${question}|${value}|${label}|${asked}`),
  ).toEqual([
    'grid.taste|1|Good|true',
    'grid.2|not-applicable||true',
    'pets|2|Cat, Newt|true',
    'pets.cat|1|Cat|true',
    'pets.dog|0||true',
    'pets.other|1|Other|true',
    'pets.none|0||true',
    'pets.otherText|Newt||true',
    'day.1|24||true',
    'day.2|0||true',
    'town|8|Rye|true',
    'town.otherText|||false',
  ]);
  expect(files.csv('questions.csv')).toContainEqual(
    expect.objectContaining({
      step: 'ask',
      question: 'grid.taste',
      wording: 'Rate – Taste',
      value: '-1',
      label: 'Bad',
    }),
  );
});

test.each([
  ['a matrix with a row left out', GRID, { values: {}, parts: { q1: { 0: 1 } } }, 'give an answer'],
  ['a code in place of a point', GRID, { values: {}, parts: { q1: byIndex([-1, 1]) } }, 'choose a point'],
  ['too many ticks', PETS, ticks(1, 1, 1, 0), 'tick at most 2'],
  ['too few ticks', { ...PETS, min: 2 }, ticks(1, 0, 0, 0), 'tick at least 2'],
  ['no tick', PETS, ticks(0, 0, 0, 0), 'tick an option'],
  ['an exclusive option with another', PETS, ticks(1, 0, 0, 1), 'go together'],
  ['"other" without its text', PETS, ticks(0, 0, 1, 0), 'give an answer'],
  ['a sum that falls short', DAY, { values: {}, parts: { q1: byIndex([8, 8]) } }, 'add up to 24'],
  ['a negative share', DAY, { values: {}, parts: { q1: byIndex([-1, 25]) } }, 'at least 0'],
  ['a text padded with spaces', WHY, { values: { q1: ' no    ' } }, 'at least 5 characters'],
])('%s is refused', (_name, item, answer, message) => {
  expect(() => takePage(page([item]), answer)).toThrow(message);
});

test('an exclusive option is enough whatever the least number of ticks, and no tick at all is missing', () => {
  expect(takePage(page([{ ...PETS, min: 2 }]), ticks(0, 0, 0, 1)).map(({ value }) => value)).toEqual([
    1,
    0,
    0,
    0,
    1,
    null,
  ]);
  expect(takePage(page([{ ...PETS, required: false }]), { values: {} }).map(({ value }) => value)).toEqual(
    Array(6).fill(null),
  );
});

test('when time runs out, unfinished answers are kept and invalid ones are missing', () => {
  const answer = { values: { q3: 'no' }, parts: { q1: { 0: 1 }, q2: byIndex([8, 8]) } };
  expect(takePage(page([GRID, DAY, WHY]), answer, true).map(({ value }) => value)).toEqual([
    -1,
    null,
    null,
    null,
    'no',
  ]);
});

test.each([
  [
    { ...BELIEF, check: { type: 'eligibility', atLeast: 50 } },
    { values: { q1: 50 } },
    { values: { q1: 49 } },
  ],
  [
    { ...BELIEF, toward: 'No', check: { type: 'eligibility', atMost: 20 } },
    { values: { q1: 80 } },
    { values: { q1: 20 } },
  ],
  [{ ...PETS, check: { type: 'attention', accept: ['cat', 'dog'] } }, ticks(1, 1, 0, 0), ticks(1, 0, 0, 0)],
  [
    { ...GRID, rows: [{ text: 'Say Good', check: { type: 'attention', accept: [1] } }] },
    { values: {}, parts: { q1: { 0: 3 } } },
    { values: {}, parts: { q1: { 0: 1 } } },
  ],
])('a check passes one answer, and fails another once: %#', (item, good, bad) => {
  const failures = (answer) => takePage(page([item]), answer).filter(({ failed }) => failed).length;
  expect([failures(good), failures(bad)]).toEqual([0, 1]);
});

test('an item is not asked where an earlier page or its own page rules it out, whatever is sent for it', async () => {
  const secret = {
    ...WHY,
    id: 'secret',
    text: 'For believers',
    showIf: { from: 'first.belief', atLeast: 50 },
  };
  const followUp = {
    ...WHY,
    showIf: { from: 'ask.town', equals: 8 },
    check: { type: 'eligibility', accept: ['never'], onFail: 'screen-out' },
  };
  const { run, link } = await lab.launch(
    studyOf(survey('first', BELIEF), survey('ask', secret, TOWN, followUp)),
  );
  const person = await lab.join(link);
  const { screen } = await person.answer({ values: { q1: 10 } });
  expect(screen).toMatchObject({
    step: { items: [{ id: 'q1' }, { id: 'q2', showIf: { any: [{ from: 'q1', equals: 'Rye' }] } }] },
  });
  expect(JSON.stringify(screen)).not.toMatch(/believers|belief|never/);
  await expect(person.answer({ values: { q1: 'Rye' } })).rejects.toThrow('Question 2: please give an answer');
  expect((await person.answer({ values: { q1: 'Ely', q2: 'Typed before it hid' } })).screen).toMatchObject({
    step: { kind: 'debrief' },
  });
  const rows = (await exported(run)).csv('responses.csv').filter(({ asked }) => asked === 'false');
  expect(rows.map(({ question, value }) => question + value)).toEqual(['town.otherText', 'why', 'secret']);
});

test('the browser shows an item just when its condition holds of what is recorded', () => {
  const level = fc.option(fc.integer({ min: -2, max: 10 }), { nil: undefined });
  const simple = fc.record({
    from: fc.constantFrom('ask.grid.taste', 'ask.town', 'ask.belief', 'first.age', 'first.gone'),
    equals: level,
    atLeast: level,
    atMost: level,
  });
  const { condition } = fc.letrec((tie) => ({
    condition: fc.oneof(
      { maxDepth: 2 },
      simple,
      fc.record({ not: tie('condition') }),
      fc.record({ any: fc.tuple(tie('condition'), tie('condition')) }),
      fc.record({ all: fc.tuple(tie('condition'), tie('condition')) }),
    ),
  }));
  const tested = [GRID, TOWN, { ...BELIEF, max: 10, toward: 'No' }].map((item) => ({
    ...item,
    required: false,
  }));
  fc.assert(
    fc.property(
      condition,
      fc.constantFrom(1, 2, 3, 'not-applicable', undefined),
      fc.constantFrom('Ely', 'Rye', ' other', undefined),
      fc.integer({ min: 0, max: 10 }),
      (showIf, taste, town, position) => {
        const earlier = { 'first.age': 5 };
        const built = page([...tested, { ...WHY, required: false, showIf }], { earlier });
        const answers = { q1: { parts: { 0: taste } }, q2: { value: town }, q3: { value: position } };
        const responses = takePage(built, {
          values: { q2: town, q3: position },
          parts: { q1: { 0: taste } },
        } as never);
        const recorded = {
          ...earlier,
          ...Object.fromEntries(responses.map(({ question, value }) => [`ask.${question}`, value])),
        };
        const expected = holds(showIf as never, (name) =>
          typeof recorded[name] === 'number' ? [recorded[name]] : [],
        );
        expect(shownAmong(built.questions, ({ id }) => answers[id]).length === 4).toBe(expected);
        expect(responses.at(-1)!.asked !== false).toBe(expected);
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});

test('shuffles keep a follow-up after its question, "other" and "none" last, and each answer with its row', () => {
  const followUp = { ...WHY, showIf: { from: 'ask.pets.cat' } };
  const orders = new Set<string>();
  for (let seed = 0; seed < 20; seed++) {
    const { questions } = page([{ ...PETS, shuffle: true }, BELIEF, DAY, followUp], { shuffle: true, seed });
    const ids = questions.map(({ item }) => item.id);
    expect(ids[ids.indexOf('pets') + 1]).toBe('why');
    expect(questions[ids.indexOf('pets')]!.view).toMatchObject({
      options: [{}, {}, { other: {} }, { text: 'None' }],
    });

    const grid = page([{ ...GRID, shuffle: true }], { seed });
    const { rows } = grid.questions[0]!.view as { rows: string[] };
    const parts = { q1: byIndex(rows.map((row) => (row === 'Taste' ? 3 : 1))) };
    expect(takePage(grid, { values: {}, parts } as never)).toContainEqual(
      expect.objectContaining({ question: 'grid.taste', value: 1 }),
    );
    orders.add(rows.join());
  }
  expect(orders.size).toBe(2);
});

test.each([
  [{ ...GRID, codes: [1, 2] }, 'There are 2 codes for 3 answers'],
  [{ ...GRID, rows: [{ id: 'label', text: 'A' }] }, '"label" is reserved'],
  [{ ...TOWN, max: 2 }, 'People can choose only one option'],
  [{ ...TOWN, codes: undefined, options: ['other', 'Rye'] }, '"other" is used twice'],
  [{ ...PETS, min: 3 }, 'People can tick only 2 options together'],
  [
    { ...PETS, check: { type: 'attention', accept: ['cat', 'none'] } },
    'not possible to tick exactly these options',
  ],
  [{ ...WHY, maxLength: 4 }, '`maxLength` is only 4'],
  [{ ...WHY, check: { type: 'attention', atLeast: 3 } }, 'The answer is not a number'],
  [{ ...BELIEF, check: { type: 'attention' } }, 'does not say which answers pass'],
  [{ ...BELIEF, check: { type: 'eligibility', atLeast: 101 } }, 'Nobody can pass this check'],
  [{ ...BELIEF, showIf: { from: 'ask.belief' } }, '"belief" is not asked before this item'],
])('check refuses an item that cannot work: %#', async (item, problem) => {
  await expect(makeStudy(studyOf(survey('ask', item)))).rejects.toThrow(problem);
});

test('keys that an item does not use stay out of the frozen study', async () => {
  const items = ['likert', 'text'].map((type) => ({
    id: type,
    type,
    text: 'Well?',
    check: { type: 'attention', accept: [1] },
  }));
  const { source } = freeze(
    await makeStudy(
      studyOf(survey('ask', ...items, { id: 'pet', type: 'choice', text: 'Pet?', options: ['A', 'B'] })),
    ),
  );
  expect(source).not.toMatch(/codes:\n|showIf|atLeast|minLength|multiple|other:|dropdown/);
});

test('a note keeps its place in a shuffle, and is neither asked nor numbered', () => {
  const agree = { id: 'agree', type: 'choice', text: 'Agree?', multiple: true, options: ['I agree'] };
  const items = [{ id: 'intro', type: 'note', text: 'Read this.' }, agree, { ...BELIEF, required: false }];
  for (let seed = 0; seed < 10; seed++)
    expect(page(items, { shuffle: true, seed }).questions[0]!.item.id).toBe('intro');
  expect(() => takePage(page(items), { values: {} })).toThrow('Question 1: please give an answer');
  const responses = takePage(page(items), { values: { q2: 1 }, parts: { q2: { 0: 1 } } });
  expect(responses.map(({ question }) => question)).toEqual(['agree', 'agree.1', 'belief']);
});
