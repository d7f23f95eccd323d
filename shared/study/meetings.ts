// A group is formed at one step, and can meet again at later ones.
import type { ChatStep } from '../steps/chat.ts';
import type { LobbyStep } from '../steps/lobby.ts';
import type { PlacedStep } from './outline.ts';

/** The steps that come before this one, whichever order the file gives the waves in. */
export function stepsBefore(outline: Iterable<PlacedStep>, { id }: { id: string }): PlacedStep[] {
  const inOrder = [...outline].toSorted((a, b) => a.wave - b.wave);
  return inOrder.slice(
    0,
    inOrder.findIndex(({ step }) => step.id === id),
  );
}

/** The step at which a chat's group was formed, if that was before the chat: a lobby, or a chat that it continues. */
export function formedAt(outline: Iterable<PlacedStep>, chat: ChatStep): PlacedStep | undefined {
  const before = stepsBefore(outline, chat);
  const earlier = before.find(({ step }) =>
    chat.continues ? step.id === chat.continues : step.kind === 'lobby' && step.for === chat.id,
  );
  return earlier?.step.kind === 'chat' ? (formedAt(before, earlier.step) ?? earlier) : earlier;
}

/** The chat whose seats are filled at this step. */
export function chatFor(outline: Iterable<PlacedStep>, lobby: LobbyStep): ChatStep | undefined {
  const step = [...outline].find((placed) => placed.step.id === lobby.for)?.step;
  return step?.kind === 'chat' ? step : undefined;
}
