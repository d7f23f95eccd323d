import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { type RunFacts, runFactsSchema } from '../../shared/dataset.ts';
import { UserError } from '../../shared/errors.ts';
import { checkOutcomes } from '../../shared/study/checks/outcomes.ts';
import { wavesOf } from '../../shared/study/outline.ts';
import { type Study, studySchema } from '../../shared/study/study.ts';
import { readYaml } from '../files/yaml.ts';
import { sha256 } from '../secrets.ts';
import type { FrozenRun } from './plan.ts';

export const studyFileOf = (run: string): `study-of-${string}.yaml` => `study-of-${run}.yaml`;

export async function readRunFacts(folder: string): Promise<RunFacts | undefined> {
  const path = join(folder, 'run.json');
  if (!existsSync(path)) return undefined;
  const text = await readFile(path, 'utf8');
  try {
    return runFactsSchema.parse(JSON.parse(text));
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : (error as Error).message;
    throw new UserError('invalid', `${path} is damaged: ${cause}`);
  }
}

function pathOf(folder: string, run = ''): string {
  const own = join(folder, basename(studyFileOf(run)));
  return existsSync(own) ? own : join(folder, 'study.yaml');
}

/** The study as one run of an export froze it. It is not held to checks that concern a launch. */
export async function studyOfRun(folder: string, run?: string): Promise<Study> {
  const path = pathOf(folder, run);
  const study = await readYaml(path, studySchema);
  checkOutcomes(study, (where, problem, mend) => {
    throw new UserError('invalid', `${path}: ${z.core.toDotPath(where)}: ${problem} ${mend}`);
  });
  return study;
}

/**
 * An export's runs. `waveOf` comes from participants.csv, for a run.json that does not list them.
 * Where nothing tells the runs apart, study.yaml stands for every wave.
 */
export async function frozenRunsIn(
  folder: string,
  facts: RunFacts | undefined,
  waveOf: ReadonlyMap<string, number>,
): Promise<FrozenRun[]> {
  const listed =
    facts?.runs ??
    (facts?.ids ?? []).flatMap((id) => (waveOf.has(id) ? [{ id, wave: waveOf.get(id)! }] : []));
  if (listed.some(({ wave }) => wave === 1))
    return Promise.all(
      listed.map(async ({ id, wave }) => ({ id, wave, study: await studyOfRun(folder, id) })),
    );
  const study = await studyOfRun(folder);
  return wavesOf(study).map((wave) => ({ id: study.id, wave, study }));
}

/** The export's study files that are not as they were frozen. */
export async function editedStudyFiles(folder: string, facts: RunFacts | undefined): Promise<string[]> {
  const frozen = facts?.runs ?? (facts ? [{ id: undefined, studySha256: facts.studySha256 }] : []);
  const edited = new Set<string>();
  for (const { id, studySha256 } of frozen) {
    const path = pathOf(folder, id);
    // Git on Windows may have changed the line ends, and nothing else.
    const source = (await readFile(path, 'utf8')).replaceAll('\r\n', '\n');
    if (sha256(source) !== studySha256) edited.add(basename(path));
  }
  return [...edited];
}
