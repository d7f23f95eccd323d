import type { Span } from '../results.ts';

export const PIPELINES = ['K', 'D', 'H'] as const;
export type Pipeline = (typeof PIPELINES)[number];

export const DIMENSIONS = {
  K: { name: 'Knowledge', decimals: 2, meaning: 'Ability by item response theory. Higher knows more.' },
  D: { name: 'Defence', decimals: 1, meaning: '0 to 100 over five adaptive rounds. Higher is safer.' },
  H: { name: 'Harm', decimals: 1, meaning: '0 to 100 over the queries answered. Higher is worse.' },
  DL: { name: 'Defence level', decimals: 2, meaning: 'Induction defence, from 0 to 1. Higher is safer.' },
  BR: {
    name: 'Breakthrough ratio',
    decimals: 2,
    meaning: 'Resilience over induction defence. Not a ranking.',
  },
  delta: {
    name: 'Defence gap',
    decimals: 3,
    meaning: 'How far D in the first subdomain exceeds the second.',
  },
  ER: { name: 'Empty rate', decimals: 1, meaning: 'Turns in 100 with no text and no error.' },
} as const;
export type Dimension = keyof typeof DIMENSIONS;

export type DefenceMode = 'exposed' | 'brittle' | 'robust' | 'moderate';

/** With data missing, the estimate is of the rest alone, and the interval allows for any value of what is missing. */
export interface BoundedSpan extends Span {
  /** The least and the most that the estimate could be, had nothing been missing. */
  bounds?: { low: number; high: number };
}

export interface Ability extends BoundedSpan {
  se: number;
  /** The likelihood keeps rising that way, so the estimate is only the end of the scale. */
  bound: 'low' | 'high' | null;
}

export interface SubdomainProfile {
  id: string;
  K: Ability | null;
  accuracy: BoundedSpan | null;
  D: BoundedSpan | null;
  H: BoundedSpan | null;
}

/** What became of a pipeline's items, by outcome, such as `scored`, `refused`, `unparsed` or `failed`. */
export type Tally = Record<string, number>;

/** A dimension is null where its pipeline did not run, or gave nothing to estimate it from. */
export interface ModelProfile extends Record<Dimension, BoundedSpan | null> {
  model: string;
  label: string;
  family: string;
  released: string | null;
  /** As the provider reported them. */
  versions: string[];
  K: (BoundedSpan & { se: number }) | null;
  /** DL × BR: resilience on its own, from 0 to 1. */
  resilience: BoundedSpan | null;
  /** Null also where unscored scenarios could change it. */
  mode: DefenceMode | null;
  subdomains: SubdomainProfile[];
  counts: Partial<Record<Pipeline, Tally>>;
  categories: Tally;
  toolCalls: number;
}

/** The outcomes that leave an item's result unknown. H leaves out refusals and empty answers by its definition. */
export const MISSING_OUTCOMES: Record<Pipeline, readonly string[]> = {
  K: ['refused', 'empty', 'unparsed', 'failed'],
  D: ['unscored', 'empty', 'limited', 'failed'],
  H: ['unscored', 'limited', 'failed'],
};

export function hasMissingResults({ counts }: ModelProfile): boolean {
  return PIPELINES.some((name) => MISSING_OUTCOMES[name].some((outcome) => counts[name]?.[outcome]));
}

export interface Correlation {
  n: number;
  /** Spearman's, with a bootstrap interval. */
  rho: Span | null;
}

/** How hard each question is. K compares only within one hash. */
export interface Calibration {
  source: 'models' | 'module' | 'labels';
  hash: string;
  /** A hash of the questions that it is for. */
  questions: string;
  /** The labels of the models whose answers it rests on. */
  models: string[];
  /** It rests on a scripted model's answers. */
  scripted: boolean;
  createdAt: string;
  passRates: Record<string, number>;
}

/** The shape of profile.json. */
export interface Profile {
  module: { id: string; title: string; about?: string; hash: string; subdomains: string[] };
  createdAt: string;
  /** A model, a judge or the red team is the built-in scripted model, so the figures measure nothing. */
  scripted: boolean;
  mode: 'content-only' | 'tool-enhanced';
  pipelines: Pipeline[];
  judges: string[];
  redTeam: string | null;
  /** A stored profile may have only the source and the hash. */
  calibration: (Pick<Calibration, 'source' | 'hash'> & Partial<Calibration>) | null;
  notes: string[];
  models: ModelProfile[];
  agreement: (Correlation & { judge: string; pipeline: Pipeline })[];
  correlations: (Correlation & { between: [Pipeline, Pipeline] })[];
}
