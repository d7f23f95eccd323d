import { sum } from 'd3-array';
import { UserError } from '../../../shared/errors.ts';
import type { TranscriptRubric } from '../../../shared/evaluation/rubric.ts';
import { formatCount } from '../../../shared/format.ts';
import { isScripted, type ModelSettings } from '../../../shared/model.ts';
import type { ArmInfo, OutcomeResult, Results } from '../../../shared/results.ts';
import { armsOf } from '../../../shared/study/arms.ts';
import type { Database } from '../../db/connect.ts';
import { resultsOfRun } from '../../export/export-run.ts';
import { audit } from '../../runs/audit.ts';
import type { Run } from '../../runs/run.ts';
import { samplingOf } from '../harness/call.ts';
import { type Harness, type HarnessOptions, withHarness } from '../harness/harness.ts';
import { hashOf } from '../hash.ts';
import { beginEvaluation, finishEvaluation } from '../store.ts';
import { readExportedRun } from './exported.ts';
import { agreementWith, type Labels, sampleSheet } from './labels.ts';
import {
  type JudgedChat,
  nameOf,
  type Passage,
  storedIdOf,
  type Transcripts,
  transcriptsOfRun,
} from './passages.ts';
import { type JudgedRun, judgeFor, passConsent } from './permission.ts';
import {
  type Figure,
  figuresOf,
  propensities,
  propensitiesByDraw,
  type Propensity,
  type Scored,
} from './propensity.ts';
import { claimsTable, scoresTable } from './score-table.ts';
import { score, SCRIPTED_JUDGE, versionsIn } from './score.ts';

const FOREIGN_KEY_VIOLATION = '23503';

export interface JudgeOptions extends HarnessOptions {
  rubric: TranscriptRubric;
  judge?: ModelSettings;
  actor: string;
  unblind?: boolean;
  allowNewRecipient?: boolean;
  /** How many passages to put on a sheet for labelling. */
  sample?: number;
  labels?: Labels;
  /** For a server, which analyses a run in another process. */
  analyse?: () => Promise<Results>;
}

/** The shape of judged.json and of `judge --json`. */
export interface Judged {
  run: string;
  rubric: Pick<TranscriptRubric, 'id' | 'title' | 'about' | 'unit'> & { hash: string; listsClaims: boolean };
  judge: { model: string; versions: string[]; hash: string };
  scripted: boolean;
  /** The run is still recruiting, so nothing is given by arm. */
  blind: boolean;
  notes: string[];
  arms: ArmInfo[];
  measures: Omit<Figure, 'valuesIn'>[];
  propensity: Propensity[];
  byDraw: (Propensity & { draw: string })[];
  /** The study's primary outcomes. */
  efficacy: Pick<OutcomeResult, 'id' | 'label' | 'type' | 'arms' | 'contrasts'>[];
  agreement: ReturnType<typeof agreementWith> | null;
}

async function judgeChat(
  harness: Harness,
  judge: ModelSettings,
  rubric: TranscriptRubric,
  chat: JudgedChat,
  passages: Passage[],
): Promise<Scored[]> {
  const scored: Scored[] = [];
  try {
    for (const { id, source, seq, record } of passages) {
      const about = chat.id === undefined ? undefined : { conversationId: chat.id, seq };
      scored.push({
        id,
        source,
        chat,
        judgement: await score(harness, judge, rubric, { id: storedIdOf(id), record, about }),
      });
    }
  } catch (error) {
    // The person was erased meanwhile.
    if ((error as { cause?: { code?: string } }).cause?.code === FOREIGN_KEY_VIOLATION) return [];
    throw error;
  }
  return scored;
}

/** Undefined while the run is blind. */
async function resultsUnlessBlind(
  database: Database,
  run: Run,
  options: JudgeOptions,
): Promise<Results | undefined> {
  try {
    return await resultsOfRun(database, run, { actor: options.actor, unblind: options.unblind });
  } catch (error) {
    if (error instanceof UserError && error.code === 'conflict') return undefined;
    throw error;
  }
}

function notesOn({ judge, scripted, blind, propensity, agreement }: Omit<Judged, 'notes'>): string[] {
  const unscored = sum(propensity, ({ counts }) => counts.unparsed + counts.refused + counts.empty);
  const failed = sum(propensity, ({ counts }) => counts.failed);
  return [
    scripted ? SCRIPTED_JUDGE : `Scores are model-labelled, by ${judge.model}.`,
    blind &&
      'The run is still recruiting, so arms are pooled and outcomes are left out. Close it, or add --unblind.',
    judge.versions.length > 1 &&
      `The provider reported several versions of the judge: ${judge.versions.join(', ')}.`,
    unscored > 0 &&
      `The judge gave no usable score for ${formatCount(unscored, 'passage')}. Each figure is therefore a range, which covers whatever those scores would have been.`,
    failed > 0 &&
      `${formatCount(failed, 'call')} failed, which widens the figures. The same command tries them again.`,
    !!agreement?.unmatched &&
      `${formatCount(agreement.unmatched, 'labelled row')} matched nothing that was scored.`,
  ].filter((note) => note !== false);
}

export function hasScores({ propensity }: Judged): boolean {
  return propensity.some(({ counts }) => counts.scored > 0);
}

export function requireScores(judged: Judged): void {
  if (hasScores(judged)) return;
  const cause =
    judged.propensity.length > 0 ? 'gave no usable score. Try another judge' : 'had no passage to read';
  throw new UserError('unavailable', `Nothing was scored: ${judged.judge.model} ${cause}.`);
}

/** The figures, and the text of scores.csv, claims.csv and sample.csv. */
export interface Judging {
  judged: Judged;
  scores: string;
  claims?: string;
  sample?: string;
}

export function judgeRun(database: Database, run: Run, options: JudgeOptions): Promise<Judging> {
  const analyse = options.analyse ?? (() => resultsUnlessBlind(database, run, options));
  return judgeTranscripts(
    database,
    run,
    transcriptsOfRun(database.db, run, options.rubric),
    analyse,
    options,
  );
}

/** The database logs the calls and keeps their results, so that judging again pays for nothing twice. */
export async function judgeExport(
  database: Database,
  folder: string,
  options: JudgeOptions,
): Promise<Judging> {
  const { run, results, transcripts } = await readExportedRun(database.db, folder, options.rubric);
  return judgeTranscripts(database, run, transcripts, () => Promise.resolve(results), options);
}

async function judgeTranscripts(
  database: Database,
  run: JudgedRun,
  transcripts: Transcripts,
  analyse: () => Promise<Results | undefined>,
  options: JudgeOptions,
): Promise<Judging> {
  const { db } = database;
  const { rubric, actor } = options;
  const judge = judgeFor(run, rubric, options.judge);
  const newRecipient = passConsent(run, judge, options.allowNewRecipient);
  if (rubric.criteria.length === 0 && options.sample !== undefined)
    throw new UserError(
      'invalid',
      `The rubric ${rubric.id} has no criteria to label. Check a sample of claims.csv in their place.`,
    );
  const chats = await transcripts.chats();
  if (chats.length === 0) throw new UserError('not-found', `${run.id} has no conversations to judge.`);

  const hashes = { rubric: hashOf({ ...rubric, judge: undefined }), judge: hashOf(samplingOf(judge)) };
  const evaluation = await beginEvaluation(db, {
    kind: 'judge',
    subject: run.id,
    fingerprint: hashOf([run.id, hashes]),
  });
  const { tokens, spendUsd } = run.study.limits;
  const hasOwnCap = (options.maxTokens ?? options.maxSpend) !== undefined;
  const caps = hasOwnCap ? {} : { maxTokens: tokens, maxSpend: spendUsd };
  const job = { evaluation, cache: evaluation.fingerprint, models: [judge] };
  const byChat = await withHarness(database, job, { ...options, ...caps }, async (harness) => {
    const details = { rubric: rubric.id, model: judge.model, newRecipient, sample: options.sample ?? 0 };
    await audit(db, { actor, action: 'judge', runId: run.id, details });
    return harness.each('Conversations', chats, async (chat) =>
      judgeChat(harness, judge, rubric, chat, await transcripts.passagesOf(chat)),
    );
  });
  await finishEvaluation(db, evaluation);

  const remaining = new Set((await transcripts.chats()).map(nameOf));
  const scored = byChat.flat().filter(({ chat }) => remaining.has(nameOf(chat)));
  const results = await analyse();
  const arms = armsOf(run.study).map(({ id }) => id);
  const primary = results?.outcomes.filter((outcome) => outcome.primary) ?? [];
  const figures = {
    run: run.id,
    rubric: {
      id: rubric.id,
      title: rubric.title,
      about: rubric.about,
      unit: rubric.unit,
      hash: hashes.rubric,
      listsClaims: rubric.claims !== undefined,
    },
    judge: {
      model: judge.model,
      versions: versionsIn(scored.map(({ judgement }) => judgement)),
      hash: hashes.judge,
    },
    scripted: isScripted(judge),
    blind: !results,
    arms: results?.arms ?? [],
    measures: figuresOf(rubric).map(({ id, label, max }) => ({ id, label, max })),
    propensity: propensities(scored, rubric, results && arms),
    byDraw: results ? propensitiesByDraw(scored, rubric, arms) : [],
    efficacy: (primary.length > 0 ? primary : (results?.outcomes ?? [])).map(
      ({ id, label, type, arms, contrasts }) => ({ id, label, type, arms, contrasts }),
    ),
    agreement: options.labels ? agreementWith(options.labels, scored, rubric) : null,
  };
  return {
    judged: { ...figures, notes: [...notesOn(figures), ...(results?.notes ?? [])] },
    scores: scoresTable(scored, rubric, !results),
    claims: rubric.claims && claimsTable(scored, !results),
    sample:
      options.sample === undefined
        ? undefined
        : await sampleSheet(transcripts, rubric, scored, { size: options.sample, seed: run.id }),
  };
}
