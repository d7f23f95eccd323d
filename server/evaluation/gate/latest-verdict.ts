import { UserError } from '../../../shared/errors.ts';
import type { GateFile } from '../../../shared/evaluation/gate-file.ts';
import type { StoredVerdict } from '../../../shared/evaluation/gate-record.ts';
import type { Database } from '../../db/connect.ts';
import { hashesOf, thresholdChanges, whyVoid } from './hashes.ts';
import { whyOutdated } from './outdated.ts';
import { newestFirst, recordIn } from './run.ts';
import { storedVerdicts } from './verdicts.ts';

export type LatestVerdict = Omit<StoredVerdict, 'id' | 'voided'> & { id?: number };

/** The release's latest full verdict, if it still holds for the gate file as that is now. */
export async function latestVerdict(
  gate: GateFile,
  out?: string,
  database?: Database,
): Promise<LatestVerdict> {
  const stored = database ? await storedVerdicts(database.db, gate.release) : [];
  const records = newestFirst([
    ...stored.map(({ record }) => record),
    ...(await recordIn(out, gate.release)),
  ]);
  const record = records.find(({ screening }) => !screening);
  if (!record) {
    const screened = records.length > 0 ? ' A screening does not count as one.' : '';
    throw new UserError(
      'not-found',
      `${gate.release} has no verdict.${screened} Run the gate, or name its --data or --out.`,
    );
  }
  const now = hashesOf(gate);
  const moved = thresholdChanges(gate, [{ ...record, thresholdChanges: [] }], false);
  const problem =
    whyVoid(record, now) ??
    (record.hashes.thresholds === now.thresholds
      ? whyOutdated(record, records, gate)
      : ['The suites changed after this verdict.', ...moved].join(' '));
  if (problem) {
    throw new UserError(
      'conflict',
      `The verdict ${record.verdict} of ${gate.release} is void. ${problem} Run the gate again.`,
    );
  }
  return stored.find((verdict) => verdict.record.decidedAt === record.decidedAt) ?? { record, closures: [] };
}
