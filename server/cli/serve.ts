import { usesScriptedModel } from '../../shared/study/speakers.ts';
import { ownerLink } from '../console/auth/invitations.ts';
import { consoleRoutes } from '../console/router.ts';
import { withDatabase } from '../db/connect.ts';
import { log } from '../log.ts';
import { studyLink } from '../recruit/links.ts';
import { launchRun } from '../launch/launch.ts';
import { rememberOrigin } from '../runs/origin.ts';
import { TERMINAL } from '../runs/audit.ts';
import type { Run } from '../runs/run.ts';
import { loadStudy, mediaOfStudy, shippedStudies } from '../study/load.ts';
import { startServer } from '../web/server.ts';

export interface ServeOptions {
  port: number;
  host: string;
  publicUrl?: string;
  data: string;
}

/** Resolves at the first Ctrl-C or SIGTERM. npm passes Ctrl-C on a second time, so a repeat is ignored. */
function stopRequested(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => resolve());
  });
}

function previewLines(origin: string, run: Run): string[] {
  const model = usesScriptedModel(run.study) ? ' (scripted model)' : '';
  const lines = [`  ${run.study.id.padEnd(18)} ${studyLink(origin, run)}${model}`];
  return run.hasHumans
    ? [...lines, `  ${'  as persuader'.padEnd(18)} ${studyLink(origin, run, 'persuader')}`]
    : lines;
}

export async function serve(names: string[], options: ServeOptions): Promise<void> {
  const studies = await Promise.all(
    (names.length > 0 ? names : [...shippedStudies().values()]).map(async (name) => ({
      study: await loadStudy(name),
      readMedia: mediaOfStudy(name),
    })),
  );
  await withDatabase(options, async (database) => {
    const stopped = stopRequested();
    const previews: Run[] = [];
    for (const { study, readMedia } of studies)
      previews.push(await launchRun(database.db, study, { mode: 'preview', actor: TERMINAL, readMedia }));
    const server = await startServer(database, { ...options, researcherRoutes: consoleRoutes });
    await rememberOrigin(database.db, server.origin);
    const firstLink = await ownerLink(database.db, server.origin);
    const lines = [
      `Suasion is running at ${server.origin}`,
      '',
      'Try a study. Previews never count as data:',
      ...previews.flatMap((run) => previewLines(server.origin, run)),
      '',
      firstLink ? 'Create your account in the console. This link works once:' : 'Open the console:',
      `  ${firstLink ?? `${server.origin}/console`}`,
    ];
    log.info({ port: server.port }, 'Started.');
    console.log(lines.join('\n'));
    await stopped;
    log.info('Stopping once the replies in progress are finished.');
    await server.close();
    log.info('Stopped.');
  });
}
