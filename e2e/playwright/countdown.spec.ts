import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from '@playwright/test';
import type { Site } from '../site/site.ts';
import { studyOf } from '../site/studies.ts';
import { expectAccessible, test } from './fixtures.ts';

const QUESTIONS = [
  { id: 'why', type: 'text', text: 'Why?' },
  { id: 'count', type: 'number', text: 'How many?' },
] as const;
const AFTER = { id: 'after', kind: 'text', text: 'The page after.' } as const;

async function lastAnswers(site: Site) {
  const { rows } = await site.database.pool.query(
    `select value from answers where step = 'ask' order by enrolment_id desc limit 1`,
  );
  return rows[0].value.responses;
}

test('at the end of a countdown the page moves on, and what was typed is kept', async ({
  page,
  join,
  site,
}) => {
  await join(studyOf([{ id: 'ask', kind: 'survey', items: [...QUESTIONS], maxSeconds: 6 }, AFTER]));
  await page.getByRole('textbox', { name: 'Why?' }).fill('Half a thoug');
  await page.reload();
  await expect(page.getByText(AFTER.text)).toBeVisible();
  expect(await lastAnswers(site)).toMatchObject([{ value: 'Half a thoug' }, { value: null }]);
});

test('what was typed is kept when the page is opened again after its time, although its controls load slowly', async ({
  page,
  join,
  site,
}) => {
  const hours = { id: 'day', type: 'sum' as const, text: 'Hours?', total: 24, options: ['Sleep', 'Work'] };
  await join(studyOf([{ id: 'ask', kind: 'survey', items: [QUESTIONS[0], hours], maxSeconds: 90 }, AFTER]));
  await page.getByRole('textbox', { name: 'Why?' }).fill('Before I left');
  const link = page.url();
  await page.goto('about:blank');
  await site.database.pool.query(
    `update enrolments set step_started_at = now() - interval '2 minutes' where id = (select max(id) from enrolments)`,
  );
  await page.route(/\/sum-.*\.js/, async (route) => {
    await sleep(1000);
    await route.continue();
  });
  await page.goto(link);
  await expect(page.getByText(AFTER.text)).toBeVisible();
  expect((await lastAnswers(site))[0]).toMatchObject({ value: 'Before I left' });
});

test('a lost connection gives no extra time', async ({ page, join, site }) => {
  await page.routeWebSocket(/socket\.io/, (socket) => socket.close());
  await join(studyOf([{ id: 'ask', kind: 'survey', items: [...QUESTIONS], maxSeconds: 6 }, AFTER]));
  await page.getByRole('textbox', { name: 'Why?' }).fill('In time');
  await page.context().setOffline(true);
  await expect(page.getByRole('timer')).toContainText('0:00');
  await expect(page.getByRole('textbox', { name: 'Why?' })).toBeHidden();
  await page.context().setOffline(false);
  await expect(page.getByText(AFTER.text)).toBeVisible();
  expect((await lastAnswers(site))[0]).toMatchObject({ value: 'In time' });
});

test('someone who needs longer switches the countdown off', async ({ page, join }) => {
  await page.setViewportSize({ width: 320, height: 640 });
  await join(studyOf([{ id: 'ask', kind: 'survey', items: [...QUESTIONS], maxSeconds: 90 }, AFTER]));
  await expect(page.getByRole('timer')).toContainText(/Time left: 1:\d\d/);
  await expectAccessible(page);
  await page.getByRole('button', { name: 'I need more time' }).click();
  await expect(page.getByRole('timer')).toBeHidden();
  await page.reload();
  await expect(page.getByRole('textbox', { name: 'Why?' })).toBeVisible();
  await expect(page.getByRole('timer')).toBeHidden();
});
