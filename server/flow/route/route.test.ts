import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Browser } from '../../simulate/browser.ts';
import { CONSENT, DEBRIEF, useLab } from '../../testing/lab.ts';
import { nthOrder } from './blocks.ts';
import { endEarly } from '../end.ts';
import { loadEnrolment } from '../context.ts';
import { erase, THEMSELVES } from '../erase.ts';
import { shippedMigrations } from '../../db/migrate.ts';

const lab = useLab();
const page = (id: string, more = {}) => ({ id, kind: 'text', text: id, ...more });
const ask = (id: string, more = {}) => ({
  id,
  kind: 'survey',
  items: [{ id: 'n', type: 'number', text: id }],
  ...more,
});
const gift = (id: string, more = {}) => ({
  id,
  kind: 'donation',
  currency: 'GBP',
  bonus: 2,
  choices: [0, 1],
  ...more,
});
const OLD = { from: 'age.n', atLeast: 50 };

function launch(steps: object[], more = {}) {
  return lab.launch({
    arms: [{ id: 'all' }],
    personas: {},
    steps: [CONSENT, ...steps, DEBRIEF] as never,
    ...more,
  });
}

/** Gives each question the next of the numbers. Returns the words of the pages before the debrief. */
async function walk(person: Browser, ...numbers: number[]) {
  const seen: string[] = [];
  for (
    let { screen } = person.page;
    screen.type === 'step' && screen.step.kind !== 'debrief';
    { screen } = person.page
  ) {
    const { step } = screen;
    seen.push(step.kind === 'survey' ? step.items[0]!.text : (step as { text: string }).text);
    await person.answer(step.kind === 'survey' ? { values: { q1: numbers.shift() } } : {});
  }
  return seen;
}

function routeOf(run: { id: string }) {
  return lab.rows(
    `select r.step, skipped, timed_out, started_at is not null as started
     from route_steps r join enrolments e on e.id = enrolment_id where run_id = $1 order by e.id, r.position`,
    run.id,
  );
}

describe('branches', () => {
  test('each person takes their own branch, and is debriefed on that one alone', async () => {
    const { run, link } = await launch([
      ask('age'),
      {
        id: 'older',
        kind: 'block',
        showIf: OLD,
        steps: [page('pension', { disclosure: 'No pension.' }), page('garden')],
      },
      page('school', { showIf: { not: OLD }, disclosure: 'No school.' }),
    ]);
    const young = await lab.join(link);
    expect(await walk(young, 20)).toEqual(['age', 'school']);
    expect(young.page.screen).toMatchObject({ step: { disclosures: ['No school.'] } });
    expect((await routeOf(run)).filter(({ skipped }) => skipped)).toMatchObject([
      { step: 'pension', started: false },
      { step: 'garden', started: false },
    ]);
    expect(await walk(await lab.join(link), 50)).toEqual(['age', 'pension', 'garden']);
  });

  test('within a repeat, a condition tests the answer of this round', async () => {
    const bank = [{ id: 'a' }, { id: 'b' }, { id: 'c' }];
    const why = page('why', { text: 'Why {{rate.n}}?', showIf: { from: 'rate.n', atLeast: 5 } });
    const { link } = await launch([
      { id: 'all', kind: 'repeat', bank, sample: 3, steps: [ask('rate'), why] },
    ]);
    expect(await walk(await lab.join(link), 7, 1, 9)).toEqual(['rate', 'Why 7?', 'rate', 'rate', 'Why 9?']);
  });

  test("a condition and a text can use a scale's score", async () => {
    const high = page('high', {
      text: 'You scored {{scales.both}}.',
      showIf: { from: 'scales.both', atLeast: 3 },
    });
    const { link } = await launch([ask('one'), ask('two'), high], {
      analysis: { scales: [{ id: 'both', items: ['one.n', 'two.n'] }] },
    });
    expect(await walk(await lab.join(link), 2, 5)).toEqual(['one', 'two', 'You scored 3.5.']);
    expect(await walk(await lab.join(link), 2, 3)).toEqual(['one', 'two']);
  });

  test('someone whose last steps are all skipped completes the study', async () => {
    const steps = [CONSENT, ask('age'), DEBRIEF, page('extra', { showIf: OLD })];
    const person = await lab.join((await launch([], { steps })).link);
    await walk(person, 20);
    expect((await person.answer({})).screen).toMatchObject({ exit: 'completed' });
  });

  test('someone cut off before a branch is owed the bonus of one side, and not of both', async () => {
    const { run, link } = await launch([
      ask('age'),
      gift('a', { showIf: OLD }),
      gift('b', { showIf: { not: OLD } }),
    ]);
    const person = await lab.join(link);
    const [{ id }] = await lab.rows('select id::int from enrolments where run_id = $1', run.id);
    await endEarly(lab.db, run, id, 'technical-failure');
    await person.reload();
    expect(person.page.screen).toMatchObject({ pay: [{ amount: 200 }] });
  });

  test('two tabs that answer differently at once end on one route, which fits the stored answer', async () => {
    const { link, run } = await launch([
      ask('age'),
      page('old', { showIf: OLD }),
      page('young', { showIf: { not: OLD } }),
    ]);
    await Promise.all(
      Array.from({ length: 20 }, async () => {
        const first = await lab.join(link);
        const second = await lab.open(link, { cookie: first.cookie });
        await Promise.all([first.answer({ values: { q1: 20 } }), second.answer({ values: { q1: 70 } })]);
        expect(first.page.screen).toEqual(second.page.screen);
      }),
    );
    const rows = await lab.rows(
      `select e.step, value -> 'responses' -> 0 -> 'value' as age from enrolments e join answers on enrolment_id = id where run_id = $1`,
      run.id,
    );
    expect(rows).toHaveLength(20);
    for (const { step, age } of rows) expect(step).toBe(age === 70 ? 'old' : 'young');
  });
});

describe('blocks', () => {
  test('among as many people as it has steps, each step comes in each place once', () => {
    fc.assert(
      fc.property(fc.integer({ min: 1, max: 9 }), fc.nat(20), fc.string(), (size, square, seed) => {
        const steps = Array.from({ length: size }, (_, index) => `s${index}`);
        const orders = steps.map((_, n) =>
          nthOrder(steps, { shuffle: true } as never, square * size + n, seed),
        );
        for (const order of orders) expect(order.toSorted()).toEqual(steps);
        for (const place of steps.keys())
          expect(orders.map((order) => order[place]).toSorted()).toEqual(steps);
      }),
      { seed: 1 },
    );
  });

  test('a burst is exactly counterbalanced within each arm, and an inner block stays together', async () => {
    const pair = { id: 'pair', kind: 'block', steps: [page('b1'), page('b2')] };
    const { link } = await launch(
      [
        page('first', { text: '{{arm.name}}' }),
        { id: 'order', kind: 'block', shuffle: true, steps: [page('a'), pair] },
      ],
      { arms: ['x', 'y'].map((id) => ({ id, vars: { name: id } })) },
    );
    const routes = await Promise.all(
      Array.from({ length: 12 }, async () => (await walk(await lab.join(link))).join(' ')),
    );
    const expected = ['x a b1 b2', 'x b1 b2 a', 'y a b1 b2', 'y b1 b2 a'].flatMap((route) => [
      route,
      route,
      route,
    ]);
    expect(routes.toSorted()).toEqual(expected);
  });

  test('`pick` shows each step equally often, a reload keeps the draw, and later pages can ask which', async () => {
    const steps = [page('a'), page('b'), page('c')];
    const { link } = await launch([
      { id: 'one', kind: 'block', pick: 1, steps },
      page('after-b', { showIf: { from: 'one.first', equals: 'b' } }),
    ]);
    const routes: string[] = [];
    for (let count = 0; count < 6; count++) {
      const person = await lab.join(link);
      const { screen } = person.page;
      await person.reload();
      expect(person.page.screen).toEqual(screen);
      routes.push((await walk(person)).join(' '));
    }
    expect(routes.toSorted()).toEqual(['a', 'a', 'b after-b', 'b after-b', 'c', 'c']);
  });
});

describe('quotas', () => {
  test('a burst fills a quota exactly, the rest get no arm, and a leaver frees a place', async () => {
    const { run, link } = await launch([ask('age'), page('next')], {
      quotas: [{ id: 'old', where: OLD, places: 3 }],
    });
    const arrive = async (age: number) => {
      const person = await lab.join(link);
      await walk(person, age);
      return person;
    };
    const people = await Promise.all(Array.from({ length: 10 }, () => arrive(60)));
    const admitted = people.filter(({ position }) => position > 0);
    expect(admitted).toHaveLength(3);
    const out = await lab.rows(
      `select arm from enrolments where run_id = $1 and ending = 'screened-out'`,
      run.id,
    );
    expect(out).toEqual(Array(7).fill({ arm: null }));
    expect((await arrive(30)).page.screen.type).toBe('step');

    await lab.rows(`update enrolments set debriefed_at = null where run_id = $1`, run.id);
    await admitted[0]!.request('stop', {});
    expect((await arrive(60)).page.screen.type).toBe('step');
    expect((await arrive(60)).page.screen).toMatchObject({ exit: 'screened-out' });
  });

  test('the count follows those who finish, leave and are erased, and an upgrade finds the same', async () => {
    const { run, link } = await launch([ask('age'), page('next')], {
      quotas: [{ id: 'constructor', where: OLD, places: 9 }],
    });
    const people = await Promise.all(Array.from({ length: 4 }, () => lab.join(link)));
    for (const person of people) await person.answer({ values: { q1: 60 } });
    await people[0]!.request('stop', {});
    for (const person of people.slice(2)) await walk(person).then(() => person.answer());
    const [finished] = await lab.rows(
      `select id from enrolments where run_id = $1 and ending = 'completed'`,
      run.id,
    );
    await erase(lab.db, await loadEnrolment(lab.db, Number(finished.id)), THEMSELVES);
    const counts = () =>
      lab.rows(`select held from quotas where run_id = $1 and role = 'participant'`, run.id);
    expect(await counts()).toEqual([{ held: { constructor: 2 } }]);

    await lab.rows(`update quotas set held = '{}'`);
    await lab.rows(
      `insert into quota_places select id, 'constructor' from enrolments where run_id = $1 and ending = 'withdrew'`,
      run.id,
    );
    const [_addColumn, ...filling] = shippedMigrations().find(({ sql }) => sql[0]!.includes('"held"'))!.sql;
    for (const statement of filling) await lab.rows(statement);
    expect(await counts()).toEqual([{ held: { constructor: 2 } }]);
  });
});

describe('countdowns', () => {
  test('a reload does not wind the countdown back, and at its end a step needs no answer', async () => {
    const { run, link } = await launch([gift('gift', { maxSeconds: 60 })]);
    const person = await lab.join(link);
    await expect(person.answer({})).rejects.toMatchObject({ code: 'invalid' });
    await lab.age(run, '45 seconds');
    await person.reload();
    expect(person.page.screen).toMatchObject({ leftMs: expect.toSatisfy((ms) => ms > 5000 && ms <= 15_000) });

    await lab.age(run, '15 seconds');
    await person.answer({});
    expect(await routeOf(run)).toContainEqual(expect.objectContaining({ step: 'gift', timed_out: true }));
    expect((await person.answer({})).screen).toMatchObject({ exit: 'completed', pay: [{ amount: 200 }] });
  });

  test('someone who switches countdowns off has none on any later page', async () => {
    const { run, link } = await launch([page('one', { maxSeconds: 5 }), ask('two', { maxSeconds: 5 })]);
    const person = await lab.join(link);
    expect((await person.request('untimed', {})).screen).not.toHaveProperty('leftMs');
    expect((await person.answer({})).screen).not.toHaveProperty('leftMs');
    await lab.age(run, '1 minute');
    await expect(person.answer({ values: {} })).rejects.toMatchObject({ code: 'invalid' });
  });
});

describe('waves', () => {
  test('someone who missed wave 2 can take wave 3, once their days have passed', async () => {
    const steps = [1, 2, 3].flatMap((wave) =>
      [CONSENT, DEBRIEF].map((step) => ({ ...step, id: step.id + wave, wave })),
    );
    const study = {
      id: 'waves',
      arms: [{ id: 'all' }],
      personas: {},
      steps,
      waves: [{ wave: 3, needs: 1, afterDays: 10 }],
    };
    const first = await lab.launch(study);
    const person = await lab.join(first.link);
    await person.answer({});
    const { link } = await lab.launch(study, { wave: 3 });

    const early = await lab.open(link, { cookie: person.cookie });
    const daysToWait = ((early.page.screen as { opensAt: number }).opensAt - Date.now()) / 86_400_000;
    expect(daysToWait).toBeCloseTo(10, 2);
    await lab.rows(
      `update enrolments set ended_at = ended_at - interval '10 days' where run_id = $1`,
      first.run.id,
    );
    expect((await lab.join(link, { cookie: person.cookie })).position).toBe(1);
    expect((await lab.open(link)).page.screen).toMatchObject({ exit: 'ineligible' });
  });
});
