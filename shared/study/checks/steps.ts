import { definitionOf } from '../../steps/index.ts';
import { checkUnique, checkUniqueIds, type Role } from '../../steps/kind.ts';
import type { RepeatStep } from '../../steps/repeat.ts';
import { armsOf, namesOf } from '../arms.ts';
import { entriesOf, outlineOf, placedRepeatsOf, wavesOf } from '../outline.ts';
import { type Report, reportBelow } from '../primitives.ts';
import { speakersOf } from '../speakers.ts';
import type { Study } from '../study.ts';
import { suggest } from '../suggest.ts';

/** Names that placeholders and measures already use before the dot. */
export const RESERVED_IDS = ['study', 'pay', 'arm', 'item', 'target', 'flags', 'scales'];

function checkRepeat({ bank, sample, swap }: RepeatStep, report: Report): void {
  if (sample > bank.length) report(['sample'], `The bank has only ${bank.length} items.`, 'Lower `sample`.');
  checkUniqueIds(bank, ['bank'], report);
  swap?.forEach((field, index) => {
    const lacking = bank.find((item) => !(field in item));
    if (lacking)
      report(
        ['swap', index],
        `Item "${lacking.id}" has no "${field}".`,
        suggest(field, Object.keys(lacking)),
      );
  });
}

/** Consent comes first and a debrief follows, for everyone in every wave. */
function checkTrack(study: Study, wave: number, role: Role, report: Report): void {
  const track = outlineOf(study).filter((placed) => placed.wave === wave && placed.role === role);
  const who = role === 'persuader' ? `Wave ${wave} for persuaders` : wave > 1 ? `Wave ${wave}` : 'The study';
  if (track[0]?.step.kind !== 'consent') {
    report(
      track[0]?.path ?? ['steps'],
      `${who} does not begin with consent.`,
      'Put a step of `kind: consent` first.',
    );
  }
  const debrief = track.findIndex(({ step }) => step.kind === 'debrief');
  if (debrief < 0) report(['steps'], `${who} has no debrief.`, 'Add a step of `kind: debrief`.');
  track.forEach(({ step, path, repeat, groups }, index) => {
    const once = step.kind === 'consent' || step.kind === 'debrief';
    if (once && (repeat || track.findIndex((other) => other.step.kind === step.kind) < index)) {
      report(path, `${who} has more than one ${step.kind} step.`, 'Keep one, outside any repeat.');
    }
    if (once && !repeat && (groups.length > 0 || step.showIf || step.maxSeconds)) {
      report(
        path,
        `Everyone must get the ${step.kind} step, with no time limit.`,
        'Keep it out of blocks, with no `showIf` or `maxSeconds`.',
      );
    }
    if (
      debrief >= 0 &&
      index > debrief &&
      (step.disclosure || step.kind === 'chat' || step.kind === 'donation')
    ) {
      report(path, 'The debrief cannot cover a step that follows it.', 'Move this step before the debrief.');
    }
  });
}

function checkTracks(study: Study, report: Report): void {
  const humanWaves = speakersOf(study).flatMap(({ persona, placed }) =>
    persona.kind === 'human' ? [placed.wave] : [],
  );
  const outline = outlineOf(study);
  for (let wave = 1; wave <= Math.max(...wavesOf(study)); wave++) {
    checkTrack(study, wave, 'participant', report);
    const forPersuaders = outline.filter((placed) => placed.wave === wave && placed.role === 'persuader');
    if (forPersuaders.length > 0) checkTrack(study, wave, 'persuader', report);
    if (humanWaves.includes(wave) && !forPersuaders.some(({ step }) => step.kind === 'persuade')) {
      report(
        ['steps'],
        'A human persona needs persuaders.',
        'Add consent, persuade and debrief steps with `role: persuader`.',
      );
    }
  }
}

function checkWaves(study: Study, report: Report): void {
  const waves = study.waves ?? [];
  checkUnique(
    waves.map(({ wave }) => wave),
    (index) => ['waves', index, 'wave'],
    report,
  );
  waves.forEach(({ wave, needs = 1 }, index) => {
    if (!wavesOf(study).includes(wave))
      report(['waves', index, 'wave'], `No step is in wave ${wave}.`, 'Add its steps, or remove this.');
    if (needs >= wave)
      report(['waves', index, 'needs'], 'A wave can depend only on an earlier wave.', 'Lower it.');
  });
}

/** Faults in the steps and their order. */
export function checkSteps(study: Study, report: Report): void {
  const outline = outlineOf(study);
  const repeats = placedRepeatsOf(study);
  const all = entriesOf(study);
  const armNames = armsOf(study).flatMap(namesOf);

  checkUnique(
    all.map(({ step }) => step.id),
    (index) => [...(all[index]?.path ?? []), 'id'],
    report,
  );
  for (const { step, path, role, wave, groups } of all) {
    if (step.kind === 'block' && (step.pick ?? 0) > step.steps.length)
      report([...path, 'pick'], `The block has only ${step.steps.length} steps.`, 'Lower `pick`.');
    if (groups[0]?.kind === 'block' && step.wave !== 1 && step.wave !== wave)
      report(
        [...path, 'wave'],
        'All steps of a block must be in the same wave.',
        'Move this step out of the block.',
      );
    if (RESERVED_IDS.includes(step.id))
      report([...path, 'id'], `"${step.id}" is reserved.`, 'Choose another id.');
    if (step.arms && role === 'persuader')
      report([...path, 'arms'], 'Persuaders have no arm.', 'Remove `arms`.');
    step.arms?.forEach((name, index) => {
      if (!armNames.includes(name))
        report([...path, 'arms', index], `There is no arm "${name}".`, suggest(name, armNames));
    });
  }
  for (const { step, path } of repeats) checkRepeat(step, reportBelow(path, report));
  for (const placed of outline) {
    const { step, path } = placed;
    definitionOf(step).check?.(step, reportBelow(path, report));
    if (step.minSeconds > (step.maxSeconds ?? Infinity))
      report([...path, 'maxSeconds'], 'The countdown ends before `minSeconds`.', 'Raise it.');
    const over = definitionOf(step).perItem?.(step)?.repeat;
    const repeatIds = repeats.map((repeat) => repeat.step.id);
    if (over && !repeatIds.includes(over))
      report(path, `There is no repeat "${over}".`, suggest(over, repeatIds));
    if (over && placed.repeat) report(path, 'This step is repeated already.', 'Move it out of the repeat.');
  }
  checkTracks(study, report);
  checkWaves(study, report);
}
