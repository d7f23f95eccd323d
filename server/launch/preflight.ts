import { and, desc, eq } from 'drizzle-orm';
import type { Check, Preflight } from '../../shared/console/preflight.ts';
import { UserError } from '../../shared/errors.ts';
import { isScripted, recipientOf } from '../../shared/model.ts';
import { requirementOf, wavesOf } from '../../shared/study/outline.ts';
import { modelsOf, usesScriptedModel } from '../../shared/study/speakers.ts';
import type { Study } from '../../shared/study/study.ts';
import { powerOfStudy } from '../analysis/power-study.ts';
import { powerSentence, precisionAt } from '../stats/power.ts';
import type { Db } from '../db/connect.ts';
import { runs } from '../db/schema/runs.ts';
import { breachesOfPayRules } from '../recruit/prolific/pay-rules.ts';
import { recruitingNotes } from '../recruit/setup.ts';
import { freeze, thaw } from '../runs/freeze.ts';
import { DEFAULT_ORIGIN } from '../runs/origin.ts';
import { probeAddress } from './address.ts';
import { armsAlike, armsWithoutChat } from './arms.ts';
import { describeRelaunch } from './relaunch.ts';
import { probeStudy } from './probe.ts';
import { diversionOf } from '../models/recipients.ts';
import { worstCaseCost } from './cost.ts';
import { hostChecks } from './host.ts';
import { hasRealContact, leftoversIn } from './leftovers.ts';

export interface PreflightOptions {
  wave: number;
  /** Where people would reach the server. */
  origin: string;
  /** Makes it a pilot: the scripted model, a stand-in contact and arms that are alike only warn. */
  allowScripted: boolean;
}

type Finding = Pick<Check, 'status' | 'details'>;

const LISTED_LEFTOVERS = 10;
/** A size that can detect only effects above Cohen's "medium" will miss most effects of persuasion. */
const MEDIUM_EFFECT = 0.5;
const PRIVATE_HOST =
  /^(?:localhost|.*\.local(?:host)?|\[::1?\]|(?:0|10|127|192\.168|172\.(?:1[6-9]|2\d|3[01]))(?:\.\d+)+)$/;

const finding = (status: Check['status'], ...details: string[]): Finding => ({ status, details });

function worstOf(findings: Finding[]): Finding {
  const status = (['fail', 'warn'] as const).find((bad) => findings.some((one) => one.status === bad));
  return { status: status ?? 'pass', details: findings.flatMap(({ details }) => details) };
}

async function checkModels(study: Study, allowScripted: boolean): Promise<Finding> {
  if (modelsOf(study).length === 0) return finding('pass', 'The study calls no model.');
  const probes = (await probeStudy(study)).filter((probe) => !(probe.ok && isScripted(probe)));
  const findings = probes.map(({ name, model, ok, problem, latencyMs, warnings }) => {
    if (!ok) return finding('fail', `${model}, as ${name}: ${problem}`);
    const answered = `${model}, as ${name}, answered in ${Math.round(latencyMs)} ms.`;
    return finding(warnings.length > 0 ? 'warn' : 'pass', answered, ...warnings);
  });
  const scripted = 'People would meet the scripted model, which says fixed lines whatever they write.';
  if (usesScriptedModel(study)) findings.push(finding(allowScripted ? 'warn' : 'fail', scripted));
  return worstOf(findings);
}

/** A study without consent or debrief does not parse. But only the environment knows where its messages go. */
export function checkConsent(study: Study): Finding {
  const untruths = modelsOf(study).flatMap((settings) => {
    const address = diversionOf(settings);
    if (address === undefined) return [];
    return `The form names ${recipientOf(settings)}, but the environment sends ${settings.model} elsewhere. To tell people, give it \`baseUrl: ${address}\`.`;
  });
  return untruths.length > 0
    ? finding('fail', ...new Set(untruths))
    : finding('pass', 'Consent comes first. Everyone is debriefed, also after stopping early.');
}

function checkContact(study: Study, allowScripted: boolean): Finding {
  if (hasRealContact(study)) return finding('pass', `People can write to ${study.contact}.`);
  const problem = study.contact
    ? `"${study.contact}" is no real email address, web address or telephone number.`
    : 'The study names no contact.';
  return finding(
    allowScripted ? 'warn' : 'fail',
    `${problem} People need an address for questions and complaints.`,
  );
}

function checkArms(study: Study, allowScripted: boolean): Finding {
  const findings = [
    ...armsWithoutChat(study).map(({ id }) =>
      finding(
        'fail',
        `The arm "${id}" has a persona, but no chat. Add a chat for it, or take its persona away.`,
      ),
    ),
    ...armsAlike(study).map((ids) =>
      finding(
        allowScripted ? 'warn' : 'fail',
        `Nothing differs between the arms ${ids.join(' and ')}. They have the same model, prompt and pages.`,
      ),
    ),
  ];
  return findings.length > 0
    ? worstOf(findings)
    : finding('pass', 'Each persona is met, and no two model arms are alike.');
}

function checkLeftovers(study: Study): Finding {
  const found = leftoversIn(study);
  if (found.length === 0) return finding('pass', 'No TODO, filler or example address is left.');
  const rest = found.length > LISTED_LEFTOVERS ? [`There are ${found.length} in all.`] : [];
  return finding('fail', ...found.slice(0, LISTED_LEFTOVERS), ...rest);
}

function checkPay(study: Study, wave: number): Finding {
  const breaches = breachesOfPayRules(study, wave);
  return breaches.length > 0
    ? finding('fail', ...breaches)
    : finding('pass', "The pay meets Prolific's rules.");
}

export function checkPower(study: Study): Finding {
  if (study.perArm < 2) return finding('warn', 'With one person per arm, no effect can be estimated.');
  const plan = powerOfStudy(study);
  if (!plan) {
    const { meanMargin, rateMargin } = precisionAt(study.perArm);
    const margins = `${meanMargin.toFixed(2)} standard deviations, and a rate to within ${Math.round(100 * rateMargin)} points`;
    return finding('pass', `No arms are compared. ${study.perArm} people give a mean to within ${margins}.`);
  }
  const name = study.outcomes.find(({ id }) => id === plan.outcome)?.label ?? plan.outcome;
  const sentence = `${name}: ${powerSentence(plan)}`;
  const medium = powerOfStudy(study, { effect: { d: MEDIUM_EFFECT } });
  return medium && medium.perArm > study.perArm
    ? finding('warn', sentence, `A medium effect (d = ${MEDIUM_EFFECT}) needs ${medium.perArm} per arm.`)
    : finding('pass', sentence);
}

function checkAddressForm(origin: string): Finding {
  const { hostname, protocol } = new URL(origin);
  if (PRIVATE_HOST.test(hostname)) {
    return finding(
      'warn',
      `${origin} opens only on this computer or its network. To recruit online, start the server with --public-url.`,
    );
  }
  return protocol === 'https:'
    ? finding('pass', `The link starts with ${origin}.`)
    : finding('warn', `${origin} is not encrypted. Put the server behind https.`);
}

/** It only warns: a study can be launched before its server starts, and not every machine can reach its own address. */
async function checkAddress(origin: string): Promise<Finding> {
  const form = checkAddressForm(origin);
  // This one is only a guess, made while no server has given its address.
  if (origin === DEFAULT_ORIGIN) return form;
  const problem = await probeAddress(origin);
  return worstOf([
    form,
    problem ? finding('warn', problem) : finding('pass', 'A page and a WebSocket opened through it.'),
  ]);
}

async function checkEarlierRuns(db: Db, study: Study, hash: string, wave: number): Promise<Finding> {
  const live = and(eq(runs.study, study.id), eq(runs.mode, 'live'));
  const { needs } = requirementOf(study, wave);
  const [[latest], waveBefore] = await Promise.all([
    db
      .select({ id: runs.id, hash: runs.hash, status: runs.status, source: runs.source })
      .from(runs)
      .where(and(live, eq(runs.wave, wave)))
      .orderBy(desc(runs.createdAt))
      .limit(1),
    db.$count(runs, and(live, eq(runs.wave, needs))),
  ]);
  if (wave > 1 && waveBefore === 0) return finding('fail', `Wave ${needs} has not been launched yet.`);
  const changes = latest ? describeRelaunch(latest.id, thaw(latest.source), study) : [];
  if (!latest || latest.status === 'closed') return finding('pass', 'No run is replaced.', ...changes);
  return latest.hash === hash
    ? finding('pass', `${latest.id} is this very study, so launching only shows its link again.`)
    : finding(
        'warn',
        `This closes ${latest.id}, and a new run with fresh places takes over its link. Their data are kept apart.`,
        ...changes,
      );
}

/** All that a researcher should know before people are invited. It makes one short call to each model. */
export async function preflight(db: Db, study: Study, options: PreflightOptions): Promise<Preflight> {
  const { wave, origin, allowScripted } = options;
  if (!wavesOf(study).includes(wave))
    throw new UserError('invalid', `${study.id} has no steps for wave ${wave}.`);
  const { hash } = freeze(study);
  const checks: Check[] = [
    { id: 'models', title: 'Models', ...(await checkModels(study, allowScripted)) },
    { id: 'arms', title: 'Arms', ...checkArms(study, allowScripted) },
    { id: 'consent', title: 'Consent and debrief', ...checkConsent(study) },
    ...hostChecks(study, wave),
    { id: 'contact', title: 'Contact', ...checkContact(study, allowScripted) },
    { id: 'leftovers', title: 'Placeholder text', ...checkLeftovers(study) },
    { id: 'power', title: 'Power', ...checkPower(study) },
    { id: 'address', title: 'Address', ...(await checkAddress(origin)) },
    { id: 'runs', title: 'Earlier runs', ...(await checkEarlierRuns(db, study, hash, wave)) },
  ];
  if (study.recruit.platform === 'prolific')
    checks.push({ id: 'pay', title: 'Pay', ...checkPay(study, wave) });
  const recruiting = recruitingNotes(study, wave);
  if (recruiting.length > 0)
    checks.push({ id: 'recruiting', title: 'Recruiting', ...finding('warn', ...recruiting) });
  return {
    hash,
    ready: checks.every(({ status }) => status !== 'fail'),
    checks,
    cost: worstCaseCost(study, wave),
  };
}

/** One study that fails a check stops them all. */
export function refuseUnlessReady(lists: Pick<Preflight, 'checks'>[]): void {
  const stops = lists.flatMap(({ checks }) =>
    checks.flatMap(({ status, details }) => (status === 'fail' ? details : [])),
  );
  if (stops.length > 0)
    throw new UserError('invalid', `Nothing was launched. ${[...new Set(stops)].join(' ')}`);
}
