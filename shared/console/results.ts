import { z } from 'zod';
import { resultsSchema } from '../results.ts';
import { noOutput, operation, queryFlag, runInput, timeSchema } from './operation.ts';

const resultsInput = runInput.extend({
  pool: queryFlag.default(false).describe("Joins all the study's runs of each wave."),
});

export const getBlinding = operation({
  method: 'GET',
  path: '/runs/:run/blinding',
  role: 'analyst',
  summary: "Whether a run's outcomes are hidden",
  input: runInput,
  output: z.object({
    blinded: z.boolean(),
    recruiting: z.array(z.string()).describe('Those of the run and its other waves that are not closed.'),
    unblindedAt: timeSchema.nullable(),
    leftOut: z.array(z.string()).describe("The study's other runs with people, which `pool` would add."),
  }),
});

export const unblind = operation({
  method: 'DELETE',
  path: '/runs/:run/blinding',
  role: 'researcher',
  summary: 'Show outcomes while people still join. This is logged, and stated in every later report.',
  input: runInput,
  output: noOutput,
});

export const getResults = operation({
  method: 'GET',
  path: '/runs/:run/results',
  role: 'analyst',
  summary: 'Analyse a run that is not blinded',
  input: resultsInput,
  output: resultsSchema,
});

export const getReport = operation({
  method: 'GET',
  path: '/runs/:run/report',
  role: 'analyst',
  summary: 'The report of a run that is not blinded',
  input: resultsInput,
  output: { mediaType: 'text/html' },
});

const shareRead = z
  .number()
  .nullable()
  .describe('The share of people who have been read. Null if none is being made.');

export const getResultsProgress = operation({
  method: 'GET',
  path: '/runs/:run/results/progress',
  role: 'analyst',
  summary: "How far a run's results and its export have come",
  input: runInput,
  output: z.object({ results: shareRead, export: shareRead }),
});

export const downloadMergedExport = operation({
  method: 'POST',
  path: '/runs/:run/export',
  // Whoever merges a file with ids can tell which row is whose.
  role: 'researcher',
  summary: "Export a run, joined to a survey's data or Prolific's demographics. This is logged.",
  input: resultsInput.extend({
    withReasoning: z.boolean().default(false),
    withIds: z.boolean().default(false),
    merge: z
      .array(z.object({ name: z.string().max(200), text: z.string() }))
      .min(1)
      .max(10)
      .describe('Tables, as CSV text. They are not stored.'),
  }),
  output: { mediaType: 'application/zip' },
});

export const downloadExport = operation({
  method: 'GET',
  path: '/runs/:run/export',
  role: 'analyst',
  summary: 'Export a run that is not blinded, as one zip. This is logged.',
  input: resultsInput.extend({
    withReasoning: queryFlag.default(false),
    withIds: queryFlag.default(false).describe("Adds the key to recruiters' ids. Not for analysts."),
  }),
  output: { mediaType: 'application/zip' },
});
