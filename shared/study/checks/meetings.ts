// Faults in groups that are formed at one step and meet at another.
import { isRandomBlock } from '../../steps/block.ts';
import type { ChatStep } from '../../steps/chat.ts';
import type { LobbyStep } from '../../steps/lobby.ts';
import { castOf, isGroupCast } from '../cast.ts';
import { drawnAt } from '../measures.ts';
import { formedAt, stepsBefore } from '../meetings.ts';
import { outlineOf, type Placed, placedRepeatsOf } from '../outline.ts';
import type { Report } from '../primitives.ts';
import { measuresIn, sourceOf } from '../references.ts';
import type { Study } from '../study.ts';
import { suggest } from '../suggest.ts';
import type { Answers } from './answers.ts';

export function checkSame(same: string[] = [], at: Placed, answers: Answers, report: Report): void {
  const earlier = answers.before(at).map(({ name }) => name);
  same.forEach((name, index) => {
    if (!earlier.includes(name))
      report(['same', index], `"${name}" is no earlier answer.`, suggest(name, earlier));
  });
}

/** Only what nobody has been shown yet can be drawn for a group. */
function checkDraws(study: Study, { step, wave }: Placed<LobbyStep>, report: Report): void {
  const begun = stepsBefore(outlineOf(study), step).map(({ repeat }) => repeat);
  const later = placedRepeatsOf(study).filter(
    (placed) => placed.wave === wave && placed.role === 'participant' && !begun.includes(placed.step),
  );
  const draws = later.flatMap(({ step: repeat }) =>
    drawnAt(repeat).map(({ name }) => `${repeat.id}.${name}`),
  );
  const known = { share: [...later.map((placed) => placed.step.id), ...draws], split: draws };
  const what = { share: 'repeat, or draw of a repeat,', split: 'draw of a repeat' };
  for (const key of ['share', 'split'] as const) {
    step[key].forEach((name, index) => {
      if (known[key].includes(name)) return;
      report([key, index], `"${name}" is not a later ${what[key]} in this wave.`, suggest(name, known[key]));
    });
  }
}

export function checkLobby(study: Study, placed: Placed<LobbyStep>, answers: Answers, report: Report): void {
  const { step, wave, groups } = placed;
  const outline = outlineOf(study);
  const before = stepsBefore(outline, step);
  checkSame(step.same, placed, answers, report);
  checkDraws(study, placed, report);
  if (placed.repeat || groups.some(isRandomBlock))
    report(
      [],
      'A lobby must come once, and at the same point for everyone.',
      'Move it before the repeat or block.',
    );

  const chats = outline.filter(
    (other): other is Placed<ChatStep> =>
      other.step.kind === 'chat' && other.wave === wave && !before.includes(other),
  );
  const chat = chats.find((other) => other.step.id === step.for);
  const fault = (problem: string, fix: string): void => report(['for'], problem, fix);
  if (!chat) {
    const ids = chats.map((other) => other.step.id);
    return fault(`No chat "${step.for}" follows in this wave.`, suggest(step.for, ids));
  }
  if (formedAt(outline, chat.step)?.step.id !== step.id)
    return fault(
      'The group of that chat is already formed elsewhere.',
      'Use one lobby, for the first chat of the group.',
    );
  const inGroups = chat.arms.filter((arm) => isGroupCast(castOf(study, arm, chat.step)));
  if (inGroups.length === 0) fault('That chat has no group.', 'Give it a `cast` of several participants.');
  const lacking = inGroups.find((arm) => !placed.arms.some(({ id }) => id === arm.id));
  if (lacking) fault(`Arm "${lacking.id}" would have no group.`, 'Give both steps the same `arms`.');

  const given = answers.before(placed).map(({ name }) => name);
  const late = measuresIn(chat.step.cast?.flatMap(({ where }) => where ?? []) ?? []).find(
    (name) => sourceOf(name) === 'item' || (answers.get(name) && !given.includes(name)),
  );
  if (late)
    fault(
      `Seats are assigned here, before "${late}" is known.`,
      "Remove the seat's `where`, or use `split`.",
    );
}

/** A group chat whose members have been chosen at an earlier step. */
export function checkMeeting(study: Study, { step, repeat }: Placed<ChatStep>, report: Report): void {
  const formed = formedAt(outlineOf(study), step);
  if (!formed) return;
  const isFormed = `This group is formed at "${formed.step.id}"`;
  if (step.lobby?.same) report(['lobby', 'same'], `${isFormed}.`, 'Move `same` there.');
  if (step.lobby?.ifSomeoneLeaves === 'replace')
    report(
      ['lobby', 'ifSomeoneLeaves'],
      `${isFormed}, so no newcomer can join it.`,
      'Use go-on, model or end.',
    );
  const isShared = formed.step.kind === 'lobby' && formed.step.share.includes(repeat?.id ?? '');
  if (repeat && repeat !== formed.repeat && !isShared) {
    report(
      [],
      `${isFormed}, and its members would each have their own item of "${repeat.id}".`,
      `Form it in a step of \`kind: lobby\` with \`share: [${repeat.id}]\`.`,
    );
  }
}
