import { formatPeople } from '../../../shared/format.ts';
import { debriefsCsv, listUndebriefed, markSent } from '../../ethics/debriefs.ts';
import { writePrivately } from '../../pay/copies.ts';
import { readTable } from '../../tables/read.ts';
import { actOn } from '../acting.ts';

export interface DebriefOptions {
  data: string;
  out?: string;
  sent?: string;
}

export function debriefs(study: string, options: DebriefOptions): Promise<void> {
  return actOn(study, options, async (db, acting) => {
    const { out, sent } = options;
    if (sent !== undefined) {
      const required = ['participant', 'run'] as const;
      const table = await readTable(sent, { required });
      return console.log(
        `Marked ${formatPeople(await markSent(db, acting, table.records(required)))} as debriefed.`,
      );
    }
    const rows = await listUndebriefed(db, acting);
    if (rows.length === 0) return console.error('Everyone who has left has had the debrief.');
    if (out === undefined) process.stdout.write(debriefsCsv(rows));
    else await writePrivately(out, debriefsCsv(rows));
    console.error(
      `${formatPeople(rows.length)} left without the debrief. Send each their text, then run: ` +
        `suasion debriefs ${acting.run.study.id} --sent ${out ?? 'FILE'}`,
    );
  });
}
