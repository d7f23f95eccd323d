import { group, mean } from 'd3-array';
import { isGroupName } from '../../shared/dataset.ts';
import type { BootstrapMethod } from '../../shared/results.ts';
import { type Range } from './numbers.ts';
import { ALPHA } from './distributions.ts';
import { type Draws, resample } from './resampling/resample.ts';
import { commonestShare, type Sample, sampleOf } from './sample.ts';
import type { Allowance } from './looks/allowance.ts';

/** One value that one person gave. */
export interface Row {
  participant: string;
  arm: string;
  item: string | null;
  value: number;
  /** Both are null without a baseline. */
  pre: number | null;
  post: number | null;
  /** The persuader whom they met, if that was a person. */
  partner: string | null;
  /** What else ties rows together, such as the message that was read. It takes the place of `partner`. */
  cluster?: string | null;
  /** In the order of their names. Texts are categories, and null is a missing value. */
  covariates?: readonly (number | string | null)[];
  moderator?: number | null;
  /** The level that chance gave this row, where a person's rows differ in their treatment. */
  drawn?: string;
}

export interface Settings {
  seed: number | string;
  resamples: number;
  method: BootstrapMethod;
  /** The method was asked for by name, so a studentized difference is not widened to hold Welch's interval. */
  textbook?: boolean;
  /** Makes intervals and p-values allow for interim looks. */
  allowance?: Allowance;
}

/** How one outcome is to be estimated. */
export interface Estimator extends Settings {
  /** Every value is 0 or 1. */
  rate: boolean;
  /** The least and the most that a value can be. */
  range?: Range;
  /** The least and the most seen in any arm. They stand in for ends that are not known. */
  extremes?: Range;
}

function distinct(rows: readonly Row[], nameOf: (row: Row) => string | null): Set<string> {
  const names = new Set<string>();
  for (let at = 0; at < rows.length; at++) {
    const name = nameOf(rows[at]!);
    if (name !== null) names.add(name);
  }
  return names;
}

/** One arm's rows of one outcome, with what its contrasts share. */
export class ArmData {
  readonly id: string;
  readonly rows: readonly Row[];
  readonly people: ReadonlySet<string>;
  /** How many persuaders or other clusters its people met. */
  readonly clusters: number;
  readonly sample: Sample;
  readonly #settings: Settings;
  #draws: Draws | undefined;
  #personMeans: Sample | undefined;
  #isSparse: boolean | undefined;

  constructor(id: string, rows: readonly Row[], settings: Settings) {
    this.id = id;
    this.rows = rows;
    this.people = distinct(rows, (row) => row.participant);
    this.clusters = distinct(rows, (row) => row.cluster ?? row.partner).size;
    this.sample = sampleOf(this.hasRepeats ? this.#valuesByPerson() : rows.map((row) => row.value));
    this.#settings = settings;
  }

  /** Somebody has several rows. */
  get hasRepeats(): boolean {
    return this.people.size < this.rows.length;
  }

  /** People in one cluster are not independent. With a single cluster, there is nothing to compare. */
  get hasClusters(): boolean {
    return this.clusters > 1;
  }

  /** Everyone talked with each other, so nothing shows how groups vary. */
  get isOneGroup(): boolean {
    return this.clusters === 1 && this.rows.every((row) => isGroupName(row.partner));
  }

  get hasTies(): boolean {
    return new Set(this.rows.map((row) => row.value)).size < this.rows.length;
  }

  /** A person who is in no cluster is one of their own. */
  clusterOf(row: Row): string {
    const name = this.hasClusters ? (row.cluster ?? row.partner) : null;
    return name === null ? `person ${row.participant}` : `cluster ${name}`;
  }

  /** Each arm has its own seed, so adding an arm changes no other's interval. */
  get draws(): Draws {
    return (this.#draws ??= resample(
      this.sample,
      this.#settings.resamples,
      `${this.#settings.seed}:${this.id}`,
    ));
  }

  /** Nearly everyone gave one answer, so resampling says little about those who might give another. */
  get isSparse(): boolean {
    if (this.sample.variance === 0) return true;
    if (this.hasClusters || this.#settings.method !== 'studentized') return false;
    // Where no resample could be of one value in a million tries, none need be drawn.
    if (commonestShare(this.personMeans) ** (this.people.size - 1) < 1e-6) return false;
    // With this many resamples in which everyone is alike, a studentized bound is infinite, or nearly so.
    return (this.#isSparse ??=
      this.draws.variances.filter((variance) => variance === 0).length >
      (ALPHA / 2) * this.#settings.resamples - 1);
  }

  /** The same people with one value each: their mean. */
  get personMeans(): Sample {
    return (this.#personMeans ??= this.hasRepeats
      ? sampleOf(this.#valuesByPerson().map((values) => mean(values)!))
      : this.sample);
  }

  #valuesByPerson(): number[][] {
    return [...group(this.rows, (row) => row.participant).values()].map((rows) =>
      rows.map((row) => row.value),
    );
  }
}

/** An arm's part in a contrast. */
export interface Term {
  arm: ArmData;
  weight: number;
}
