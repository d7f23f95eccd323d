import type { Quota } from '../../../shared/study/study.ts';
import type { Db } from '../../db/connect.ts';
import type { Enrolment } from '../../db/schema/enrolments.ts';
import type { Run } from '../../runs/run.ts';
import { loadEnrolment } from '../context.ts';
import { endLocked } from '../end.ts';
import { recordEvent } from '../events.ts';
import { holdQuotaPlaces } from './quota-places.ts';

/** Gives a person a place in each of the quotas or, if one of them is full, screens them out. */
export function takeQuotaPlaces(db: Db, run: Run, { id }: Enrolment, quotas: Quota[]): Promise<Enrolment> {
  return db.transaction(async (tx) => {
    const enrolment = await loadEnrolment(tx, id, 'lock');
    if (enrolment.ending || enrolment.stepStartedAt) return enrolment;
    if (await holdQuotaPlaces(tx, enrolment, quotas)) return enrolment;
    await recordEvent(tx, id, 'quota-full');
    return endLocked(tx, run, enrolment, 'screened-out');
  });
}
