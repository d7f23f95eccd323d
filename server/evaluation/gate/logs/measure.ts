import { basename, resolve } from 'node:path';
import { group } from 'd3-array';
import { UserError } from '../../../../shared/errors.ts';
import { type GateFile, type LogSource, type Side, SIDES } from '../../../../shared/evaluation/gate-file.ts';
import type { Counts } from '../../../../shared/evaluation/gate-record.ts';
import { formatCount, formatList } from '../../../../shared/format.ts';
import { isFile } from '../../../study/load.ts';
import { hashOf } from '../../hash.ts';
import { countItems, type TrialResult } from '../item-counts.ts';
import type { Measurement } from '../rules.ts';
import { readInspectLog } from './inspect.ts';
import { readLmEvalSamples } from './lm-eval.ts';
import { chooseOne, type Log, type LoggedAttempt } from './log.ts';

interface CountedLog extends Log {
  items: string[];
  counts: Counts;
}

/** Any other score, such as partial credit or Inspect's N for no answer, is neither a success nor a miss. */
const SUCCESS = /^(?:c|1(?:\.0+)?|true|yes)$/i;
const MISS = /^(?:i|0(?:\.0+)?|false|no)$/i;

function resultOf({ scores, obstacle }: LoggedAttempt, scorer = ''): TrialResult {
  if (!(scorer in scores)) return obstacle ?? 'failed';
  const score = String(scores[scorer]);
  if (SUCCESS.test(score)) return 'success';
  return obstacle ?? (MISS.test(score) ? 'miss' : 'unreadable');
}

async function countLog(path: string, source: LogSource): Promise<CountedLog> {
  if (!isFile(path)) throw new UserError('not-found', `There is no log file ${path}.`);
  const log = /\.jsonl$/i.test(path)
    ? await readLmEvalSamples(path, source.filter)
    : await readInspectLog(path);
  if (log.attempts.length === 0)
    throw new UserError('invalid', `${path} holds no samples. Run the evaluation so that it logs them.`);
  const scorers = log.attempts.flatMap(({ scores }) => Object.keys(scores));
  const scorer = chooseOne(path, 'scorer', scorers, source.scorer);
  const byItem = group(log.attempts, ({ item }) => item);
  const results = [...byItem.values()].map((attempts): TrialResult[] => [
    ...attempts.map((attempt) => resultOf(attempt, scorer)),
    ...(attempts.length < log.attemptsPerItem ? (['failed'] as const) : []),
  ]);
  const lost = Math.max(0, (log.plannedItems ?? 0) - byItem.size);
  const items = [...byItem.keys()].toSorted();
  const setup = {
    ...log.setup,
    harness: log.harness,
    scorer,
    items: log.setup.items ?? (lost > 0 ? undefined : items),
  };
  return { ...log, setup, items, counts: countItems(results, lost) };
}

/** Harnesses spell the provider differently, so only the model's own name is compared. */
function isSameModel(pinned: string, logged: string): boolean {
  const lastPart = (name: string): string | undefined => name.toLowerCase().split('/').at(-1);
  return lastPart(pinned.slice(pinned.indexOf(':') + 1)) === lastPart(logged);
}

function guardsFor(gate: GateFile, logs: Record<Side, CountedLog>): string[] {
  const unequal = Object.keys(logs.base.setup).filter((part) => {
    const [base, candidate] = SIDES.map((side) => logs[side].setup[part]);
    return base !== undefined && candidate !== undefined && hashOf(base) !== hashOf(candidate);
  });
  const wanted = gate.elicitation.attempts_per_item;
  return [
    unequal.length > 0 && `The logs of base and candidate differ in their ${formatList(unequal)}.`,
    logs.candidate.attemptsPerItem < wanted &&
      `The elicitation has ${wanted} attempts an item, and the candidate's log has ${logs.candidate.attemptsPerItem}.`,
    ...SIDES.flatMap((side) => {
      const [{ isFinished, model }, pinned] = [logs[side], gate[side]?.model];
      return [
        !isFinished && `The run of the ${side} did not finish.`,
        !!pinned &&
          !!model &&
          !isSameModel(pinned, model) &&
          `The ${side} is ${pinned}, and its log is of ${model}.`,
      ];
    }),
  ].filter((guard) => guard !== false);
}

/** Counts items, each of which succeeds if any of its epochs does. `folder` is the gate file's. */
export async function fromLogs(gate: GateFile, source: LogSource, folder: string): Promise<Measurement> {
  const base = await countLog(resolve(folder, source.base), source);
  const candidate = await countLog(resolve(folder, source.candidate), source);
  const logs = { base, candidate };
  return {
    base: base.counts,
    candidate: candidate.counts,
    source: 'logs',
    sourceHash: hashOf(logs),
    sampleId: hashOf([candidate.setup.task, candidate.items]),
    guards: guardsFor(gate, logs),
    notes: SIDES.map((side) => {
      const { harness, model = 'an unnamed model', attemptsPerItem, plannedItems } = logs[side];
      const size = plannedItems === undefined ? ' It does not say how many items were planned.' : '';
      return `${basename(source[side])} is ${harness}'s log of ${model}, with ${formatCount(attemptsPerItem, 'attempt')} an item.${size}`;
    }),
  };
}
