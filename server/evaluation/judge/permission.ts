import { UserError } from '../../../shared/errors.ts';
import type { TranscriptRubric } from '../../../shared/evaluation/rubric.ts';
import { isScripted, type ModelSettings } from '../../../shared/model.ts';
import { modelsOf } from '../../../shared/study/speakers.ts';
import type { Run } from '../../runs/run.ts';
import { actualRecipientOf } from '../../models/recipients.ts';

/** What the judge needs to know of a run, which an export says too. */
export type JudgedRun = Pick<Run, 'id' | 'study' | 'mode' | 'recipients' | 'hasHumans'>;

export function metOnlyScripted(run: JudgedRun): boolean {
  return modelsOf(run.study).every(isScripted) && !run.hasHumans;
}

/** The judge that was asked for or pinned. Only a run that met no real model falls back on the scripted one. */
export function judgeFor(run: JudgedRun, rubric: TranscriptRubric, asked?: ModelSettings): ModelSettings {
  const judge = asked ?? rubric.judge;
  if (judge) return judge;
  if (metOnlyScripted(run)) return { model: 'scripted:default' };
  throw new UserError(
    'invalid',
    'Name the judge with --model PROVIDER:NAME, or pin it in the rubric as `judge`.',
  );
}

export function needsNewConsent(run: JudgedRun, judge: ModelSettings): boolean {
  return run.mode !== 'simulated' && !isScripted(judge) && !run.recipients.includes(actualRecipientOf(judge));
}

/** Refuses to send people's words to anyone whom their consent form did not name. Says whether it was overruled. */
export function passConsent(run: JudgedRun, judge: ModelSettings, isAllowed = false): boolean {
  if (!needsNewConsent(run, judge)) return false;
  if (isAllowed) return true;
  const named = run.recipients.join(' and ') || 'no AI service';
  throw new UserError(
    'forbidden',
    `The consent form of ${run.id} named ${named}, and this judge would send transcripts to ${actualRecipientOf(judge)}. ` +
      'Choose another judge. If your ethics approval covers this one, add --allow-new-recipient, which is logged.',
  );
}
