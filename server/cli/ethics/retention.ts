import { UserError } from '../../../shared/errors.ts';
import { formatPeople } from '../../../shared/format.ts';
import { liveRunsOf } from '../../recruit/recruits.ts';
import { type Hold, HOLDS, planRetention, type RetentionPlan } from '../../ethics/retention/plan.ts';
import { removeIds } from '../../ethics/retention/remove.ts';
import { actOn } from '../acting.ts';
import { confirm } from '../confirm.ts';

export interface RetentionCommandOptions {
  data: string;
  olderThan?: number;
  force?: boolean;
  yes?: boolean;
}

function holdsText({ holds }: RetentionPlan): string {
  return Object.entries(holds)
    .map(([hold, count]) => `\n  ${formatPeople(count)}: ${HOLDS[hold as Hold]}`)
    .join('');
}

export function retention(study: string, options: RetentionCommandOptions): Promise<void> {
  const { olderThan: olderThanDays, force, yes } = options;
  return actOn(study, options, async (db, acting) => {
    const { id } = acting.run.study;
    let plan = await planRetention(db, await liveRunsOf(db, id), { olderThanDays, force });
    if (plan.remove.length > 0) {
      const facts = `This removes the ids of ${formatPeople(plan.remove.length)} from ${id}, and deletes the paid files that name them.`;
      await confirm(
        force && plan.held > 0 ? `${facts} Among them:${holdsText(plan)}` : facts,
        'It cannot be undone.',
        yes,
      );
      const removal = await removeIds(db, acting, { olderThanDays, force });
      plan = removal.plan;
      for (const path of removal.deleted) console.error(`Deleted ${path}`);
      for (const path of removal.edited)
        console.error(`Kept ${path}, which has been edited. It may hold ids.`);
      for (const path of removal.unpaid)
        console.error(`Kept ${path}, which is not marked as paid. It holds ids.`);
      console.error('Backups, downloads, debrief lists and exports made with --with-ids still hold ids.');
    }
    const recent = plan.tooRecent > 0 ? ` Too recent: ${formatPeople(plan.tooRecent)}.` : '';
    console.log(`Removed the ids of ${formatPeople(plan.remove.length)}.${recent}`);
    if (force || plan.held === 0) return;
    throw new UserError(
      'conflict',
      `Kept the ids of ${formatPeople(plan.held)}:${holdsText(plan)}\nResolve that first, or add --force.`,
    );
  });
}
