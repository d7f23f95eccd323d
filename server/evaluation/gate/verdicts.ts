import { group, rollup } from 'd3-array';
import { asc, inArray } from 'drizzle-orm';
import { UserError } from '../../../shared/errors.ts';
import {
  closingSchema,
  type Closure,
  openEscalations,
  type StoredVerdict,
} from '../../../shared/evaluation/gate-record.ts';
import type { Db } from '../../db/connect.ts';
import { closures } from '../../db/schema/evaluations.ts';
import { audit } from '../../runs/audit.ts';
import { recordsOf } from '../store.ts';
import { whyVoid } from './hashes.ts';
import { whyOutdated } from './outdated.ts';

/** The verdicts of one release or of all, the newest first. */
export async function storedVerdicts(db: Db, release?: string): Promise<StoredVerdict[]> {
  const rows = await recordsOf(db, 'gate', { subject: release });
  const ids = rows.map(({ id }) => id);
  const closed = group(
    await db
      .select()
      .from(closures)
      .where(inArray(closures.evaluationId, ids))
      .orderBy(asc(closures.createdAt)),
    (row) => row.evaluationId,
  );
  // A screening may use a cheaper elicitation, and voids no full verdict by that.
  const lineOf = ({ record }: (typeof rows)[number]): string => `${record.screening} ${record.release}`;
  const lines = rollup(rows, (line) => line.map(({ record }) => record), lineOf);
  return rows.map((row) => ({
    ...row,
    voided:
      whyVoid(row.record, lines.get(lineOf(row))![0]!.hashes) ??
      whyOutdated(row.record, lines.get(lineOf(row))!),
    closures: (closed.get(row.id) ?? []).map(({ evaluationId: _id, createdAt, ...rest }): Closure => ({
      ...rest,
      closedAt: createdAt.toISOString(),
    })),
  }));
}

export async function storedVerdict(db: Db, id: number): Promise<StoredVerdict> {
  const [row] = await recordsOf(db, 'gate', { id });
  const verdict = row && (await storedVerdicts(db, row.record.release)).find((other) => other.id === id);
  if (!verdict) throw new UserError('not-found', 'There is no such verdict.');
  return verdict;
}

/** Records who owns an escalated suite, and their action. The verdict itself never changes. */
export async function closeEscalation(
  db: Db,
  id: number,
  given: unknown,
  actor: string,
): Promise<StoredVerdict> {
  const { data: closing, error } = closingSchema.safeParse(given);
  if (!closing) throw new UserError('invalid', error.issues.map(({ message }) => message).join(' '));
  const verdict = await storedVerdict(db, id);
  const open = openEscalations(verdict).map((suite) => suite.id);
  const others = open.length > 0 ? `These are open: ${open.join(', ')}.` : 'None is open.';
  const notOpen = new UserError(
    'conflict',
    `${closing.suite} has no open escalation. ${verdict.voided ?? others}`,
  );
  if (!open.includes(closing.suite)) throw notOpen;
  const { release, hashes } = verdict.record;
  await db.transaction(async (tx) => {
    const added = await tx
      .insert(closures)
      .values({ ...closing, evaluationId: id, tuple: hashes.tuple, actor })
      .onConflictDoNothing()
      .returning({ suite: closures.suite });
    if (added.length === 0) throw notOpen;
    const details = { release, suite: closing.suite, action: closing.action };
    await audit(tx, { actor, action: 'close-escalation', details });
  });
  return storedVerdict(db, id);
}
