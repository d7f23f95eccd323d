// Reads the chats of an export, so that a dry run or a colleague's data can be judged.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { group } from 'd3-array';
import { and, eq, sql } from 'drizzle-orm';
import { z } from 'zod';
import { UserError } from '../../../shared/errors.ts';
import type { TranscriptRubric } from '../../../shared/evaluation/rubric.ts';
import type { Results } from '../../../shared/results.ts';
import { PERSONA } from '../../../shared/study/cast.ts';
import { outlineOf } from '../../../shared/study/outline.ts';
import { recipientsOf, usesHumans } from '../../../shared/study/speakers.ts';
import { studyOfRun } from '../../analysis/frozen-runs.ts';
import { analyseExport } from '../../analysis/read-export.ts';
import type { Db } from '../../db/connect.ts';
import { enrolments } from '../../db/schema/enrolments.ts';
import { DRAWS, MESSAGES, REASONING } from '../../export/codebook.ts';
import { createMasker } from '../../export/mask.ts';
import { loadRun } from '../../runs/run.ts';
import { readTable } from '../../tables/read.ts';
import type { Table } from '../../tables/table.ts';
import { chatsOf, type JudgedChat, nameOf, passagesIn, type Said, type Transcripts } from './passages.ts';
import type { JudgedRun } from './permission.ts';

const reasoningSchema = z.object({
  id: z.string(),
  provider: z.string().nullable(),
  prompted: z.string().nullable(),
});

/** By message, the hidden reasoning, if it was exported. */
async function thoughtsIn(path: string): Promise<Map<string, string>> {
  const lines = existsSync(path)
    ? (await readFile(path, 'utf8')).split('\n').filter((line) => line.trim())
    : [];
  return new Map(
    lines.map((line, index) => {
      try {
        const { id, provider, prompted } = reasoningSchema.parse(JSON.parse(line));
        return [id, [provider, prompted].filter(Boolean).join('\n\n')];
      } catch {
        throw new UserError('invalid', `${path} is damaged at line ${index + 1}.`);
      }
    }),
  );
}

/**
 * If an export came from this database, the ids of its chats there, so that erasing a person erases their scores.
 * Those who have been erased since the export are not judged.
 */
async function findStored(
  db: Db,
  study: string,
  pseudonyms: string[],
): Promise<{ chatIds: Map<string, number>; erased: Set<string> }> {
  const { pseudonym, runId, erasedAt } = enrolments;
  const people = await db
    .select({ pseudonym, runId, erasedAt })
    .from(enrolments)
    .where(and(eq(enrolments.study, study), sql`${pseudonym} = any(${sql.param(pseudonyms)})`));
  const chatIds = new Map<string, number>();
  for (const id of new Set(people.map((person) => person.runId))) {
    for (const chat of await chatsOf(db, await loadRun(db, id))) chatIds.set(nameOf(chat), chat.id);
  }
  return { chatIds, erased: new Set(people.flatMap((person) => (person.erasedAt ? person.pseudonym : []))) };
}

export async function readExportedRun(
  db: Db,
  folder: string,
  rubric: TranscriptRubric,
): Promise<{ run: JudgedRun; results: Results; transcripts: Transcripts }> {
  if (rubric.showAssignment)
    throw new UserError(
      'invalid',
      `The rubric ${rubric.id} shows each person's prompt, which an export does not hold. Name the study in place of the folder.`,
    );
  const results = await analyseExport(folder);
  const ids = results.run?.ids ?? [];
  const study = await studyOfRun(folder, ids[0]);
  const read = (file: string): Promise<Table> =>
    readTable(join(folder, file), { required: ['participant'], unescape: true });
  const [messages, draws, people] = [
    await read(MESSAGES.path),
    await read(DRAWS.path),
    await read('participants.csv'),
  ];
  const thoughts = await thoughtsIn(join(folder, REASONING.path));
  const pseudonyms = new Set(people.texts('participant'));
  const steps = new Map(outlineOf(study).map((placed) => [placed.step.id, placed]));
  const drawn = group(
    draws.records(['participant', 'repeat', 'round', 'draw', 'level']).filter(({ draw }) => draw),
    ({ participant, repeat, round }) => `${participant}:${repeat}:${round}`,
  );
  const rows = messages
    .records([
      'id',
      'conversation',
      'participant',
      'run',
      'arm',
      'step',
      'round',
      'seq',
      'seat',
      'author',
      'text',
    ])
    .filter(
      ({ run, step }) => steps.get(step)?.step.kind === 'chat' && (!results.otherRuns || ids.includes(run)),
    );
  const byChat = group(rows, ({ conversation }) => conversation);
  const { chatIds, erased } = await findStored(db, study.id, [...pseudonyms]);
  const remaining = [...byChat].filter(
    ([conversation, [first]]) => chatIds.has(conversation) || !erased.has(first!.participant),
  );
  const chats = remaining.map(([conversation, [first]]): JudgedChat => {
    const { participant, arm, step, round } = first!;
    const [owner] = conversation.split(':');
    const levels = drawn.get(`${participant}:${steps.get(step)!.repeat?.id}:${round}`) ?? [];
    return {
      id: chatIds.get(conversation),
      participant,
      arm: arm || null,
      step,
      round: Number(round) - 1,
      group: owner === participant ? null : owner!,
      draws: levels.map(({ draw, level }) => `${draw}: ${level}`),
    };
  });
  // The export may have been made with --unmasked.
  const masker = createMasker([study]);
  function saidIn(chat: JudgedChat): Said[] {
    const lines = byChat.get(nameOf(chat)) ?? [];
    // Models' notes quote people.
    const hasErased = lines.some(({ author }) => erased.has(author));
    return lines
      .map(({ id, seq, seat, author, text }) => ({
        seq: Number(seq),
        speaker: seat,
        isPersona: seat === PERSONA || !pseudonyms.has(author),
        text: erased.has(author) ? '' : masker.mask(text, null),
        thought: hasErased ? '' : masker.mask(thoughts.get(id) ?? '', null),
      }))
      .sort((a, b) => a.seq - b.seq);
  }
  return {
    run: {
      id: ids[0] ?? study.id,
      study,
      mode: results.run?.mode ?? 'live',
      recipients: recipientsOf(study),
      hasHumans: usesHumans(study),
    },
    results,
    transcripts: {
      chats: () => Promise.resolve(chats),
      passagesOf: (chat) => Promise.resolve(passagesIn(chat, saidIn(chat), rubric)),
    },
  };
}
