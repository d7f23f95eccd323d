// The pre-flight list's lines on a study that runs within a survey.
import type { Check } from '../../shared/console/preflight.ts';
import { isFreeText, measureName, parametersOf } from '../../shared/study/link.ts';
import { outlineOf } from '../../shared/study/outline.ts';
import { recipientsOf } from '../../shared/study/speakers.ts';
import type { Study } from '../../shared/study/study.ts';
import { fill, placeholdersIn } from '../../shared/study/template.ts';
import { studyValues } from '../flow/scope.ts';

const note = (id: string, title: string, details: string[]): Check[] =>
  details.length > 0 ? [{ id, title, status: 'warn', details }] : [];

function hostNotes(study: Study, wave: number): Check[] {
  const { host } = study.recruit;
  const steps = outlineOf(study)
    .filter((placed) => placed.wave === wave && placed.role === 'participant')
    .map(({ step }) => step);
  const values = studyValues({ study, wave }, 'participant');
  // What differs between people stays a placeholder, for the researcher to reword.
  const quoted = (...texts: string[]): string[] =>
    fill(texts, (name) => values(name) ?? `{{${name}}}`)
      .flatMap((text) => text.split(/\n+/))
      .map((line) => `> ${line}`);
  const recipients = recipientsOf(study);
  const providers =
    recipients.length > 0
      ? [`To produce replies, your messages and answers may be sent to: ${recipients.join(', ')}.`]
      : [];
  return steps.flatMap((step) => {
    if (step.kind === 'consent' && host?.consent) {
      return note('host-consent', 'Consent in survey', [
        'People who come from the survey are not asked again. Its consent form must say:',
        ...quoted(step.text, ...providers, ...step.statements),
      ]);
    }
    if (step.kind !== 'debrief' || !host?.debrief) return [];
    const corrections =
      'People see their disclosures as soon as the Suasion part ends. Ask any question that these could influence before then.';
    return note('host-debrief', 'Debrief in survey', [
      "People who finish get no general debrief here. The survey's last page must say:",
      ...quoted(step.text),
      ...(steps.some(({ disclosure }) => disclosure) ? [corrections] : []),
    ]);
  });
}

function linkNotes(study: Study): string[] {
  const inPrompts = new Set(placeholdersIn(study.personas).map(({ name }) => name));
  const free = parametersOf(study)
    .filter(isFreeText)
    .map(measureName)
    .filter((name) => inPrompts.has(name));
  return [
    ...(study.assign
      ? [`The survey assigns the arm, as ${study.assign.from}. Suasion does not balance the arms.`]
      : []),
    ...free.map(
      (name) =>
        `${name} is free text that people can edit, and a model reads it. List its \`values\` if you can.`,
    ),
  ];
}

export function hostChecks(study: Study, wave: number): Check[] {
  const origins = study.recruit.embed?.origins;
  const details = [
    `Only ${origins?.join(', ')} may frame the study.`,
    `For the code to paste, see: suasion codes ${study.id}`,
  ];
  return [
    ...(origins ? [{ id: 'embed', title: 'Framing', status: 'pass' as const, details }] : []),
    ...hostNotes(study, wave),
    ...note('link', 'Values in the link', linkNotes(study)),
  ];
}
