import { sum } from 'd3-array';
import { inArray, sql } from 'drizzle-orm';
import type { Ending, Exit, NotEnrolledReason } from '../../shared/endings.ts';
import type { ExitScreen, Look, Page, StepScreen } from '../../shared/protocol.ts';
import type { ConsentView } from '../../shared/steps/consent.ts';
import { fill } from '../../shared/study/template.ts';
import { batchedPerDb } from '../db/batch.ts';
import type { Db } from '../db/connect.ts';
import { type Enrolment, people } from '../db/schema/enrolments.ts';
import { earnings } from '../db/schema/ledgers.ts';
import { type Leaver, redirectFor } from '../recruit/links.ts';
import type { Run } from '../runs/run.ts';
import { digest } from '../secrets.ts';
import { opensAt } from './admission/admission.ts';
import { contextAt, loadDebrief } from './context.ts';
import { markDebriefed } from './debrief.ts';
import { helpThread } from './help.ts';
import { hostGivesDebrief } from './host/link.ts';
import { loadMeasures } from './records.ts';
import { studyValues } from './scope.ts';
import { consentForm } from './steps/consent.ts';
import { behaviourOf } from './steps/index.ts';
import { leftMsOf, waitMsOf } from './route/timers.ts';
import type { Visitor } from './admission/visitor.ts';

export function lookOf({ study }: Run): Look {
  return { title: study.title, language: study.language, strings: study.interface };
}

function pageWith(run: Run, screen: Page['screen'], help: Page['help'] = null): Page {
  return { preview: run.mode === 'preview', help, screen, ...lookOf(run) };
}

function exitScreen(run: Run, exit: Exit, arrival: Leaver): ExitScreen {
  const redirect = redirectFor(run, exit, arrival);
  return {
    type: 'exit',
    exit,
    code: run.codes[exit],
    redirect,
    debrief: null,
    debriefSeen: false,
    erasePath: null,
    pay: [],
  };
}

export function consentScreen({ run, role }: Visitor): StepScreen & { step: ConsentView } {
  const step = run.itinerary({ role, arm: null })[0]?.step;
  if (step?.kind !== 'consent') throw new Error(`Run ${run.id} does not begin with consent.`);
  const title = fill(step.title, studyValues(run, role));
  return { type: 'step', position: 0, progress: 0, title, waitMs: 0, step: consentForm(step, run) };
}

/** What someone sees who has no enrolment: the consent form, or why they cannot join. */
export function entryPage(visitor: Visitor, obstacle?: NotEnrolledReason | 'paused' | 'busy'): Page {
  const { run, arrival } = visitor;
  if (!obstacle) return pageWith(run, consentScreen(visitor));
  if (obstacle === 'paused') return pageWith(run, { type: 'paused', opensAt: opensAt(visitor) });
  if (obstacle === 'busy') return pageWith(run, { type: 'paused', busy: true });
  const devices = obstacle === 'wrong-device' ? run.study.recruit.devices : undefined;
  return pageWith(run, { ...exitScreen(run, obstacle, arrival), devices });
}

async function summaryOf(db: Db, run: Run, enrolment: Enrolment): Promise<ExitScreen['summary']> {
  if (!run.study.recruit.embed) return undefined;
  const chats = [...run.steps]
    .filter(([, { step, wave }]) => step.kind === 'chat' && wave === run.wave)
    .map(([id]) => id);
  const measures = await loadMeasures(db, run, enrolment, chats);
  const counts = measures.filter(({ name }) => chats.some((id) => name === `${id}.turns`));
  return { pseudonym: enrolment.pseudonym, turns: sum(counts, ({ value }) => Number(value)) };
}

const personWithId = batchedPerDb(async (db, ids: number[]) => {
  const rows = await db.select().from(people).where(inArray(people.id, ids));
  return ids.map((id) => rows.find((person) => person.id === id));
});

const payOf = batchedPerDb(async (db, enrolmentIds: number[]) => {
  const { enrolmentId, currency } = earnings;
  const rows = await db
    .select({ enrolmentId, owed: { currency, amount: sql<number>`sum(${earnings.amount})::int` } })
    .from(earnings)
    .where(inArray(enrolmentId, enrolmentIds))
    .groupBy(enrolmentId, currency);
  return enrolmentIds.map((id) => rows.filter((row) => row.enrolmentId === id).map(({ owed }) => owed));
});

async function endingScreen(db: Db, run: Run, enrolment: Enrolment, ending: Ending): Promise<ExitScreen> {
  const [person, pay] = await Promise.all([personWithId(db, enrolment.personId), payOf(db, enrolment.id)]);
  const arrival = {
    platform: person!.platform,
    externalId: person!.externalId ?? '',
    details: person!.arrivals[run.id] ?? {},
    role: enrolment.role,
    pseudonym: enrolment.pseudonym,
  };
  const unpaid = Boolean(run.study.pay?.fee) && pay.every(({ amount }) => amount === 0);
  const screen = { ...exitScreen(run, ending, arrival), pay, ...(unpaid && { unpaid }) };
  if (enrolment.erasedAt) return screen;

  await markDebriefed(db, enrolment);
  const debrief = await loadDebrief(db, run, enrolment);
  // Someone who left early may never reach the survey's debrief, so they get the whole of ours.
  const isLeftToHost = ending === 'completed' && hostGivesDebrief(run, enrolment);
  const corrections = debrief?.disclosures.length ? { ...debrief, text: '' } : null;
  return {
    ...screen,
    summary: await summaryOf(db, run, enrolment),
    debrief: isLeftToHost ? corrections : debrief,
    debriefSeen: ending === 'completed' && !isLeftToHost,
    erasePath: `/erase/${enrolment.eraseSecret}`,
  };
}

async function stepScreen(db: Db, run: Run, enrolment: Enrolment): Promise<StepScreen> {
  const context = await contextAt(db, run, enrolment);
  const { instance } = context;
  const { position, role } = enrolment;
  // Measured against the longest itinerary, so that the bar tells nothing of the arm.
  const arms = role === 'participant' ? [...run.arms.keys()] : [null];
  const longest = Math.max(...arms.map((arm) => run.itinerary({ role, arm }).length));
  return {
    type: 'step',
    position,
    progress: position / longest,
    title: context.scope.fill(instance.step.title),
    waitMs: waitMsOf(run, enrolment),
    leftMs: leftMsOf(run, enrolment),
    step: await behaviourOf(instance.step).view(instance.step, context),
  };
}

/** What an enrolled person sees now. They must not stand between two steps. */
export async function enrolmentPage(db: Db, run: Run, enrolment: Enrolment): Promise<Page> {
  const { ending } = enrolment;
  const screen = await (ending ? endingScreen(db, run, enrolment, ending) : stepScreen(db, run, enrolment));
  const draftKey = digest('drafts', enrolment.eraseSecret);
  return { draftKey, ...pageWith(run, screen, await helpThread(db, enrolment)) };
}
