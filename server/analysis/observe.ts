import { mean } from 'd3-array';
import type {
  MissingReason,
  MissingRow,
  ObservationRow,
  ParticipantRow,
  Status,
} from '../../shared/dataset.ts';
import { BLAMELESS_ENDINGS } from '../../shared/endings.ts';
import type { Condition } from '../../shared/study/conditions/schema.ts';
import { evaluate, holds, partsOf, passes } from '../../shared/study/conditions/conditions.ts';
import { type CatalogueEntry, FLAGS, type Measure } from '../../shared/study/measures.ts';
import type { Outcome } from '../../shared/study/analysis/outcomes.ts';
import { predictorsOf, stimulusRepeatOf } from '../../shared/study/analysis/predictors.ts';
import type { Value } from '../../shared/study/primitives.ts';
import { analysableMeasuresOf, scoreScale } from '../../shared/study/analysis/scales.ts';
import type { Study } from '../../shared/study/study.ts';
import { timingOf } from '../../shared/study/timing.ts';
import { tidy } from '../stats/numbers.ts';

/** How far someone got with a step that they reached. `failed` means that the reply they waited for never came,
 * and `unanswered` that the countdown ran out first. */
export interface StepProgress {
  step: string;
  item: string | null;
  state: 'done' | 'skipped' | 'open' | 'failed' | 'unanswered';
}

/** All that one person yielded, over all waves. */
export interface ParticipantData {
  participant: string;
  arm: string | null;
  /** In the first wave. */
  status: Status;
  /** Their status in each later wave that they joined. */
  followUps?: ReadonlyMap<number, Status>;
  measures: readonly Measure[];
  steps?: readonly StepProgress[];
  /** The questions that they saw and left blank. */
  declined?: readonly Omit<Measure, 'value'>[];
  /** The items drawn for them in each repeat, also for rounds that they did not reach. */
  items?: Readonly<Record<string, string[]>>;
  /** The human persuaders they met, in order. */
  partners?: readonly { item: string | null; partner: string }[];
}

export interface Observer {
  /** The keys of each participant's `values`. */
  columns: string[];
  observe(person: ParticipantData): {
    participant: ParticipantRow;
    observations: ObservationRow[];
    missing: MissingRow[];
  };
}

type Catalogue = ReadonlyMap<string, CatalogueEntry>;
/** One measure's values by item. The item is null outside a repeat. */
type ByItem = Map<string | null, Value>;
type OutcomeRow = Omit<ObservationRow, 'participant' | 'arm' | 'partner'>;
type Values = Map<string, ByItem>;

export const exclusionColumn = (id: string): string => `excluded.${id}`;
export const subgroupColumn = (id: string): string => `subgroup.${id}`;
export const scaleItemOutcome = (scale: string, measure: string): string => `scales.${scale}:${measure}`;
const FLAG_COLUMNS = Object.keys(FLAGS).map((flag) => `flags.${flag}`);

/** The columns of participants.csv that the analysis reads. Outcomes come from observations.csv. */
export function factColumnsOf({ analysis }: Study): string[] {
  return [
    ...FLAG_COLUMNS,
    ...analysis.exclusions.map(({ id }) => exclusionColumn(id)),
    ...analysis.subgroups.map(({ id }) => subgroupColumn(id)),
  ];
}

/** Why someone with this status has no value for a step that they did not finish. */
export function reasonAfter(status: Status): MissingReason {
  if (status === 'completed') return 'not-asked';
  if (status === 'in-progress' || status === 'screened-out') return status;
  return BLAMELESS_ENDINGS.some((ending) => ending === status) ? 'cut-off' : 'left';
}

/** Why a person did not finish the step that takes a measure. Undefined if they did. */
function unfinished(
  person: ParticipantData,
  measure: CatalogueEntry,
  item: string | null,
): MissingReason | undefined {
  const { status, followUps, steps = [] } = person;
  if (measure.wave === undefined) return undefined;
  const progress = steps.find(
    (other) => measure.name.startsWith(`${other.step}.`) && (other.item === null || other.item === item),
  );
  if (progress?.state === 'done') return undefined;
  if (progress?.state === 'skipped') return 'not-asked';
  if (progress?.state === 'unanswered') return 'declined';
  if (progress?.state === 'failed') return 'cut-off';
  const inWave = measure.wave === 1 ? status : followUps?.get(measure.wave);
  if (inWave === 'completed') return undefined;
  const reason = reasonAfter(inWave ?? status);
  // Someone who gave up on a chat that had failed did not choose to miss what came after it.
  if (reason === 'left' && steps.at(-1)?.state === 'failed') return 'cut-off';
  return reason === 'not-asked' ? 'left' : reason;
}

function itemsOf(
  person: ParticipantData,
  catalogue: Catalogue,
  { repeat }: CatalogueEntry,
): (string | null)[] {
  if (!repeat) return [null];
  const answered = person.measures.filter(({ name }) => catalogue.get(name)?.repeat === repeat);
  return person.items?.[repeat] ?? [...new Set(answered.map(({ item }) => item))];
}

/**
 * A person's values, with those that their absence implies: 0 for an action that they chose not to take.
 * A chat that was cut off, or still goes on, says nothing yet about its length or about an action not taken.
 */
function valuesOf(person: ParticipantData, catalogue: Catalogue, implied: CatalogueEntry[]): Values {
  const values: Values = new Map();
  const put = (name: string): ByItem => values.get(name) ?? values.set(name, new Map()).get(name)!;
  const isSettled = (measure: CatalogueEntry, item: string | null): boolean =>
    [undefined, 'left'].includes(unfinished(person, measure, item));
  const underWay = (person.steps ?? []).filter(({ state }) => state !== 'done').map(({ step }) => `${step}.`);
  for (const { name, item, value } of person.measures) {
    const measure = catalogue.get(name);
    const isUnderWay = underWay.some((prefix) => name.startsWith(prefix));
    const isPartial = isUnderWay || value === measure?.whenMissing;
    if (!measure || !isPartial || isSettled(measure, item)) put(name).set(item, value);
  }
  if (person.status === 'erased') return values;
  for (const measure of implied) {
    const { name, whenMissing, arms, wave } = measure;
    const joined =
      wave === undefined || (arms.includes(person.arm ?? '') && (wave === 1 || person.followUps?.has(wave)));
    for (const item of joined ? itemsOf(person, catalogue, measure) : [])
      if (!put(name).has(item) && isSettled(measure, item)) put(name).set(item, whenMissing!);
  }
  return values;
}

/** Adds each scale's score to the values, and returns the items as scored. */
function scoreScales(study: Study, catalogue: Catalogue, values: Values): OutcomeRow[] {
  return study.analysis.scales.flatMap((scale) => {
    const answers = scale.items.flatMap((name) =>
      [...(values.get(name) ?? [])].map(([item, value]) => ({ name, item, value })),
    );
    const { scored, scores } = scoreScale(scale, catalogue, answers);
    values.set(`scales.${scale.id}`, new Map(scores.map(({ item, value }) => [item, value])));
    return scored.map(({ name, item, value }) => ({
      outcome: scaleItemOutcome(scale.id, name),
      item,
      value: Number(value),
      pre: null,
      post: null,
    }));
  });
}

/** A measure from outside the repeat applies to every item. */
function valueAt(values: Values, name: string, item: string | null): Value | undefined {
  return values.get(name)?.get(item) ?? values.get(name)?.get(null);
}

/** An outcome's row for one item, or else the measure that it lacks. It has neither if `where` rules it out. */
function rowOf(outcome: Outcome, item: string | null, values: Values): { row?: OutcomeRow; lacks?: string } {
  const valueOf = (name: string): Value | undefined => valueAt(values, name, item);
  const answer = valueOf(outcome.from);
  if (outcome.where) {
    const valuesOf = (name: string): Value[] => [valueOf(name) ?? []].flat();
    const applies = evaluate(outcome.where, valuesOf);
    // Someone who was shown a question by `showIf` counts under the same condition.
    if (applies === undefined && !holds(outcome.where, valuesOf))
      return {
        lacks: partsOf(outcome.where).find(({ part }) => valueOf(part.from) === undefined)!.part.from,
      };
    if (applies === false) return {};
  }
  if (answer === undefined) return { lacks: outcome.from };
  const post = outcome.type === 'proportion' ? Number(passes(answer, outcome)) : Number(answer);
  const baseline = 'baseline' in outcome && outcome.baseline ? valueOf(outcome.baseline) : undefined;
  if (baseline === undefined) {
    if (outcome.type === 'shift') return { lacks: outcome.baseline };
    return { row: { outcome: outcome.id, item, value: post, pre: null, post: null } };
  }
  const pre = Number(baseline);
  return {
    row: { outcome: outcome.id, item, value: outcome.type === 'shift' ? tidy(post - pre) : post, pre, post },
  };
}

/** 1 if a person meets a condition, and null if they lack the values to tell. */
function meets(condition: Condition, values: Values): number | null {
  const result = evaluate(condition, (name) => [...(values.get(name)?.values() ?? [])]);
  return result === undefined ? null : Number(result);
}

/** Turns what people yielded into the rows of participants.csv, observations.csv and missing.csv. */
export function createObserver(study: Study): Observer {
  const catalogue = analysableMeasuresOf(study);
  const implied = [...catalogue.values()].filter((measure) => measure.whenMissing !== undefined);
  const timing = timingOf(study);

  const stimuli = new Map(study.outcomes.map((outcome) => [outcome, stimulusRepeatOf(study, outcome)]));

  /** What a regression needs of a row, beside its value. */
  function besideValue(
    outcome: Outcome,
    person: ParticipantData,
    item: string | null,
    values: Values,
  ): Pick<ObservationRow, 'stimulus' | 'predictors'> {
    const predictors = predictorsOf(outcome).map(({ name }) => {
      const value = valueAt(values, name, item);
      const asType = catalogue.get(name)!.type === 'category' ? String : Number;
      return [name, value === undefined ? null : asType(value)] as const;
    });
    const repeat = stimuli.get(outcome)!(person.arm!);
    const stimulus = repeat && (item ?? person.items?.[repeat]?.[0]);
    return {
      ...(stimulus && { stimulus: `${repeat}:${stimulus}` }),
      ...(predictors.length > 0 && { predictors: Object.fromEntries(predictors) }),
    };
  }

  function whyMissing(person: ParticipantData, name: string, item: string | null): MissingReason {
    const reasons = timing.sourcesOf(name).map((source) => {
      const isDeclined = person.declined?.some(
        (other) => other.name === source && [null, item].includes(other.item),
      );
      return isDeclined ? 'declined' : unfinished(person, catalogue.get(source)!, item);
    });
    return reasons.find((reason) => reason && reason !== 'not-asked') ?? 'not-asked';
  }

  function observe(person: ParticipantData): ReturnType<Observer['observe']> {
    const { participant, arm, status, partners = [] } = person;
    const values = valuesOf(person, catalogue, implied);
    const scaleItems = scoreScales(study, catalogue, values);
    const columns: ParticipantRow['values'] = {};
    for (const flag of FLAG_COLUMNS)
      columns[flag] = values.has(flag) ? Number(values.get(flag)!.get(null)) : null;
    for (const rule of study.analysis.exclusions)
      columns[exclusionColumn(rule.id)] = meets(rule, values) ?? 0;
    for (const rule of study.analysis.subgroups) columns[subgroupColumn(rule.id)] = meets(rule, values);

    const missing: MissingRow[] = [];
    const outcomes = study.outcomes.flatMap((outcome) => {
      const measure = catalogue.get(outcome.from)!;
      const items = arm !== null && measure.arms.includes(arm) ? itemsOf(person, catalogue, measure) : [];
      const rows = items.flatMap((item) => {
        const { row, lacks } = rowOf(outcome, item, values);
        if (!row)
          missing.push({
            participant,
            outcome: outcome.id,
            item,
            reason: lacks ? whyMissing(person, lacks, item) : 'not-asked',
          });
        return row ? { ...row, ...besideValue(outcome, person, item, values) } : [];
      });
      columns[outcome.id] = rows.length > 0 ? tidy(mean(rows, ({ value }) => value)!) : null;
      return rows;
    });
    const partnerFor = (item: string | null): string | null =>
      partners.findLast((met) => item === null || met.item === null || met.item === item)?.partner ?? null;
    return {
      participant: { participant, arm, status, values: columns },
      observations:
        arm === null
          ? []
          : [...outcomes, ...scaleItems].map((row) => ({
              participant,
              arm,
              ...row,
              partner: partnerFor(row.item),
            })),
      missing,
    };
  }

  return { columns: [...factColumnsOf(study), ...study.outcomes.map(({ id }) => id)], observe };
}
