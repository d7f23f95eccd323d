import { expect } from '@playwright/test';
import { stringify } from 'yaml';
import { test } from '../playwright/fixtures.ts';
import { saved } from './editor.ts';
import { enterAs, inspect, press } from './fixtures.ts';

test('a long list of questions comes in parts, and turns to a fault or to a new question', async ({
  page,
  site,
}) => {
  await enterAs(page, site, 'owner');
  const items = Array.from({ length: 45 }, (_, at) => ({
    id: `q${at}`,
    type: 'likert',
    text: at === 30 ? '' : `Claim ${at}.`,
  }));
  const steps = [
    { id: 'consent', kind: 'consent', text: 'Do you agree?' },
    { id: 'form', kind: 'survey', items },
    { id: 'debrief', kind: 'debrief', text: 'Thank you.' },
  ];
  const data = { source: stringify({ id: 'long-list', arms: [{ id: 'all' }], perArm: 10, steps }) };
  const { id } = await (
    await page.request.post('/api/drafts', { data, headers: { Origin: site.origin } })
  ).json();
  await page.goto(`/console/design/${id}?part=pages&page=1`);
  const showing = (text: string) => expect(page.getByText(text).first()).toBeVisible();
  const wordingOf = (at: number) => page.locator(`[data-path="steps.1.items.${at}.text"] textarea`).first();
  await showing('1 to 20 of 45');
  await expect(wordingOf(30)).toHaveCount(0);

  await page.getByRole('link', { name: /Question: q30/ }).click();
  await expect(wordingOf(30)).toBeFocused();
  await page.keyboard.type('Mended.');
  await saved(page);
  await showing('21 to 40 of 45');
  await expect(wordingOf(30)).toHaveValue('Mended.');

  await press(page, 'Add a question');
  await showing('41 to 46 of 46');
  await inspect(page);
  await page
    .getByRole('button', { name: /, part 1$/ })
    .first()
    .click();
  await expect(wordingOf(0)).toHaveValue('Claim 0.');
});
