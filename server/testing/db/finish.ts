import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser } from '../../simulate/browser.ts';

function isChatting({ page: { screen }, status }: Browser) {
  if (screen.type !== 'step' || !('status' in screen.step)) return false;
  // A persuader's chat can finish with more to come, so this asks what their page asks.
  if (screen.step.kind === 'persuade')
    return screen.step.current !== null || screen.step.chatsHeld < screen.step.chats;
  return status !== 'finished';
}

/** Answers the rest of the study in the fixture of people under way. Gives the words of each page that it met. */
export async function finish(person: Browser) {
  const pages: string[] = [];
  while (person.page.screen.type === 'step') {
    const { step } = person.page.screen;
    while (isChatting(person)) {
      if (person.status === 'your-turn') await person.send('Hello.');
      await sleep(20);
      await person.reload();
    }
    const questions = step.kind === 'survey' ? step.items.map(({ text }) => text) : [];
    const disclosures = step.kind === 'debrief' ? step.disclosures : [];
    pages.push([step.kind, 'text' in step ? step.text : '', ...questions, ...disclosures].join(' ').trim());
    const answers: Record<string, object> = {
      survey: { values: Object.fromEntries(questions.map((_, index) => [`q${index + 1}`, 4])) },
      donation: { amount: 100, charity: 'charity' },
    };
    await person.answer(answers[step.kind] ?? {});
  }
  const { exit, pay } = person.page.screen as { exit: string; pay: unknown };
  return { pages, exit, pay };
}
