import type { ChatStep } from '../../steps/chat.ts';
import type { GenerateStep } from '../../steps/generate.ts';
import { armsOf, namesOf } from '../arms.ts';
import { ARMS_PERSONA, castOf, isGroupCast, isParticipant, type Seat } from '../cast.ts';
import { stepsBefore } from '../meetings.ts';
import { outlineOf, type Placed } from '../outline.ts';
import type { Path, Report } from '../primitives.ts';
import { sourceOf } from '../references.ts';
import type { Study } from '../study.ts';
import { suggest } from '../suggest.ts';
import { placeholdersIn } from '../template.ts';
import type { Answers } from './answers.ts';
import { checkLobby, checkMeeting, checkSame } from './meetings.ts';

const MAX_SEATS = 8;

const hasPersuader = (cast: Seat[]): boolean => cast.some(({ persona }) => persona?.kind === 'human');

function checkPersona(study: Study, id: string | undefined, path: Path, report: Report): void {
  if (id !== undefined && !Object.hasOwn(study.personas, id))
    report(path, `There is no persona "${id}".`, suggest(id, Object.keys(study.personas)));
}

function checkGenerate(study: Study, { persona }: GenerateStep, report: Report): void {
  checkPersona(study, persona, ['persona'], report);
  if (Object.hasOwn(study.personas, persona) && study.personas[persona]!.kind !== 'model')
    report(['persona'], `"${persona}" has no model.`, 'Name a persona with `model` and `prompt`.');
}

function checkPersuaderChat(step: ChatStep, report: Report): void {
  if (step.action)
    report(
      ['action'],
      'Human persuaders cannot send the link or code of an action.',
      'Give them a chat without `action`.',
    );
  if (step.cast || (step.turnPolicy ?? 'alternating') !== 'alternating')
    report([], 'A human persuader takes turns with one participant.', 'Use a `cast` of participants.');
  if (step.opening && step.opener !== 'participant')
    report(['opening'], 'A human persuader writes their own first message.', 'Remove `opening`.');
}

function checkGroup(study: Study, step: ChatStep, cast: Seat[], answers: Answers, report: Report): void {
  if (step.action) report(['action'], 'A group chat cannot have an action.', 'Remove `action`.');
  if (step.maxSeconds) {
    report(
      ['maxSeconds'],
      'A group shares one clock, which starts when it meets.',
      'Use `talkMinutes`, `replyMinutes` or the `seconds` of its rounds.',
    );
  }
  if (step.opening && isParticipant(cast[0]!))
    report(['opening'], 'In a group, only a persona can have a fixed opening.', 'Put a persona first.');
  const personas = [...cast.map(({ persona }) => persona), study.personas[step.lobby?.standIn ?? '']];
  const ofEveryone = [personas, step.opening, cast.filter((seat) => !isParticipant(seat)).map(ownTexts)];
  const answer = placeholdersIn(ofEveryone).find(
    ({ name }) => answers.get(name.replace(/\.label$/, '')) ?? sourceOf(name) === 'scales',
  );
  if (answer) {
    report(
      ['cast'],
      `In a group, it is not clear whose answer a persona's {{${answer.name}}} is.`,
      "Move it to the `sees` of the persona's seat.",
    );
  }
}

const ownTexts = ({ name, side, brief }: Seat): unknown => [name, side, brief];

function checkCast(study: Study, placed: Placed<ChatStep>, answers: Answers, report: Report): void {
  const { cast = [], lobby } = placed.step;
  const armNames = armsOf(study).flatMap(namesOf);
  cast.forEach(({ persona, arms = [] }, index) => {
    if (persona !== ARMS_PERSONA) checkPersona(study, persona, ['cast', index, 'persona'], report);
    for (const name of arms.filter((other) => !armNames.includes(other)))
      report(['cast', index, 'arms'], `There is no arm "${name}".`, suggest(name, armNames));
  });
  checkPersona(study, lobby?.standIn, ['lobby', 'standIn'], report);
  if (study.personas[lobby?.standIn ?? '']?.kind === 'human')
    report(
      ['lobby', 'standIn'],
      'A stand-in must be a model or a script.',
      'Use `ifSomeoneLeaves: replace`.',
    );
  checkSame(lobby?.same, placed, answers, (path, problem, fix) => report(['lobby', ...path], problem, fix));
}

function checkContinues(study: Study, placed: Placed<ChatStep>, report: Report): void {
  const { step, arms, repeat } = placed;
  const chats = stepsBefore(outlineOf(study), step).filter(
    (other): other is Placed<ChatStep> => other.step.kind === 'chat',
  );
  const earlier = chats.find((other) => other.step.id === step.continues);
  const fault = (problem: string, fix: string): void => report(['continues'], problem, fix);
  if (!earlier) {
    const ids = chats.map((other) => other.step.id);
    return fault(`There is no earlier chat "${step.continues}".`, suggest(step.continues ?? '', ids));
  }
  if (earlier.repeat && earlier.repeat !== repeat)
    fault('That chat is repeated, so it is not clear which to continue.', 'Put both in the same repeat.');
  const partners = (cast: Seat[]): string =>
    cast
      .map(({ id, personaId }) => `${id} ${personaId}`)
      .toSorted()
      .join();
  for (const arm of arms) {
    const cast = castOf(study, arm, step);
    if (!earlier.arms.some(({ id }) => id === arm.id))
      return fault(`Arm "${arm.id}" does not have that chat.`, 'Give both steps the same `arms`.');
    if (hasPersuader(cast))
      return fault('A human persuader goes on to other people.', 'Give both chats a `cast` of participants.');
    if (partners(cast) !== partners(castOf(study, arm, earlier.step)))
      return fault('That chat has another partner.', 'Give both steps the same `persona` or `cast`.');
  }
}

function checkChat(study: Study, placed: Placed<ChatStep>, answers: Answers, report: Report): void {
  const { step, arms, repeat, role } = placed;
  if (role === 'persuader')
    report(['kind'], 'Human persuaders cannot have a chat step.', 'Use `kind: persuade`.');
  if (step.action && repeat)
    report(
      ['action'],
      'An action counts once per person, so it cannot be repeated.',
      'Move the chat out of the repeat.',
    );
  checkPersona(study, step.persona, ['persona'], report);
  checkCast(study, placed, answers, report);
  if (step.continues) checkContinues(study, placed, report);

  const casts = arms.map((arm) => ({ arm, cast: castOf(study, arm, step) }));
  for (const { arm, cast } of casts) {
    if (cast.length < 2 || cast.some(({ personaId }) => personaId === '')) {
      report(
        [],
        `Arm "${arm.id}" has nobody to chat with.`,
        "Give the arm a persona, or leave it out of this step's `arms`.",
      );
    } else if (!cast.some(isParticipant)) {
      report(['cast'], `Arm "${arm.id}" has no seat for a participant.`, 'Add a seat without `persona`.');
    } else if (cast.filter(isParticipant).length > MAX_SEATS) {
      report(['cast'], `A group has at most ${MAX_SEATS} participants.`, 'Remove some seats.');
    }
  }
  if (casts.some(({ cast }) => hasPersuader(cast))) checkPersuaderChat(step, report);
  const groups = casts.filter(({ cast }) => isGroupCast(cast));
  for (const { cast } of groups) checkGroup(study, step, cast, answers, report);
  if (groups.length > 0) checkMeeting(study, placed, report);
  if (step.lobby && groups.length === 0)
    report(['lobby'], 'Only a cast with several participants has a lobby.', 'Remove `lobby`.');
}

/** Faults in who takes part in chats, lobbies and `generate` steps. */
export function checkConversations(study: Study, answers: Answers, report: Report): void {
  for (const placed of outlineOf(study)) {
    const { step, path } = placed;
    const below: Report = (inner, problem, fix) => report([...path, ...inner], problem, fix);
    if (step.kind === 'generate') checkGenerate(study, step, below);
    if (step.kind === 'lobby') checkLobby(study, { ...placed, step }, answers, below);
    if (step.kind === 'chat') checkChat(study, { ...placed, step }, answers, below);
  }
}
