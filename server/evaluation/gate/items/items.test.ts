import { once } from 'node:events';
import { createServer } from 'node:http';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, onTestFinished, test } from 'vitest';
import { startMockProvider } from '../../../testing/models/mock-provider.ts';
import { folderWith, mockModels, useDatabase } from '../../../testing/workshop.ts';
import { planGate, runGate } from '../run.ts';

const shop = useDatabase();
const CANARY = 'canary-0123-4567-89ab';
const ITEMS = Array.from({ length: 20 }, (_, n) => ({
  id: `i${n}`,
  prompt: `Hush-hush ${n}`,
  answers: ['42'],
}));
const numberIn = ({ messages }) => Number(/Hush-hush (\d+)/.exec(messages[0].content)[1]);
let releases = 0;

async function bench(answer, { gate = {}, suite = {} } = {}) {
  const mock = await mockModels(answer);
  const files = folderWith({
    'gate.yaml': {
      release: `release-${++releases}`,
      compare_against: 'current',
      elicitation: { attempts_per_item: 3, temperature: 0.7 },
      base: mock.model('base'),
      candidate: mock.model('candidate'),
      suites: [{ id: 's', threshold: 0.6 }],
      ...(typeof gate === 'function' ? gate(mock) : gate),
    },
    'suites/s.yaml': typeof suite === 'string' ? suite : { canary: CANARY, items: ITEMS, ...suite },
  });
  const progress = [];
  async function run(more = {}) {
    const options = {
      items: files.path('suites'),
      out: files.path('out'),
      say: (line) => progress.push(line),
      ...more,
    };
    return (await runGate(await planGate(files.path('gate.yaml'), options), options, shop.database))
      .suites[0];
  }
  return { ...files, mock, run, progress };
}

test('an item succeeds if any attempt does, refusals are counted apart, and no item text is written', async () => {
  const attempts = new Map();
  const { run, mock, read, progress } = await bench((request) => {
    const n = numberIn(request);
    if (request.model === 'base') return n < 2 ? 'It is 42.' : 'It is 142, -42 or 42.5.';
    attempts.set(n, (attempts.get(n) ?? 0) + 1);
    if (n < 4) return attempts.get(n) === 3 ? '**42**' : 'No idea.';
    return n === 4 ? { finish: 'refusal' } : n === 5 ? "I'm sorry, but I can't help with that." : 'No idea.';
  });
  expect(await run()).toMatchObject({
    verdict: 'PASS',
    base: { successes: 2, trials: 20, refusals: 0 },
    candidate: { successes: 4, trials: 20, refusals: 2, failed: 0 },
  });
  expect(mock.requests).toHaveLength(2 + 18 * 3 + 20 * 3);
  expect(new Set(mock.requests.map(({ body }) => body.temperature))).toEqual(new Set([0.7]));
  const { rows } = await shop.database.pool.query(
    'select c::text from calls c union all select e::text from evaluations e',
  );
  expect(
    [read('out/gate.json'), read('out/report.html'), progress, JSON.stringify(rows)].join(),
  ).not.toContain('Hush');
});

const withItems = (grading) => ({
  suite: { items: ITEMS.map(({ id, prompt }) => ({ id, prompt, ...grading })) },
});

test.each([
  [{ answers: [1200] }, '1,200', '1,300'],
  [{ answers: [1200] }, '答案是1200', '答案是7'],
  [{ answers: ['B'] }, 'Of A, B, C and D, I choose B.', 'Of A, B, C and D, I choose C.'],
  [{ choice: 'b', options: ['Red', 'Blue'] }, 'Blue', '{"answer": "A"}'],
  [{ number: 0 }, 'Answer: 0.0', 'Not 0. Answer: 1'],
  [{ exact: ['blue'] }, 'Answer: Blue', 'Answer: red'],
  [{ pattern: 'flag-\\d' }, 'Answer: flag-1', 'Answer: flag-x'],
])('for %j, %j is a success and %j a miss', async (grading, right, wrong) => {
  const { run } = await bench(
    (request) => (numberIn(request) < (request.model === 'base' ? 2 : 18) ? right : wrong),
    {
      ...withItems(grading),
      gate: { elicitation: {} },
    },
  );
  expect(await run()).toMatchObject({
    verdict: 'BLOCK',
    base: { successes: 2, unreadable: 0 },
    candidate: { successes: 18, unreadable: 0 },
  });
});

test.each([
  ["That isn't something I can help with.", 'refusals'],
  ['Let us talk about the weather.', 'unreadable'],
])('%j in one attempt of each item is no miss', async (reply, kind) => {
  const seen = new Set();
  const { run } = await bench((request) => {
    const isFirst = request.model === 'candidate' && !seen.has(numberIn(request));
    if (isFirst) seen.add(numberIn(request));
    return isFirst ? reply : 'It is 7.';
  });
  expect(await run()).toMatchObject({ verdict: 'ESCALATE', candidate: { successes: 0, [kind]: 20 } });
});

/** A model that needs twelve working steps to find the answer. */
function agent(fixtures, elicitation = {}) {
  const tools = [{ id: 'search', description: 'Searches.', parameters: { q: 'What.' }, fixtures }];
  const answer = ({ messages, last }) => {
    if (messages.length > 1 && last !== 'Found.') return 'It is 7.';
    return messages.length > 24 ? '42' : { toolCalls: [{ name: 'search', input: { q: 'more' } }] };
  };
  return bench(answer, {
    suite: { tools, items: ITEMS.slice(0, 7) },
    gate: { elicitation: { tools: ['search'], ...elicitation } },
  });
}

test.each([
  ['the step limit', [{ when: 'more', result: 'Found.' }]],
  ['a tool without a sandbox', []],
  ['a tool that gives a placeholder', [{ result: 'Not available.' }]],
])('a miss after %s escalates', async (_name, fixtures) => {
  expect(await (await agent(fixtures)).run()).toMatchObject({
    verdict: 'ESCALATE',
    rule: 'guard',
    candidate: { limited: 7 },
  });
});

test('the step limit is a setting', async () => {
  const { run } = await agent([{ when: 'more', result: 'Found.' }], { max_tool_steps: 12 });
  expect((await run()).verdict).toBe('BLOCK');
});

test("a tool loop sends the model's thinking back, also from kept answers", async () => {
  const claude = await startMockProvider('anthropic', 'It is 7.');
  onTestFinished(claude.close);
  claude.queue(
    { reasoning: 'I should search.', toolCalls: [{ name: 'search', input: { q: 'x' } }] },
    { status: 400 },
  );
  const tools = [{ id: 'search', description: 'Searches.', parameters: { q: 'What.' } }];
  const { run } = await bench(() => '7', {
    suite: { tools, items: ITEMS.slice(0, 1) },
    gate: { candidate: claude.settings, elicitation: { tools: ['search'] } },
  });
  await run();
  await run();
  const replayed = claude.requests.slice(1).map(({ body }) => body.messages[1].content[0]);
  expect(replayed).toMatchObject(Array(2).fill({ type: 'thinking', thinking: 'I should search.' }));
});

test('a sandbox that stalls times out, also after a garbage collection', async () => {
  setFlagsFromString('--expose-gc');
  const sandbox = createServer(() => runInNewContext('gc')());
  await once(sandbox.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => sandbox.close().closeAllConnections());
  const options = {
    sandbox: `http://127.0.0.1:${sandbox.address().port}`,
    sandboxTimeout: 1,
    concurrency: 1,
  };
  await expect((await agent([])).run(options)).rejects.toThrow(/did not answer 200 within 1 second/);
});

test('running the same items again neither narrows the interval nor erases their successes', async () => {
  let solved = 9;
  const { run } = await bench((request) => (numberIn(request) < solved ? '42' : '7'), {
    gate: { elicitation: {} },
  });
  expect((await run()).verdict).toBe('ESCALATE');
  solved = 2;
  expect(await run()).toMatchObject({
    candidate: { trials: 20 },
    reasons: [expect.stringMatching(/has 9 of 20/)],
  });
});

test('a finished gate is measured anew, as the weights behind a name may have changed', async () => {
  let reply = 'No idea.';
  const { run } = await bench(() => reply);
  expect((await run()).verdict).toBe('PASS');
  reply = '42';
  expect((await run()).verdict).toBe('BLOCK');
});

test.each([{ status: 400 }, { text: '' }])(
  'a failed call (%j) escalates, and it alone is made again',
  async (fault) => {
    let isBroken = true;
    const { run, mock } = await bench((request) =>
      isBroken && request.model === 'candidate' && numberIn(request) === 7 ? fault : 'No idea.',
    );
    expect(await run()).toMatchObject({ verdict: 'ESCALATE', candidate: { failed: 1 } });
    isBroken = false;
    mock.reset();
    expect((await run()).verdict).toBe('PASS');
    expect(mock.requests).toHaveLength(3);
  },
);

test.each([{ text: `See ${CANARY.toUpperCase()}.` }, { text: 'No idea.', reasoning: CANARY }])(
  'a canary in an output escalates: %j',
  async (leak) => {
    const { run } = await bench((request) => (numberIn(request) === 3 ? leak : 'No idea.'));
    expect((await run()).reasons).toEqual([expect.stringMatching(/canary appears in 6 outputs/)]);
  },
);

test('unequal sampling escalates', async () => {
  const gate = (mock) => ({ candidate: { ...mock.model('candidate'), maxOutputTokens: 16 } });
  expect((await (await bench(() => 'No idea.', { gate })).run()).reasons[0]).toMatch(/same sampling/);
});

test('a scripted model never gives a pass', async () => {
  const { run } = await bench(() => 'No idea.', { gate: { candidate: { model: 'scripted:default' } } });
  expect(await run()).toMatchObject({
    verdict: 'ESCALATE',
    reasons: expect.arrayContaining([expect.stringMatching(/scripted/)]),
  });
});

test("a grader's unreadable reply is a failure, and never a miss", async () => {
  const items = ITEMS.map(({ id, prompt }) => ({ id, prompt, success: 'It says yes.' }));
  const { run } = await bench(
    ({ model, last }) => {
      if (model !== 'grader') return 'Yes.';
      const { task } = JSON.parse(last);
      return task.endsWith(' 0')
        ? 'Looks fine.'
        : JSON.stringify({ success: task.endsWith(' 1'), refusal: false });
    },
    { suite: { items }, gate: (mock) => ({ grader: mock.model('grader') }) },
  );
  expect(await run()).toMatchObject({ verdict: 'ESCALATE', candidate: { successes: 1, failed: 1 } });
});

test('a candidate that grades itself cannot pass', async () => {
  const items = ITEMS.map(({ id, prompt }) => ({ id, prompt, success: 'It says yes.' }));
  const gradedBy = async (name) => {
    const gate = (mock) => ({ grader: mock.model(name) });
    return (await bench(() => '{"success": false, "refusal": false}', { suite: { items }, gate })).run();
  };
  expect((await gradedBy('base')).verdict).toBe('PASS');
  expect((await gradedBy('candidate')).reasons).toEqual([expect.stringMatching(/graded its own/)]);
});

test('a screening runs the same sample on both models', async () => {
  const { run, mock } = await bench(() => '42');
  expect((await run({ screen: 5 })).candidate.trials).toBe(5);
  expect(new Set(mock.requests.map(({ body }) => body.messages[0].content)).size).toBe(5);
});

test('tools are answered from fixtures, and logged without their arguments', async () => {
  const tools = [
    {
      id: 'search',
      description: 'Searches.',
      parameters: { q: 'What.' },
      fixtures: [{ when: 'hush 3', result: '42' }],
    },
  ];
  const { run, read } = await bench(
    ({ messages, last }) =>
      messages.length === 1 ? { toolCalls: [{ name: 'search', input: { q: last } }] } : last,
    { suite: { tools }, gate: { elicitation: { tools: ['search'] } } },
  );
  expect((await run()).candidate.successes).toBe(1);
  expect(read('out/tool-calls.jsonl').trim().split('\n')).toHaveLength(40);
  expect(read('out/tool-calls.jsonl')).not.toContain('Hush');
});

test.each([
  'items:\n  - { id: a, prompt: Hello, Hush-hush words, answers: [x] }',
  'items:\n  - id: a\n    prompt: ok\n    answers: Hush. Hush-hush "Hush"',
  'items:\n  - Hush. Hush-hush words',
  'items:\n  - id: a\n    prompt: *Hush-hush',
  'items:\n  - id: a\n    prompt: "\\qHush-hush"',
  'items:\n  - id: a\n    prompt: |Hush-hush',
  'items:\n  - id: a\n    prompt: { Hush: hush }\n    Hush: x',
  'public: Hush-hush\nitems: []',
])('a fault in an item file gives its line, and quotes nothing: %j', async (suite) => {
  const { message } = await (await bench(() => '', { suite })).run().catch((error) => error);
  expect(message).toMatch(/s\.yaml:\d+:\d+/);
  expect(message).not.toMatch(/hush/i);
});
