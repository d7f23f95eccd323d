import { expect } from '@playwright/test';
import { studyLink } from '../../server/recruit/links.ts';
import { sendCrowd } from '../../server/simulate/crowd.ts';
import type { StudyFile } from '../../shared/study/study.ts';
import { test } from '../playwright/fixtures.ts';
import { CHAT, studyOf } from '../site/studies.ts';
import { download, enterAs, expectAccessibleAtBothWidths, follow, inspect, press } from './fixtures.ts';

const PETITION = {
  id: 'petition',
  kind: 'survey',
  items: [{ id: 'signed', type: 'choice', text: 'Will you sign?', options: ['Yes', 'No'] }],
} satisfies StudyFile['steps'][number];

test('a researcher pays everyone once, reads the report, and gates a release on it', async ({
  page,
  site,
}) => {
  const run = await site.launch(
    studyOf([CHAT, PETITION], {
      arms: ['old', 'new'].map((id) => ({ id, persona: 'partner' })),
      perArm: 3,
      personas: { partner: { model: 'scripted:default', prompt: 'Be kind.' } },
      outcomes: [{ id: 'signed', type: 'proportion', from: 'petition.signed', equals: 'Yes' }],
      pay: { currency: 'GBP', fee: 2, minutes: 5 },
    }),
  );
  await sendCrowd(site.database.db, run, studyLink(site.origin, run, 'participant'), {
    participants: 6,
    seed: 1,
  });
  await enterAs(page, site, 'researcher');
  await page.goto(`/console/runs/${run.id}/pay`);

  await expect(page.getByRole('table', { name: 'What people are owed' })).toContainText('£12.00');
  // Simulated people have no ids, so their pay is held.
  const issue = page.getByRole('button', { name: 'Issue a file with held pay' });
  await issue.click();
  const file = await download(page, () => press(page, 'Issue'));
  expect(file.trim().split('\n')).toHaveLength(1 + 6);
  await expect(issue).toBeHidden();
  await expectAccessibleAtBothWidths(page);
  await press(page, 'Download');
  await expect(page.getByRole('dialog')).toContainText('would pay twice');
  await press(page, 'Cancel');
  await press(page, 'Release');
  await page.getByRole('dialog').getByRole('button', { name: 'Release' }).click();
  await expect(issue).toBeVisible();

  await follow(page, 'Gate');
  await expect(page.getByText('Outcomes are hidden')).toBeVisible();
  await press(page, 'Close run');
  await press(page, 'Close the run');
  await expect(page.getByLabel('Name of the new release')).toBeVisible();
  await follow(page, 'Results');
  await expect(page.frameLocator('iframe').getByRole('heading', { level: 1 })).toBeVisible();
  await inspect(page);
  const report = await page.context().newPage();
  await report.setContent(await (await page.request.get(`/api/runs/${run.id}/report`)).text());
  await expectAccessibleAtBothWidths(report);
  await report.close();

  await follow(page, 'Gate');
  await page.getByLabel('Name of the new release').fill('next');
  await page.getByLabel('Name of the release in use').fill('current');
  await page.getByLabel('Arm with the new model').selectOption('new');
  await page.getByLabel('Arm with the model in use').selectOption('old');
  await page.getByLabel('Threshold').fill('100');
  await expectAccessibleAtBothWidths(page);
  await press(page, 'Decide');
  await expect(page.getByRole('heading', { level: 1, name: 'next' })).toBeVisible();
  await expect(page.getByRole('region', { name: 'signed: new against old' })).toContainText('ESCALATE');
});
