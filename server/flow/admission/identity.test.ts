import { sql } from 'drizzle-orm';
import { expect, onTestFinished, test } from 'vitest';
import { connectTo } from '../../db/connect.ts';
import { migrate, shippedMigrations } from '../../db/migrate.ts';
import { issueFiles } from '../../pay/files.ts';
import { issueLinks } from '../../recruit/issued-links.ts';
import { digest } from '../../secrets.ts';
import { addChats } from '../../testing/export/bulk.ts';
import { recognise } from './identity.ts';
import { createBlankDatabase } from '../../testing/db/database.ts';
import { useLab } from '../../testing/lab.ts';
import { finish, onProlific, PAID, terminalFor } from '../../testing/recruit/paid-study.ts';
import { erase, findPerson, THEMSELVES } from '../erase.ts';

const lab = useLab({ followsRecruiters: false });
const BAD_LINK = { code: 'bad-link' };

async function launch(file = PAID) {
  const { run, link } = await lab.launch(file);
  const { cookie } = await lab.open(link);
  return {
    run,
    link,
    acting: { run, actor: 'test' },
    /** Joins in the one browser that they all share. */
    joinAs: (id: string) => lab.join(`${link}?participant=${id}`, { cookie }),
    enrolled: async () => (await lab.rows('select from enrolments where run_id = $1', run.id)).length,
  };
}

test('one browser that makes ids up neither fills the study nor is paid unseen', async () => {
  const { link, acting, joinAs } = await launch({ ...PAID, perArm: 2 });
  for (const id of ['me0', 'me1', 'me2']) await (await joinAs(id)).request('stop', {});
  await expect(joinAs('me3')).rejects.toMatchObject(BAD_LINK);
  await finish(await lab.join(`${link}?participant=honest`));

  const [due] = await issueFiles(lab.db, acting, { only: 'payments' });
  expect(due?.text).toMatch(/note\nopen,honest,.*,id not confirmed\n$/);
  const [held] = await issueFiles(lab.db, acting, { only: 'payments', withHeld: true });
  expect(held?.text.match(/one of 3 unconfirmed ids from one browser/g)).toHaveLength(3);
});

test('consenting in many tabs at once takes no more places', async () => {
  const { link, enrolled } = await launch();
  const { cookie } = await lab.open(link);
  const tabs = [];
  for (let id = 0; id < 8; id++) tabs.push(await lab.open(`${link}?participant=tab${id}`, { cookie }));
  await Promise.allSettled(tabs.map((tab) => tab.consent()));
  expect(await enrolled()).toBe(3);
});

test("a lab's computer takes one person after another, although some of them stop", async () => {
  const { joinAs, enrolled } = await launch();
  for (let seat = 0; seat < 10; seat++) {
    const person = await joinAs(`seat${seat}`);
    await (seat % 2 === 0 ? person.request('stop', {}) : finish(person));
  }
  expect(await enrolled()).toBe(10);
});

test('ids that Prolific confirms may share a browser', async () => {
  const { prolific, study, link } = await onProlific(lab);
  const { cookie } = await lab.open(prolific.arrive(study, link).link);
  for (let count = 0; count < 4; count++)
    expect((await lab.join(prolific.arrive(study, link).link, { cookie })).position).toBe(1);
});

test('issued links work on any browser and are paid, and no other id gets in', async () => {
  const { run, link, acting } = await launch();
  const { cookie } = await lab.open(link);
  const ids = ['ann+x@uni.example', 's2', 's3', 's4'];
  const links = await issueLinks(lab.db, acting, lab.server.origin, 'participant', ids);
  const printed = await terminalFor(lab).run('invite', run.study.id, 's2', '--public-url', lab.server.origin);
  expect(printed.stdout).toBe(`id,link\ns2,${links[1]!.link}\n`);
  for (const madeUp of [link, `${link}?participant=me`, links[1]!.link.replace('=s2', '=s9')])
    await expect(lab.open(madeUp)).rejects.toMatchObject(BAD_LINK);

  for (const issued of links) await (await lab.join(issued.link, { cookie })).request('stop', {});
  const [file] = await issueFiles(lab.db, acting);
  expect(file?.text.match(/,2\.00,\n/g)).toHaveLength(4);
});

test('an id is one person in any letter case, also when both spellings consent at once', async () => {
  const { run, link, enrolled } = await launch();
  const tabs = [];
  for (const id of ['Ann@uni.example', 'ann@uni.example'])
    tabs.push(await lab.open(`${link}?participant=${id}&key=k3J9x0Qp7LmZ2w`));
  await Promise.all(tabs.map((tab) => tab.consent()));
  expect((await lab.open(`${link}?participant=ANN@UNI.EXAMPLE&key=k3J9x0Qp7LmZ2w`)).position).toBe(1);
  expect(await enrolled()).toBe(1);
  expect(await findPerson(lab.db, run.study.id, 'ANN@uni.example')).toMatchObject({ runId: run.id });
});

test.each(['bo+x@uni.example', 'cy%2Bx@uni.example', "o'neil@uni.example", '_Ab3xyz', '-Ab3xyz'])(
  '%s is an id, and is stored as written',
  async (id) => {
    await (await launch()).joinAs(id);
    expect(await lab.rows('select from people where external_id = $1', decodeURIComponent(id))).toHaveLength(
      1,
    );
  },
);

test.each(['ID', 'id', 'YOUR_ID', 'XXXX', '---'])('%s is no id', async (id) => {
  await expect((await launch()).joinAs(id)).rejects.toMatchObject(BAD_LINK);
});

test('people who are stored under ids that differ only in case survive the migration', async () => {
  const { pool, close } = await connectTo(await createBlankDatabase(), { migrate: false });
  onTestFinished(close);
  await migrate(pool, shippedMigrations().slice(0, 1));
  await pool.query(
    "insert into people (platform, external_id) values ('open', 'Di'), ('open', 'di'), ('open', 'DI')",
  );
  await migrate(pool);
  const { rows } = await pool.query('select external_id as id, duplicate from people order by people.id');
  expect(rows).toEqual(['Di', 'di', 'DI'].map((id, duplicate) => ({ id, duplicate })));
});

test('two such people each resume their own study', async () => {
  const { run, link } = await launch();
  const key = 'k3J9x0Qp7LmZ2w';
  const first = await lab.join(`${link}?participant=eve`);
  const second = await lab.join(`${link}?participant=other&key=${key}`);
  await second.answer({ amount: 0, charity: null });
  await lab.rows(
    `with renamed as (update people set external_id = 'Eve', duplicate = 1 where external_id = 'other' returning id)
     update enrolments set link_proof = $1 where person_id in (select id from renamed)`,
    digest('Eve', key),
  );
  expect((await lab.open(`${link}?participant=eve`, { cookie: first.cookie })).position).toBe(1);
  expect((await lab.open(`${link}?participant=Eve`, { cookie: second.cookie })).position).toBe(2);
  expect((await lab.open(`${link}?participant=Eve&key=${key}`)).position).toBe(2);
  expect(await findPerson(lab.db, run.study.id, 'Eve')).toMatchObject({ position: 2 });
  await expect(findPerson(lab.db, run.study.id, 'EVE')).rejects.toThrow('Give the pseudonym');
});

test("erasure removes a survey's response id, which still finds the person and does not let them in again", async () => {
  const { run, link } = await lab.launch({ ...PAID, recruit: { platform: 'qualtrics' } });
  const person = await lab.join(`${link}?ResponseID=R_1a2B3c4D5e6F7g8`);
  await erase(lab.db, await findPerson(lab.db, run.study.id, 'R_1a2B3c4D5e6F7g8'), THEMSELVES);
  expect(JSON.stringify(await lab.rows('select * from people'))).not.toMatch(/R_1a2B/i);
  expect((await lab.open(person.link.href, { cookie: person.cookie })).page.screen).toMatchObject({
    exit: 'withdrew',
  });
  expect(await findPerson(lab.db, run.study.id, 'R_1a2B3c4D5e6F7g8')).toMatchObject({ runId: run.id });
});

test('a researcher who erases someone under way is warned, and that person is paid as released', async () => {
  const { run, link } = await launch();
  const person = await lab.join(`${link}?participant=busy`);
  const { stderr } = await terminalFor(lab).run('erase', run.study.id, 'BUSY');
  expect(stderr).toContain('erasing ends it. They are owed the whole fee of £7.00, and any bonus');
  const { page } = await lab.open(person.link.href, { cookie: person.cookie });
  expect(page.screen).toMatchObject({ exit: 'released', pay: [{ amount: 800 }] });
});

test('a burst of newcomers is recognised without reading everyone who came before', async () => {
  const { run } = await lab.launch();
  await addChats(lab.server.database.pool, run, 5000, 0);
  await lab.rows('update enrolments set browsers = array[erase_secret] where run_id = $1', run.id);
  await lab.rows('analyze enrolments, people');
  const rowsScanned = sql`select seq_tup_read from pg_stat_xact_user_tables where relname = 'enrolments'`;
  await lab.db.transaction(async (tx) => {
    const before = await tx.execute(rowsScanned);
    const names = Array.from({ length: 200 }, (_, index) => `newcomer-${index}`);
    await Promise.all(names.map((name) => recognise(tx, run, { platform: 'open', externalId: name }, name)));
    expect((await tx.execute(rowsScanned)).rows).toEqual(before.rows);
  });
});
