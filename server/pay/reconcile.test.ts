import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { backUp } from '../db/backup/backup.ts';
import { restore } from '../db/backup/restore.ts';
import { connectTo, type Db } from '../db/connect.ts';
import { endEarly } from '../flow/end.ts';
import { findPerson } from '../flow/erase.ts';
import { runCommand, scratchFolder } from '../testing/command.ts';
import { createBlankDatabase } from '../testing/db/database.ts';
import { useLab } from '../testing/lab.ts';
import { finish, onProlific, PAID } from '../testing/recruit/paid-study.ts';
import { approveEarned } from './approve.ts';
import { payByApi } from './by-api.ts';
import { issueFiles } from './files.ts';
import { reconcile } from './reconcile.ts';
import { summarisePay } from './summary.ts';

const lab = useLab({ followsRecruiters: false });
const yes = () => {};

/** Makes a backup now, and gives the function that restores it into a new database, by default an hour ago. */
async function backUpLab() {
  const file = join(scratchFolder(), 'lab.backup');
  await backUp(lab.server.database.pool, file);
  return async (minutesAgo = 60) => {
    const database = await connectTo(await createBlankDatabase(), { migrate: false });
    onTestFinished(database.close);
    await restore(database.pool, file);
    await database.pool.query(`update restores set restored_at = now() - $1 * interval '1 minute'`, [
      minutesAgo,
    ]);
    return database;
  };
}

async function states(db: Db, study: string) {
  const { people } = await summarisePay(db, study);
  return Object.fromEntries(people.map(({ standing, total }) => [standing, total.GBP]));
}

test('after a restore nothing is paid or issued, and once reconciled only those who have not had their bonus', async () => {
  const { prolific, id, acting, complete } = await onProlific(lab);
  const people = [await complete(), await complete(), await complete()];
  const restoreLab = await backUpLab();
  await payByApi(lab.db, acting, yes);
  people[1]!.bonus_payments = [];

  const { db, url } = await restoreLab();
  for (const attempt of [
    () => payByApi(db, acting, yes),
    () => issueFiles(db, acting),
    () => approveEarned(db, acting, yes),
  ])
    await expect(attempt()).rejects.toThrow(`suasion pay ${id} --reconcile`);
  const run = (...args: string[]) => runCommand(scratchFolder(), ['pay', id, ...args], { DATABASE_URL: url });
  expect(await run('--reconcile')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('£1.50 paid to 2 people'),
  });
  expect((await run('--api', '--yes')).code).toBe(1);
  expect((await run('--reconcile', '--yes')).code).toBe(0);

  await payByApi(db, acting, yes);
  await reconcile(db, acting, [], yes);
  await approveEarned(db, acting, yes);
  expect(people.map((one) => prolific.received(one))).toEqual([775, 775, 775]);
  expect(await states(db, id)).toMatchObject({ reconciled: 150, paid: 75 });
});

test('a bonus that Prolific does not show yet is not paid again after a restore', async () => {
  const { acting, complete } = await onProlific(lab);
  const person = await complete();
  await approveEarned(lab.db, acting, yes);
  const restoreLab = await backUpLab();
  await payByApi(lab.db, acting, yes);
  const notShownYet = person.bonus_payments.splice(0);

  const { db } = await restoreLab(5);
  await expect(reconcile(db, acting, [], yes)).rejects.toThrow('can be reconciled in 55 min');
  const token = process.env.PROLIFIC_TOKEN;
  vi.stubEnv('PROLIFIC_TOKEN', '');
  await expect(reconcile(db, acting, [], yes)).rejects.toThrow('Set PROLIFIC_TOKEN');
  vi.stubEnv('PROLIFIC_TOKEN', token);

  person.bonus_payments.push(...notShownYet);
  await reconcile(db, acting, [], yes);
  await payByApi(db, acting, yes);
  expect(person.bonus_payments).toEqual([75]);
});

test('someone who was under way at the backup, and was paid later, gets only what is left', async () => {
  const { acting, id, join: arrive } = await onProlific(lab);
  const { browser, submission } = await arrive();
  const restoreLab = await backUpLab();
  await finish(browser);
  await payByApi(lab.db, acting, yes);

  const { db } = await restoreLab();
  await reconcile(db, acting, [], yes);
  await endEarly(db, acting.run, (await findPerson(db, id, submission.participant)).id, 'technical-failure');
  await payByApi(db, acting, yes);
  expect(submission.bonus_payments).toEqual([75, 25]);
});

test('files that were paid from since the backup count once, and those from before it not again', async () => {
  const { run, link } = await lab.launch(PAID);
  const acting = { run, actor: 'test' };
  const complete = async (id: string) => finish(await lab.join(`${link}?participant=${id}`));
  await complete('early');
  const before = await issueFiles(lab.db, acting);
  await complete('ann');
  const restoreLab = await backUpLab();
  await complete('lost');
  const since = await issueFiles(lab.db, acting);

  const { db } = await restoreLab();
  await expect(reconcile(db, acting, [{ name: 'paid.csv', text: '' }], yes)).rejects.toThrow(
    'paid.csv is not named',
  );
  // As a spreadsheet saves it in much of Europe.
  const resaved = since.map(({ name, text }) => ({
    name,
    text: `\uFEFF${text
      .replaceAll(',', ';')
      .replaceAll(/(;\d+)\.(\d\d)/g, '$1,$2')
      .replaceAll('\n', '\r\n')}`,
  }));
  expect(await reconcile(db, acting, [...before, ...resaved], yes)).toMatchObject({
    people: 1,
    total: { GBP: 775 },
    charities: { GBP: 25 },
    unknown: 1,
  });
  await reconcile(db, acting, resaved, yes);
  expect(await issueFiles(db, acting)).toEqual([]);
  expect(await states(db, run.study.id)).toEqual({ issued: 775, reconciled: 775 });
});

test('without a token, a bonus file says who was paid', async () => {
  const { acting, complete } = await onProlific(lab);
  vi.stubEnv('PROLIFIC_TOKEN', '');
  await complete();
  const restoreLab = await backUpLab();
  const files = await issueFiles(lab.db, acting, { only: 'bonuses' });
  const { db } = await restoreLab();
  expect(await reconcile(db, acting, files, yes)).toMatchObject({ total: { GBP: 75 }, unchecked: 1 });
  expect(await issueFiles(db, acting, { only: 'bonuses' })).toEqual([]);
});

test('a database that was put back by other means does not pay what Prolific shows as paid', async () => {
  const { acting, complete } = await onProlific(lab);
  const people = [await complete(), await complete()];
  people[0]!.bonus_payments.push(75);
  await expect(payByApi(lab.db, acting, yes)).rejects.toThrow('--reconcile');
  await reconcile(lab.db, acting, [], yes);
  await payByApi(lab.db, acting, yes);
  expect(people.map((one) => one.bonus_payments)).toEqual([[75], [75]]);
});
