import type { DraftPage, Name, StillPage } from '../../shared/console/draft-page.ts';
import { valueAt } from '../../shared/drafts/document.ts';
import { choiceLabel } from '../../shared/drafts/words.ts';
import { createRandom } from '../../shared/random.ts';
import { isGroup } from '../../shared/steps/block.ts';
import { definitionOf, type Step, type StepView } from '../../shared/steps/index.ts';
import { countCells, MAX_ARMS } from '../../shared/study/arms.ts';
import { Answers } from '../../shared/study/checks/answers.ts';
import { fixedNamesAt, itemNames } from '../../shared/study/checks/placeholders.ts';
import { entriesOf, outlineOf, type Placed, type PlacedStep, repeatsOf } from '../../shared/study/outline.ts';
import { analysableMeasuresOf } from '../../shared/study/analysis/scales.ts';
import { settingsOf } from '../../shared/study/settings.ts';
import { speakersOf } from '../../shared/study/speakers.ts';
import type { Study } from '../../shared/study/study.ts';
import { lookOf } from '../flow/page.ts';
import { drawRounds } from '../flow/route/rounds.ts';
import { scopeOf } from '../flow/scope.ts';
import type { StepContext } from '../flow/steps/behaviour.ts';
import { behaviourOf } from '../flow/steps/index.ts';
import { freeze } from '../runs/freeze.ts';
import { runFrom } from '../runs/run.ts';
import { parseDraft } from './draft-study.ts';
import type { StudyFiles } from './template.ts';

const LABEL_LENGTH = 70;
const SOURCES: Partial<Record<string, string>> = {
  item: 'This item',
  arm: 'This arm',
  flags: 'Quality',
  scales: 'Scale',
};

/** A name such as `before.attitude` as the forms list it: "Your view: Towns should plant…". */
function named(study: Study, name: string, wording?: string): Name {
  const [source = '', ...rest] = name.split('.');
  if (rest.length === 0) return { name, label: choiceLabel(name) };
  const title = outlineOf(study).find(({ step }) => step.id === source)?.step.title;
  const isPlain = (text?: string): text is string => text !== undefined && !text.includes('{{');
  const words = isPlain(wording) ? wording : choiceLabel(rest.join(' '));
  const short = words.length > LABEL_LENGTH ? `${words.slice(0, LABEL_LENGTH)}…` : words;
  return { name, label: `${SOURCES[source] ?? (isPlain(title) ? title : choiceLabel(source))}: ${short}` };
}

function placeholdersAt(study: Study, answers: Answers, at: Placed): Name[] {
  const { step } = at;
  const definition = isGroup(step) ? undefined : definitionOf(step);
  const over = isGroup(step) ? step.id : definition?.perItem?.(step)?.repeat;
  const fixed = [
    ...itemNames(repeatsOf(study).find(({ id }) => id === over)),
    ...fixedNamesAt(study, at),
    ...(definition?.placeholders ?? []),
  ];
  const earlier =
    step.kind === 'consent'
      ? []
      : answers.before(at).filter(({ repeat }) => !repeat || repeat === at.repeat?.id);
  return [
    ...earlier.flatMap(({ name, wording, labels }) => {
      const own = named(study, name, wording);
      return labels ? [{ name: `${name}.label`, label: `${own.label} (in words)` }, own] : [own];
    }),
    ...[...new Set(fixed)].map((name) => named(study, name)),
  ];
}

/** A step with every one of its parts shown, as no answer is there to decide. */
function withoutConditions(step: Step): Step {
  const copy = structuredClone(step);
  for (const { path } of definitionOf(step).conditions?.(step) ?? [])
    Reflect.deleteProperty(valueAt(copy, path.slice(0, -1)) as object, path.at(-1)!);
  return copy;
}

class NeedsParticipant extends Error {}

/** Draws a page with the code that draws it for participants. Of one that needs a real person, only the text is drawn. */
async function draw(
  study: Study,
  placed: PlacedStep,
  arm: string | null,
): Promise<Pick<DraftPage, 'page' | 'isPartial'>> {
  const row = { id: study.id, ...freeze(study), wave: placed.wave, mode: 'preview', seed: 'still' };
  const run = runFrom(row as unknown as Parameters<typeof runFrom>[0]);
  const draws = Object.fromEntries(
    repeatsOf(study).map((repeat) => [repeat.id, drawRounds(repeat, createRandom(repeat.id))]),
  );
  const measures = [...run.measures.keys()].map((name) => ({ name, item: null, value: `[${name}]` }));
  const instance = { ...placed, round: 0 };
  const scope = scopeOf(run, { pseudonym: '', role: placed.role, arm, draws }, instance, measures);
  const context = new Proxy({ run, instance, scope, measures, timedOut: false } as unknown as StepContext, {
    get(known, key: keyof StepContext) {
      if (key in known) return known[key];
      throw new NeedsParticipant();
    },
  });
  const step = withoutConditions(placed.step);
  let view: StepView | undefined;
  try {
    view = await behaviourOf(step).view(step, context);
  } catch (error) {
    if (!(error instanceof NeedsParticipant)) throw error;
  }
  const text = 'text' in step ? scope.fill(step.text ?? '') : '';
  const position = outlineOf(study).findIndex((other) => other.step.id === step.id);
  const page: StillPage = {
    ...lookOf(run),
    screen: {
      type: 'step',
      position,
      progress: 0,
      waitMs: 0,
      title: scope.fill(step.title),
      step: view ?? { kind: 'text', text },
    },
  };
  return { page: { ...page }, isPartial: !view };
}

/** What the forms need for one step of a draft, or for the study as a whole. Faulty parts are passed over. */
export async function describePage(
  request: StudyFiles & { step?: string; arm?: string },
): Promise<DraftPage> {
  const { readable: study, faults } = await parseDraft(request);
  const blank = { measures: [], placeholders: [], settings: [], arms: [], page: null, isPartial: false };
  if (!study || countCells(study.factors) > MAX_ARMS) return blank;
  const answers = new Answers(study);
  const at = entriesOf(study).find(({ step }) => step.id === request.step);
  const speaksAt = at ?? speakersOf(study)[0]?.placed;
  const earlier = new Set(at && answers.before(at).map(({ name }) => name));
  const measures = [...analysableMeasuresOf(study).values()].filter(({ name }) => {
    const source = answers.get(name)?.placed;
    return !at || !source || source.step === at.step || earlier.has(name);
  });
  const fixed = at ? fixedNamesAt(study, at).filter((name) => /^(arm|item)\./.test(name)) : [];
  const placeholders = speaksAt ? placeholdersAt(study, answers, speaksAt) : [];
  // Only one person's items are drawn, and a long bank is slow to freeze.
  for (const repeat of repeatsOf(study)) repeat.bank = repeat.bank.slice(0, repeat.sample);
  const arms = at?.arms ?? [];
  const arm = arms.find(({ id }) => id === request.arm) ?? arms[0];
  let drawn: Partial<DraftPage> = {};
  try {
    if (at && !isGroup(at.step)) drawn = await draw(study, { ...at, step: at.step }, arm?.id ?? null);
  } catch (error) {
    // What draws a page counts on a study that has passed its checks.
    if (faults.length === 0) throw error;
  }
  return {
    ...blank,
    measures: [
      ...measures.map(({ name, wording, type, values, labels }) => ({
        ...named(study, name, wording),
        type,
        values,
        labels,
      })),
      ...fixed.map((name) => ({ ...named(study, name), type: 'text' })),
    ],
    placeholders,
    settings: [...settingsOf(study).keys()].map((name) => named(study, name)),
    arms: arms.map(({ id, label }) => ({ name: id, label: label ?? id })),
    ...drawn,
  };
}
