import pLimit from 'p-limit';
import { judgeTranscripts, listJudgeChoices } from '../../../shared/console/judge.ts';
import { UserError } from '../../../shared/errors.ts';
import { metOnlyScripted, needsNewConsent } from '../../evaluation/judge/permission.ts';
import { shippedRubrics } from '../../evaluation/judge/rubrics.ts';
import { judgeRun, requireScores } from '../../evaluation/judge/run.ts';
import { actualRecipientOf } from '../../models/recipients.ts';
import { loadRun } from '../../runs/run.ts';
import { analysisOf } from '../results/analyses.ts';
import { unblinded } from '../results/blinding.ts';
import { route } from '../route.ts';

// A judge shares the server's connections and its providers' rate limits with live chats.
const CALLS_AT_ONCE = 4;
const inTurn = pLimit(1);

export const routes = [
  route(listJudgeChoices, async (input, { db }) => {
    const run = await loadRun(db, input.run);
    return { rubrics: await shippedRubrics(), recipients: run.recipients, scripted: metOnlyScripted(run) };
  }),

  route(judgeTranscripts, async ({ model, maxTokens, allowNewRecipient, ...input }, context) => {
    const { database, actor } = context;
    const [run, options] = await unblinded(input.run, context);
    const rubric = (await shippedRubrics()).find(({ id }) => id === input.rubric);
    if (!rubric) throw new UserError('not-found', `There is no shipped rubric "${input.rubric}".`);
    const judge = { model };
    if (!allowNewRecipient && needsNewConsent(run, judge)) {
      throw new UserError(
        'forbidden',
        `This judge would send transcripts to ${actualRecipientOf(judge)}, which the consent form did not name. Choose another, or confirm that your ethics approval covers it.`,
      );
    }
    const { judged, scores } = await inTurn(() =>
      judgeRun(database, run, {
        rubric,
        judge,
        actor,
        maxTokens,
        allowNewRecipient,
        concurrency: CALLS_AT_ONCE,
        analyse: async () => (await analysisOf(database, run, options)).results,
      }),
    );
    requireScores(judged);
    // The plotting library is large, and loads only when a report is asked for.
    const { judgedReport } = await import('../../evaluation/judge/report.ts');
    return { report: judgedReport(judged), scores };
  }),
];
