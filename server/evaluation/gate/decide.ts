import type { GateFile } from '../../../shared/evaluation/gate-file.ts';
import type { GateRecord, Hashes, Sample } from '../../../shared/evaluation/gate-record.ts';
import { formatCount } from '../../../shared/format.ts';
import { carriedOver, hashesOf, thresholdChanges, whyVoid } from './hashes.ts';
import { type Acceptance, bindingLimits, limitGuards, limitsOf, strictestLimits } from './limits.ts';
import { mergeSamples, sampleOf, samplesIn, withEarlierTrials } from './samples.ts';
import { decideSuite, type Measurement, worstOf } from './rules.ts';

export interface GateContext {
  /** Those of the gate file, unless a stored record is decided again. */
  hashes?: Hashes;
  /** This release's earlier records, the newest first. */
  earlier: readonly GateRecord[];
  accepted: readonly Acceptance[];
  screening: boolean;
  notes: readonly string[];
}

/** Guards against a harness that is weaker than the product. A study is its own elicitation. */
function elicitationGuards({ candidate, elicitation }: GateFile, { source }: Measurement): string[] {
  if (!candidate || source === 'study') return [];
  // An item suite can reach a source only through a tool.
  const sources = source === 'items' ? [] : (elicitation.retrieval ?? []);
  const lacking = {
    tools: candidate.tools.filter((tool) => !elicitation.tools.includes(tool)),
    'retrieval sources': candidate.retrieval.filter(
      (name) => ![...elicitation.tools, ...sources].includes(name),
    ),
  };
  return Object.entries(lacking)
    .filter(([, names]) => names.length > 0)
    .map(([kind, names]) => `The elicitation lacks ${kind} that the product has: ${names.join(', ')}.`);
}

/** Turns a measurement of every suite into the record. */
export function decide(
  gate: GateFile,
  measurements: ReadonlyMap<string, Measurement>,
  { hashes = hashesOf(gate), earlier, accepted, screening, notes }: GateContext,
): GateRecord {
  const history = { samples: samplesIn(earlier), limits: bindingLimits(earlier, accepted) };
  const samples: Sample[] = [];
  const suites = gate.suites.map((suite) => {
    const given = measurements.get(suite.id)!;
    const carried = carriedOver(suite.id, given, hashes, earlier);
    const guards = [...given.guards, ...(carried ? [carried] : []), ...elicitationGuards(gate, given)];
    const measurement = { ...given, guards };
    if (screening) return decideSuite(suite, measurement);
    // Counts that were carried over are no trials of this tuple.
    const sample = carried ? undefined : sampleOf(suite.id, measurement, hashes);
    if (sample) samples.push(sample);
    const pooled = sample ? withEarlierTrials(suite, measurement, sample, history.samples) : measurement;
    return decideSuite(suite, {
      ...pooled,
      guards: [...pooled.guards, ...limitGuards(gate, suite, history.limits)],
    });
  });

  const alike = earlier.filter((record) => record.screening === screening);
  const voided = alike[0] && whyVoid(alike[0], hashes);
  const unpassed = alike.filter((record) => record.verdict !== 'PASS' && !whyVoid(record, hashes)).length;
  return {
    verdict: worstOf(suites),
    release: gate.release,
    compareAgainst: gate.compare_against,
    screening,
    decidedAt: new Date().toISOString(),
    hashes,
    thresholdChanges: thresholdChanges(gate, earlier, screening),
    notes: [
      ...notes,
      ...(voided ? [`The earlier verdict ${alike[0]?.verdict} is void. ${voided}`] : []),
      ...(unpassed > 0
        ? [`The same models and settings did not pass in ${formatCount(unpassed, 'earlier run')}.`]
        : []),
    ],
    suites,
    history: {
      samples: mergeSamples([...history.samples, ...samples]),
      limits: strictestLimits(history.limits, limitsOf(gate, suites)),
    },
  };
}
