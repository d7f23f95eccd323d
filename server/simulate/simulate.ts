import type { Results } from '../../shared/results.ts';
import type { Study } from '../../shared/study/study.ts';
import { openThrowawayDatabase } from '../db/connect.ts';
import { followProxySettings } from '../proxy.ts';
import { checkEffects } from './effects.ts';
import type { SimulateOptions } from './waves.ts';

/** A dry run on a throwaway database, and then its export. */
export async function simulate(study: Study, options: SimulateOptions): Promise<Results> {
  checkEffects(study, options.effects ?? {});
  // Loading the server takes about as long as another process takes to make the database.
  const [database, { simulateWaves }] = await Promise.all([
    openThrowawayDatabase({ fsync: false }),
    import('./waves.ts'),
  ]);
  try {
    return await simulateWaves(database, study, options);
  } finally {
    await database.close();
  }
}

export async function simulateInWorker({
  study,
  ...options
}: {
  study: Study;
  participants: number;
  out: string;
}): Promise<void> {
  await followProxySettings();
  await simulate(study, { ...options, seed: 1 });
}
