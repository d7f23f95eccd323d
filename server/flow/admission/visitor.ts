import { desc, eq, sql } from 'drizzle-orm';
import { UserError } from '../../../shared/errors.ts';
import type { Role } from '../../../shared/steps/kind.ts';
import type { Device } from '../../../shared/study/recruit.ts';
import { batchedPerDb } from '../../db/batch.ts';
import type { Db } from '../../db/connect.ts';
import { prepared } from '../../db/prepared.ts';
import { linkSecrets } from '../../db/schema/payments.ts';
import { quotas, runs, type RunStatus } from '../../db/schema/runs.ts';
import { identify } from '../../recruit/arrival.ts';
import { modelStatus, type Restrictions, restrictionsFrom } from '../../runs/restrictions.ts';
import { loadRun, type Run } from '../../runs/run.ts';
import { type Identity, recognise } from './identity.ts';

/** What the server knows of a browser that has opened a link. */
export interface Caller {
  /** The page's path and query. */
  link: string;
  /** A hash of its cookie. */
  browser: string;
  origin: string;
  device: Device;
}

/** Someone who has come to the latest run behind a link, enrolled or not. */
export interface Visitor extends Caller, Identity {
  run: Run;
  role: Role;
  query: URLSearchParams;
  status: RunStatus;
  hasRoom: boolean;
  restrictions: Restrictions;
  /** Undefined for a study that has issued no link. */
  linkSecret: string | undefined;
}

const runsAt = prepared((db) => {
  const link = sql<string>`case ${quotas.role} when 'participant' then ${runs.link} else ${runs.persuaderLink} end`;
  return db
    .select({
      link,
      runId: runs.id,
      status: runs.status,
      quota: quotas,
      modelStatus,
      linkSecret: linkSecrets.secret,
    })
    .from(runs)
    .innerJoin(quotas, eq(quotas.runId, runs.id))
    .leftJoin(linkSecrets, eq(linkSecrets.study, runs.study))
    .where(sql`${link} = any(${sql.placeholder('codes')})`)
    .orderBy(desc(runs.createdAt));
});

// People follow a posted link in bursts, so those who arrive together share this query.
const latestRunAt = batchedPerDb(async (db, codes: string[]) => {
  const rows = await runsAt(db).execute({ codes: [...new Set(codes)] });
  return codes.map((code) => rows.find((row) => row.link === code));
});

/** The latest run behind a link's code. */
export async function runBehind(db: Db, code: string): Promise<Run | undefined> {
  const latest = await latestRunAt(db, code);
  return latest && loadRun(db, latest.runId);
}

/** Works out who has opened which link. It only reads. */
export async function loadVisitor(db: Db, caller: Caller): Promise<Visitor> {
  const [, code = '', search = ''] = /^\/s\/(\w+)\/?(?:\?([^#]*))?/.exec(caller.link) ?? [];
  const latest = await latestRunAt(db, code);
  if (!latest)
    throw new UserError('not-found', 'There is no study at this link. Please check that it is complete.');

  const run = await loadRun(db, latest.runId);
  const query = new URLSearchParams(search);
  const arrival = identify(run, query, caller.browser);
  const { role, taken, places, admitted, admissionCap } = latest.quota;
  const hasRoom = taken < places && admitted < admissionCap;
  const identity = await recognise(db, run, arrival, caller.browser);
  const linkSecret = latest.linkSecret ?? undefined;
  const restrictions = restrictionsFrom(run, latest.modelStatus);
  return {
    run,
    role,
    query,
    status: latest.status,
    hasRoom,
    restrictions,
    linkSecret,
    ...caller,
    ...identity,
  };
}
