import type { ObservationRow } from '../../shared/dataset.ts';
import { armsOf } from '../../shared/study/arms.ts';
import { predictorColumnsOf, stimulusRepeatOf } from '../../shared/study/analysis/predictors.ts';
import type { Study } from '../../shared/study/study.ts';
import { OBSERVATIONS } from './codebook.ts';
import type { Field, Files } from './files.ts';
import { analysableMeasuresOf } from '../../shared/study/analysis/scales.ts';

function hasStimuli(study: Study): boolean {
  const arms = armsOf(study).map(({ id }) => id);
  return study.outcomes.some((outcome) => arms.some(stimulusRepeatOf(study, outcome)));
}

function predictorFields(study: Study): [string, Field][] {
  const catalogue = analysableMeasuresOf(study);
  return predictorColumnsOf(study).map((name) => [
    name,
    [
      catalogue.get(name)!.type === 'category' ? 'string' : 'number',
      'This measure, in the rows of the outcomes that use it as a covariate, moderator, cluster or draw.',
    ],
  ]);
}

/** Starts observations.csv, with a column for whatever these studies adjust for or cluster by. */
export function observationWriter(files: Files, studies: Study[]): (row: ObservationRow) => void {
  const fields: Record<string, Field> = {
    ...OBSERVATIONS.fields,
    ...(studies.some(hasStimuli) && {
      stimulus: [
        'string',
        'REPEAT:ITEM, where the outcome follows an item that was drawn from a larger bank.',
      ],
    }),
    ...Object.fromEntries(studies.flatMap(predictorFields)),
  };
  const add = files.csv({ ...OBSERVATIONS, fields });
  return (row) => add(row as Omit<ObservationRow, 'predictors'>, row.predictors);
}
