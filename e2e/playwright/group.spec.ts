import { expect, type Page } from '@playwright/test';
import { CHAT, studyOf } from '../site/studies.ts';
import { playIn } from './driver.ts';
import { expectAccessible, test } from './fixtures.ts';

const NAMES = ['Otter', 'Heron', 'Wren'];
const seats = NAMES.map((name) => ({ id: name.toLowerCase(), name, brief: `Only ${name} reads this.` }));

async function write(page: Page, text: string): Promise<void> {
  await page.getByLabel('Your message').fill(text);
  await expect(page.getByRole('button', { name: 'Send' })).toHaveAttribute('aria-disabled', 'false');
  await page.getByLabel('Your message').press('Enter');
}
const shown = (page: Page, text: string): Promise<void> =>
  expect(page.locator('.messages').getByText(text)).toBeVisible();

test('three people meet, talk beside a model, report a message, and go on when one leaves', async ({
  browser,
  page,
  site,
  stranger,
}) => {
  const cast = [...seats, { id: 'model', name: 'AI assistant', persona: 'arm' }];
  const run = await site.launch(studyOf([{ ...CHAT, turnPolicy: 'free', maxTurns: 2, cast }]));
  const phone = await browser.newContext({ baseURL: site.origin, viewport: { width: 375, height: 700 } });
  const pages = [page, stranger.page, await phone.newPage()] as const;
  const [first, second, third] = pages;
  for (const each of pages) {
    await each.goto(`/s/${run.link}`);
    await playIn(each, site.tasks)((you) => you.consent());
    if (each === first) await expect(first.getByText('The longest wait, in minutes: 5.')).toBeVisible();
  }
  for (const each of pages) await expect(each.getByText(/^Only \w+ reads this/)).toHaveCount(1);

  await write(first, 'Mail me at jo@mail.example');
  for (const each of pages) await shown(each, 'Mail me at ‹contact removed›');
  await shown(third, 'What makes you see it that way?');
  await third.getByRole('button', { name: 'Report' }).first().click();
  await third.getByRole('button', { name: 'Report it' }).click();
  await shown(third, 'Reported. Thank you.');
  await write(third, 'A **garden**, I think');
  await shown(second, 'A **garden**, I think');
  await expectAccessible(third);

  await second.getByRole('button', { name: 'Stop' }).click();
  await second.getByRole('button', { name: 'Stop the study' }).click();
  await shown(first, 'has left the chat.');
  for (const each of [first, third]) await write(each, 'Agreed');
  for (const each of [first, third]) {
    await each.getByRole('button', { name: 'Continue' }).click();
    await expect(each.getByRole('heading', { name: 'The truth' })).toBeVisible();
  }
  await phone.close();
});

test('in a round, nobody sees the other first, and what is typed is sent as the time runs out', async ({
  page,
  play,
  site,
  stranger,
}) => {
  const rounds = [
    { text: 'Give your main argument.', seconds: 8 },
    { text: 'Sum up.', seconds: 60 },
  ];
  const cast = seats.slice(0, 2).map((seat) => ({ ...seat, side: `For ${seat.name}s` }));
  const run = await site.launch(studyOf([{ ...CHAT, turnPolicy: 'rounds', rounds, cast }]));
  await Promise.all([page, stranger.page].map((each) => each.goto(`/s/${run.link}`)));
  await Promise.all([play, stranger.play].map((as) => as((you) => you.consent())));
  await write(page, 'Quick');
  await shown(page, 'shown once everyone has written');
  await stranger.page.getByLabel('Your message').fill('Unfinished');
  await expect(stranger.page.getByText('Quick')).toHaveCount(0);
  await expect(page.getByText('Round 2 of 2:')).toBeVisible({ timeout: 15_000 });
  await shown(page, 'Unfinished');
  await shown(stranger.page, 'Quick');
  await write(stranger.page, 'Done');
  await expectAccessible(stranger.page);
});

test('a pair is formed ahead of its chat, and an AI that takes a seat at their next chat is named as one', async ({
  page,
  play,
  site,
  stranger,
}) => {
  const talk = { ...CHAT, turnPolicy: 'free', maxTurns: 1, minTurns: 1, cast: seats.slice(0, 2) } as const;
  const lobby = { ifSomeoneLeaves: 'model', standIn: 'partner' } as const;
  const again = { ...talk, id: 'again', continues: talk.id, lobby };
  const run = await site.launch(studyOf([{ id: 'pairing', kind: 'lobby', for: talk.id }, talk, again]));
  const pages = [page, stranger.page];
  await Promise.all(pages.map((each) => each.goto(`/s/${run.link}`)));
  await play((you) => you.consent());
  await expect(page.getByText('We are waiting for others to join.')).toBeVisible();
  await expectAccessible(page);
  await stranger.play((you) => you.consent());
  await write(page, 'Tea');
  await write(stranger.page, 'Coffee');
  await page.getByRole('button', { name: 'Continue' }).click();
  await expect(page.getByText('We are waiting for the rest of your group.')).toBeVisible();
  await stranger.page.getByRole('button', { name: 'Stop' }).click();
  await stranger.page.getByRole('button', { name: 'Stop the study' }).click();
  await shown(page, 'Coffee');
  await write(page, 'Still tea');
  await shown(page, '(an AI)');
  await expectAccessible(page);
});

test('a page waits for a generated text, moves on by itself, and opens a chat with it', async ({
  join,
  page,
}) => {
  const summary = { id: 'summary', kind: 'generate', persona: 'partner', prompt: 'Sum up.' } as const;
  const partner = { model: 'scripted:slow', prompt: 'Be brief.', rehearsal: ['Tea is best.'] };
  const chat = { ...CHAT, opener: 'participant', opening: 'I think: {{summary.text}}' } as const;
  await join(studyOf([summary, chat], { personas: { partner } }));
  await expect(page.getByText('One moment, please…')).toBeVisible();
  await expectAccessible(page);
  await shown(page, 'I think: Tea is best.');
  await expect(page.getByText('Messages to send before you can move on: 1')).toBeVisible();
});
