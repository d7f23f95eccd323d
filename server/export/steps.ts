import { sql } from 'drizzle-orm';
import type { Queryable } from '../db/connect.ts';
import { behaviourOf } from '../flow/steps/index.ts';
import { DRAWS, EVENTS, RESPONSES } from './codebook.ts';
import { CREATED_AT, partsOf } from './cursor.ts';
import type { Files } from './files.ts';
import type { Masker } from './mask.ts';
import { type ExportedPerson, type WaveRecord, whereIs, whoIs } from './people.ts';

/** Adds the rows of some people to the files that it started. */
export type Writer = (people: ExportedPerson[]) => void | Promise<void>;

interface EventRow {
  enrolment: string;
  step: string;
  round: number;
  turn: number | null;
  type: string;
  at: string;
}

export function responseWriter(files: Files, masker: Masker): Writer {
  const add = files.csv(RESPONSES);
  function addRecord(record: WaveRecord, recruiterId: string | null): void {
    for (const visit of record.visits) {
      if (visit.answer === undefined) continue;
      const { step } = visit.instance;
      const responses = behaviourOf(step).responses?.(step, visit.answer, visit.item) ?? [];
      const [who, where] = [whoIs(record), whereIs(visit)];
      const times = { shownAt: visit.startedAt?.toISOString(), answeredAt: visit.answeredAt?.toISOString() };
      for (const { question, item, value, label, typing, asked = true } of responses) {
        add(who, where, times, {
          question,
          item,
          value: typeof value === 'string' ? masker.mask(value, recruiterId) : value,
          label: label && masker.mask(label, recruiterId),
          asked,
          pastes: typing?.pastes,
          tabSwitches: typing?.tabSwitches,
          typingMs: typing?.ms,
        });
      }
    }
  }
  return (people) => {
    for (const { records, recruiterId } of people)
      for (const record of records) addRecord(record, recruiterId);
  };
}

export function drawWriter(files: Files): Writer {
  const add = files.csv(DRAWS);
  return (people) => {
    for (const { records } of people) {
      // A follow-up carries the earlier draws along.
      for (const [repeat, rounds] of Object.entries(records.at(-1)!.enrolment.draws)) {
        const record = records.find(({ enrolment }) => repeat in enrolment.draws)!;
        rounds.forEach(({ item, swapped, levels }, index) => {
          const [who, drawn] = [whoIs(record), { repeat, round: index + 1, item, swapped }];
          if (Object.keys(levels).length === 0) add(who, drawn);
          for (const [draw, level] of Object.entries(levels)) add(who, drawn, { draw, level });
        });
      }
    }
  };
}

export function eventWriter(tx: Queryable, files: Files): Writer {
  const add = files.csv(EVENTS);
  return async (people) => {
    const records = new Map(
      people.flatMap((person) => person.records.map((record) => [record.enrolment.id, record])),
    );
    const query = sql`
      select enrolment_id as enrolment, step, round, turn, type, ${CREATED_AT} as at from events
      where enrolment_id = any(${sql.param([...records.keys()])}) order by enrolment_id, id`;
    for await (const rows of partsOf<EventRow>(tx, query)) {
      for (const { enrolment, step, round, turn, type, at } of rows) {
        const record = records.get(Number(enrolment))!;
        const visit = record.visits.find(
          ({ instance }) => instance.step.id === step && instance.round === round,
        );
        add(whoIs(record), {
          wave: record.run.wave,
          step,
          round: round + 1,
          item: visit?.item,
          turn,
          type,
          at,
        });
      }
    }
  };
}
