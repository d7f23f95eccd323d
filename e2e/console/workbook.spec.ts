import { expect } from '@playwright/test';
import writeWorkbook from 'write-excel-file/node';
import { test } from '../playwright/fixtures.ts';
import { group } from './editor.ts';
import { enterAs, follow } from './fixtures.ts';

const STUDY = `
id: claims
arms: [{ id: only }]
steps:
  - { id: consent, kind: consent, text: Will you take part? }
  - id: quiz
    kind: repeat
    bank: claims.xlsx
    sample: 2
    steps:
      - { id: rate, kind: survey, items: [{ id: agree, type: likert, text: '{{item.claim}}' }] }
  - { id: debrief, kind: debrief, text: Thank you. }
`;

test('a bank can be uploaded as a large workbook', async ({ page, site }) => {
  await enterAs(page, site, 'owner');
  await page.goto('/console');
  await follow(page, 'Design');
  const upload = page.locator('input[multiple]');
  await upload.setInputFiles({ name: 'study.yaml', mimeType: 'text/yaml', buffer: Buffer.from(STUDY) });
  await follow(page, 'Page: quiz › Bank');

  const claims = Array.from({ length: 900 }, (_, row) => [
    `c${row}`,
    `Claim ${row}: ${'A & B. '.repeat(75)}`,
  ]);
  const buffer = await writeWorkbook([['ID', 'Claim'], ...claims]).toBuffer();
  await group(page, 'Bank')
    .locator('input[type=file]')
    .setInputFiles({ name: 'claims.xlsx', mimeType: 'application/octet-stream', buffer });
  await expect(page.getByText('900 items, with the columns id, claim')).toBeVisible();
  await expect(page.getByText('All changes saved')).toBeVisible();
  await expect(page.getByText(/things? to fix/)).toBeHidden();
});
