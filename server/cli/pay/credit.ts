import { UserError } from '../../../shared/errors.ts';
import { formatPeople } from '../../../shared/format.ts';
import { grantOwedCredit } from '../../pay/credit.ts';
import { csvLine } from '../../tables/write.ts';
import { actOn } from '../acting.ts';

export interface CreditOptions {
  data: string;
  granted?: string[];
}

export function credit(study: string, options: CreditOptions): Promise<void> {
  return actOn(study, options, async (db, acting) => {
    const { credited, failed } = await grantOwedCredit(db, acting, options.granted ?? []);
    if (credited + failed.length === 0) return console.error('Nobody is owed credit on SONA.');
    console.error(`Credited ${formatPeople(credited)}.`);
    if (failed.length === 0) return;
    const rows = failed.map(({ surveyCode, run, problem }) => [surveyCode, run, problem]);
    process.stdout.write([['survey_code', 'run', 'problem'], ...rows].map(csvLine).join(''));
    throw new UserError(
      'conflict',
      `Still owed credit: ${formatPeople(failed.length)}. Grant it on SONA, then name their codes with --granted.`,
    );
  });
}
