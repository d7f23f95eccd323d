import { type Exit, EXITS } from '../../../shared/endings.ts';
import type { Role } from '../../../shared/steps/kind.ts';
import type { Pay } from '../../../shared/study/recruit.ts';
import { feeOwed, minutesOf, paysInFull } from '../../../shared/study/fees.ts';
import type { Run } from '../../runs/run.ts';
import { studyLink } from '../links.ts';

const CODE_TYPES: Partial<Record<Exit, string>> = {
  completed: 'COMPLETED',
  'no-consent': 'NO_CONSENT',
  'wrong-device': 'INCOMPATIBLE_DEVICE',
};

const RETURN_REASONS: Partial<Record<Exit, string>> = {
  'no-consent': 'Did not consent',
  full: 'The study was full',
  ineligible: 'Not eligible for this study',
  'wrong-device': 'The device is not supported',
  'screened-out': 'Did not match the study',
};

export interface ProlificFilter {
  filter_id: string;
  selected_values?: string[];
  selected_range?: { lower?: number; upper?: number };
}

/** What Prolific should do with a submission that comes with this exit's code. */
export function actionFor(run: Run, role: Role, exit: Exit): { action: string; return_reason?: string } {
  if (!paysInFull(run, role, exit)) {
    return { action: 'REQUEST_RETURN', return_reason: RETURN_REASONS[exit] ?? "Didn't finish the study" };
  }
  return { action: run.study.recruit.prolific?.autoApprove ? 'AUTOMATICALLY_APPROVE' : 'MANUALLY_REVIEW' };
}

export function declaredFilters({ study }: Run): ProlificFilter[] {
  return study.recruit.filters.map(({ id, values, min, max }) =>
    values?.length
      ? { filter_id: id, selected_values: values.map(String) }
      : { filter_id: id, selected_range: { lower: min, upper: max } },
  );
}

export interface DraftFacts {
  origin: string;
  role: Role;
  pay: Pay;
  places: number;
  filters: ProlificFilter[];
}

export function draftBody(run: Run, { origin, role, pay, places, filters }: DraftFacts): object {
  const { title, recruit } = run.study;
  return {
    name: title,
    internal_name: role === 'persuader' ? `${run.id} (persuaders)` : run.id,
    description: recruit.listing ?? title,
    external_study_url: studyLink(origin, run, role),
    prolific_id_option: 'url_parameters',
    total_available_places: places,
    estimated_completion_time: Math.ceil(minutesOf(pay, run.wave)),
    reward: feeOwed(pay, run.wave, role, 'completed'),
    device_compatibility: recruit.devices.map((device) => (device === 'phone' ? 'mobile' : device)),
    completion_codes: EXITS.map((exit) => ({
      code: run.codes[exit],
      code_type: CODE_TYPES[exit] ?? 'OTHER',
      actions: [actionFor(run, role, exit)],
    })),
    filters,
    project: recruit.prolific?.project,
  };
}
