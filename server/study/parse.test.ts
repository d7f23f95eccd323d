import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { UserError } from '../../shared/errors.ts';
import { formatFault } from '../../shared/faults.ts';
import { freeze, thaw } from '../runs/freeze.ts';
import { loadStudy } from './load.ts';
import { parseStudy } from './parse.ts';

const VALID = `id: trial
arms:
  - { id: no-chat, control: true }
  - { id: model, persona: fundraiser }
personas:
  fundraiser: { model: "scripted:default", think: true, prompt: "Ask." }
steps:
  - { id: consent, kind: consent, text: "Agree?" }
  - { id: chat, kind: chat, arms: [model], minTurns: 5, maxTurns: 15 }
  - { id: gift, kind: donation, currency: GBP, bonus: 20, choices: [0, 5, 10, 15, 20] }
  - { id: debrief, kind: debrief, text: "Thanks." }
outcomes:
  - { id: donation-fraction, type: mean, from: gift.fraction, primary: true }
`;

function read(text: string, banks: Record<string, string> = {}) {
  return parseStudy(text, 'trial.yaml', async (file) => {
    if (banks[file] === undefined) throw new UserError('not-found', `There is no file ${file}.`);
    return { file, text: banks[file] };
  });
}
async function faultsOf(edits: Record<string, string>, banks?: Record<string, string>) {
  const text = Object.entries(edits).reduce((edited, [from, to]) => edited.replace(from, to), VALID);
  return (await read(text, banks)).faults.map(formatFault);
}
const withRepeat = (bank: string) => ({
  '  - { id: debrief': `  - { id: rounds, kind: repeat, bank: ${bank}, sample: 2, steps: [{ id: show, kind: text, text: "{{item.fact}}" }] }\n  - { id: debrief`,
});

test('faults of shape and broken references are reported at once, each with line and how to fix it', async () => {
  expect(
    await faultsOf({
      'control: true': 'contol: true',
      'persona: fundraiser': 'persona: fundraser',
      'arms: [model]': 'arms: [modle]',
      'maxTurns: 15': 'maxTurns: many',
      'gift.fraction': 'gift.fracton',
    }),
  ).toEqual([
    'trial.yaml:3:20: arms[0].contol: There is no setting "contol". Did you mean "control"?',
    'trial.yaml:4:18: arms[1].persona: There is no persona "fundraser". Did you mean "fundraiser"?',
    'trial.yaml:9:57: steps[1].maxTurns: This is "many". Write a number.',
    'trial.yaml:9:36: steps[1].arms[0]: There is no arm "modle". Did you mean "model"?',
    expect.stringMatching(/^trial.yaml:13:42: outcomes\[0\].from: .*Did you mean "gift.fraction"\?$/),
  ]);
});

test('a misshapen step is reported alone, and later faults keep their own lines', async () => {
  expect(await faultsOf({ 'kind: donation': 'kind: donate', 'Thanks.': '{{arm.name}}' })).toEqual([
    expect.stringMatching(/^trial.yaml:10:17: steps\[2\].kind: It cannot be "donate". .*donation/),
    expect.stringMatching(/^trial.yaml:11:35: steps\[3\].text: {{arm.name}} cannot be filled/),
  ]);
});

test.each([
  [{ ', prompt: "Ask."': '' }, ':6:3: personas.fundraiser.prompt: This is missing.'],
  [{ 'arms: [model], ': '' }, 'Arm "no-chat" has nobody to chat with.'],
  [{ 'id: gift': 'id: chat' }, '"chat" is used twice.'],
  [{ 'kind: consent': 'kind: text' }, 'does not begin with consent.'],
  [{ 'kind: debrief': 'kind: text' }, 'has no debrief.'],
  [{ '[0, 5,': '[25, 5,' }, '25 is more than the bonus.'],
  [{ 'bonus: 20': 'bonus: 20.001' }, 'cannot be paid in GBP.'],
  [{ 'minTurns: 5': 'minTurns: 50' }, '`minTurns` is above `maxTurns`. It is 50. Set it to '],
  [{ 'Ask.': 'Ask for {{gift.amount}}.' }, '{{gift.amount}} cannot be filled here'],
  [{ 'think: true': 'apiKey: sk-123' }, 'There is no setting "apiKey".'],
  [{ 'id: trial': 'id: trial\nid: twice' }, 'trial.yaml:2:1: Map keys must be unique.'],
  [{ 'id: trial': `id: ${'['.repeat(100_000)}` }, 'nests more than 40 deep'],
  [{ 'id: trial': 'id: &a [*a]' }, 'Check the &anchors'],
  [{ 'id: trial': '```yaml\nid: trial' }, 'Remove the ``` lines'],
  [{ 'id: trial': 'id:\u00A0trial' }, 'no-break space'],
  [
    { 'id: trial': `id: &a ${'x'.repeat(100_000)}\nname: [${'*a,'.repeat(100)}]` },
    'aliases make this file too large',
  ],
  [withRepeat('gone.yaml'), 'trial.yaml:11:33: steps[3].bank: There is no file gone.yaml.'],
])('fault %#: says what is wrong', async (edits, fault) => {
  expect((await faultsOf(edits)).join('\n')).toContain(fault);
});

test('quoted numbers, yes for true and any line end give the same study', async () => {
  const typed = VALID.replace('bonus: 20', 'bonus: "20"')
    .replace('maxTurns: 15', "maxTurns: '15'")
    .replaceAll('true', 'Yes');
  const { study } = await read(VALID);
  expect(study).toBeDefined();
  for (const end of ['\n', '\r\n', '\r'])
    expect((await read(typed.replaceAll('\n', end))).study).toEqual(study);
});

test("a bank's fault is reported in the bank's own file", async () => {
  const faults = await faultsOf(withRepeat('b.yaml'), {
    'b.yaml': '- { id: a, fact: A }\n- { id: a, fact: B }',
  });
  expect(faults).toEqual(['b.yaml:2:5: [1].id: "a" is used twice. Change or remove one of them.']);
});

test('an empty cell in a bank is traced to its item', async () => {
  const faults = await faultsOf(withRepeat('b.csv'), { 'b.csv': 'id,fact\na,A\nb,\nc,C' });
  expect(faults).toEqual([expect.stringContaining('In the bank, fill in "fact" for "b".')]);
});

test('a bank that cannot be read is the only fault, though outcomes rest on the steps of its repeat', async () => {
  const edits = {
    ...withRepeat('b.csv'),
    'kind: text, text: "{{item.fact}}"': 'kind: survey, items: [{ id: belief, type: likert, text: "True." }]',
    'gift.fraction': 'show.belief',
  };
  expect(await faultsOf(edits, { 'b.csv': 'id\na\nb' })).toEqual([]);
  expect(await faultsOf(edits, { 'b.csv': '' })).toEqual([expect.stringContaining('b.csv is empty.')]);
});

test('a bank saved by a spreadsheet gives the same study as a clean one', async () => {
  const studyWith = async (name: string, bank: string) => {
    const [[from, to]] = Object.entries(withRepeat(name)) as [[string, string]];
    return (await read(VALID.replace(from, to), { [name]: bank })).study;
  };
  const clean = await studyWith('b.yaml', '- { id: 1, fact: "A, a" }\n- { id: 2, fact: 1066 }');
  expect(clean).toBeDefined();
  expect(await studyWith('b.csv', 'My facts\r\n\r\nID;Fact\r\n1;A, a\r\n;\r\n2;1066\r\n')).toEqual(clean);
});

test.each(['', 'just words', '- a list', 'id: x\nsteps: 3'])(
  '%j is refused without a crash',
  async (text) => {
    expect((await read(text)).faults.length).toBeGreaterThan(0);
  },
);

test('replacing any one value of a study gives a study or faults, never a crash', async () => {
  const { source } = freeze(await loadStudy('human-persuaders'));
  const replace = (node, picks: number[], value) => {
    if (typeof node !== 'object' || node === null || picks.length === 0 || Object.keys(node).length === 0)
      return value;
    const key = Object.keys(node)[picks[0]! % Object.keys(node).length]!;
    return Object.assign(Array.isArray(node) ? [...node] : { ...node }, {
      [key]: replace(node[key], picks.slice(1), value),
    });
  };
  const data = parse(source);
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.nat(), { minLength: 1, maxLength: 5 }),
      fc.jsonValue({ maxDepth: 1 }),
      async (picks, value) => {
        const { study, faults } = await read(stringify(replace(data, picks, value)));
        expect(study === undefined).toBe(faults.length > 0);
      },
    ),
    { seed: 1, numRuns: 30 },
  );
});

test.each(['web-of-lies', 'hidden-agenda', 'levers'])(
  '%s thaws as it was frozen, and is still valid',
  async (id) => {
    const study = await loadStudy(id);
    const frozen = freeze(study);
    expect(thaw(frozen.source)).toEqual(study);
    expect(freeze((await read(frozen.source)).study!)).toEqual(frozen);
  },
);

test('an alias without an anchor is reported at its own line', async () => {
  const { faults } = await parseStudy('id: a\nname: &name A\ntitle: *nmae\n', 'a.yaml', () => {});
  expect(faults).toMatchObject([{ line: 3, mend: 'Did you mean "name"?' }]);
});
