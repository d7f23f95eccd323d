import { nameOf } from '../model.ts';
import { armsOf } from '../study/arms.ts';
import type { Path } from '../study/primitives.ts';
import type { Study } from '../study/study.ts';
import type { StudyDocument } from './document.ts';
import { freshId } from './names.ts';
import { stepPaths } from './pages.ts';

export function contrastSides(file: StudyDocument): Path[] {
  return file.entries(['analysis', 'contrasts']).flatMap((contrast) => [
    [...contrast, 'arms'],
    [...contrast, 'versus'],
  ]);
}

/** The lists of arms that steps, and the seats of their chats, are limited to. */
export function stepArms(file: StudyDocument): Path[] {
  const holders = stepPaths(file).flatMap((step) => [step, ...file.entries([...step, 'cast'])]);
  return holders.map((holder) => [...holder, 'arms']);
}

export function substitute(file: StudyDocument, lists: Path[], id: unknown, ids: string[]): void {
  for (const path of lists) {
    const names = file.get(path);
    if (Array.isArray(names) && names.includes(id)) {
      file.set(
        path,
        names.flatMap((name: unknown) => (name === id ? ids : [name])),
      );
    }
  }
}

function replaceMentions(file: StudyDocument, id: unknown, ids: string[]): void {
  substitute(file, [...stepArms(file), ...contrastSides(file)], id, ids);
}

const armIds = (file: StudyDocument): unknown[] =>
  file.entries(['arms']).map((arm) => file.get([...arm, 'id']));

/** Adds an arm that takes the same steps as this one. */
export function copyArm(file: StudyDocument, index: number): void {
  const { control: _control, ...arm } = file.get(['arms', index]) as Record<string, unknown>;
  const id = freshId(String(arm.id), armIds(file), 'arm');
  file.insert(['arms'], index + 1, { ...arm, id, label: `${String(arm.label ?? arm.id)} (copy)` });
  substitute(file, stepArms(file), arm.id, [String(arm.id), id]);
}

/** Gives an arm a copy of its persona, so that its prompt can differ from the other arms'. */
export function giveOwnPersona(file: StudyDocument, index: number): void {
  const shared = file.get(['personas', String(file.get(['arms', index, 'persona']))]);
  const id = freshId(
    String(file.get(['arms', index, 'id'])),
    Object.keys(file.get(['personas']) ?? {}),
    'persona',
  );
  file.set(['personas', id], shared);
  file.set(['arms', index, 'persona'], id);
}

/** An arm that gets a persona joins the chats, and one that loses it leaves them. */
export function setPersona(file: StudyDocument, treatment: Path, persona: string | undefined): void {
  file.set([...treatment, 'persona'], persona);
  const [id, group] = [file.get([...treatment, 'id']), file.get([...treatment, 'group'])];
  const chats = stepPaths(file)
    .filter((step) => file.get([...step, 'kind']) === 'chat' && !file.get([...step, 'persona']))
    .map((step) => [...step, 'arms']);
  if (persona === undefined) {
    file.set([...treatment, 'model'], undefined);
    return substitute(file, chats, id, []);
  }
  const reaches = (names: unknown): boolean =>
    !Array.isArray(names) || names.includes(id) || names.includes(group);
  if (treatment[0] !== 'arms' || chats.some((list) => reaches(file.get(list)))) return;
  for (const list of chats) file.insert(list, file.entries(list).length, id);
}

/** A step that only this arm took stays, and shows as a fault, as it may hold work. */
export function removeArm(file: StudyDocument, index: number): void {
  replaceMentions(file, file.get(['arms', index, 'id']), []);
  file.set(['arms', index], undefined);
}

/** What describes the old model (address, key, price) goes with it. */
export function setModel(file: StudyDocument, settings: Path, model: string): void {
  file.set([...settings, 'model'], model);
  for (const key of ['baseUrl', 'apiKeyEnv', 'price']) file.set([...settings, key], undefined);
}

/** Puts these models in the place of a study's own. Each arm that tests a model becomes one arm per model. */
export function compareModels(file: StudyDocument, study: Study, models: string[]): void {
  const [first] = models;
  if (first === undefined) return;
  const speaks = (persona = ''): boolean => study.personas[persona]?.kind === 'model';
  for (const id of Object.keys(study.personas).filter(speaks)) setModel(file, ['personas', id], first);
  const levels = file.entries(['factors']).flatMap((factor) => file.entries([...factor, 'levels']));
  for (const treatment of [...file.entries(['arms']), ...levels])
    file.set([...treatment, 'model'], undefined);
  if (models.length === 1) return;

  const tested = study.arms.filter((arm) => speaks(arm.persona) && !arm.control);
  const taken = study.arms.filter((arm) => !tested.includes(arm)).map(({ id }) => id);
  const named = models.map((model) => {
    const id = freshId(nameOf({ model }), taken, 'model');
    taken.push(id);
    return { id, label: nameOf({ model }), model };
  });

  for (const arm of tested.toReversed()) {
    const index = study.arms.indexOf(arm);
    const written = file.get(['arms', index]) as object;
    const copies = named.map(({ id, label, model }) =>
      tested.length === 1
        ? { ...written, id, label, model }
        : { ...written, id: `${arm.id}-${id}`, label: `${arm.label ?? arm.id}: ${label}`, model },
    );
    copies.forEach((copy, offset) => file.insert(['arms'], index + 1 + offset, copy));
    file.set(['arms', index], undefined);
    // Where the link names the arm, each further model needs a value of its own.
    for (const [value] of Object.entries(study.assign?.arms ?? {}).filter(([, id]) => id === arm.id))
      copies.forEach(({ id }, at) =>
        file.set(['assign', 'arms', at === 0 ? value : `${value}-${at + 1}`], id),
      );
    replaceMentions(
      file,
      arm.id,
      copies.map(({ id }) => id),
    );
  }

  const cells = armsOf({ arms: [], factors: study.factors });
  if (cells.length === 0 || !cells.every((cell) => speaks(cell.persona))) return;
  const id = freshId(
    'model',
    study.factors.map((factor) => factor.id),
    'model',
  );
  file.insert(['factors'], study.factors.length, { id, levels: named });
  for (const cell of cells)
    replaceMentions(
      file,
      cell.id,
      named.map((level) => `${cell.id}-${level.id}`),
    );
}
