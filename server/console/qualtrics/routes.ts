import { convertSurvey } from '../../../shared/console/qualtrics.ts';
import type { importSurvey } from '../../qualtrics/import-survey.ts';
import { inSharedWorker } from '../../workers/workers.ts';
import { route } from '../route.ts';

const importInWorker = inSharedWorker<typeof importSurvey>('qualtrics/import-survey.js', 'importSurvey');

export const routes = [route(convertSurvey, (input) => importInWorker(input))];
