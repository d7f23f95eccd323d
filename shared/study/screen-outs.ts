// Someone who is screened out has worked until then, and by default is paid for that time.
import { checksOf, itemDefinitionOf } from '../items/index.ts';
import { toMajorUnits } from '../money.ts';
import { isRandomBlock } from '../steps/block.ts';
import { feeOwed, minutesOf } from './fees.ts';
import { outlineOf, type PlacedStep } from './outline.ts';
import type { Pay } from './recruit.ts';
import { measuresIn, sourceOf } from './references.ts';
import type { Study } from './study.ts';

const WORDS_PER_MINUTE = 200;
const ANSWERS_PER_MINUTE = 4;
/** In a study this long, Prolific allows no penalty for one failed attention check. */
const MINUTES_WITH_SECOND_CHANCE = 5;

/** A page at which people can be screened out. */
export interface ScreenOut extends Pick<PlacedStep, 'wave' | 'role'> {
  step: string;
  /** How long they have worked by then. Where that cannot be told, it is the whole wave's time. */
  minutes: number;
  /** One failed attention check ends a study that is too long for that to cost anything. */
  owesWholeFee: boolean;
}

/** Only pages of text and questions, shown once and in their order, take a time that can be told from the file. */
function minutesToDo({ step, repeat, groups }: PlacedStep): number {
  const isPlain = step.kind === 'consent' || step.kind === 'text' || (step.kind === 'survey' && !step.each);
  if (repeat || groups.some(isRandomBlock) || !isPlain) return Infinity;
  const items = 'items' in step ? step.items : [];
  const words = [step, ...items].flatMap(({ text }) => text?.split(/\s+/) ?? []).length;
  const reading = Math.max(words / WORDS_PER_MINUTE, (step.minSeconds ?? 0) / 60);
  // Each row of a matrix takes an answer's time.
  const answers = items.flatMap((item) => {
    const ratings = itemDefinitionOf(item).ratings?.(item) ?? [];
    return ratings.length > 0 ? ratings : item.id;
  });
  return reading + answers.length / ANSWERS_PER_MINUTE;
}

export function screenOutsOf(study: Study, pay: Pay): ScreenOut[] {
  const forQuotas = measuresIn((study.quotas ?? []).map(({ where }) => where)).map(sourceOf);
  const elapsed = new Map<string, number>();
  return outlineOf(study).flatMap((placed) => {
    const { step, wave, role } = placed;
    const soFar = (elapsed.get(`${wave} ${role}`) ?? 0) + minutesToDo(placed);
    elapsed.set(`${wave} ${role}`, soFar);
    const items = step.kind === 'survey' ? step.items : [];
    const checks = items.flatMap(checksOf).filter(({ onFail }) => onFail === 'screen-out');
    // A quota on the link's parameters can be full as soon as someone has consented.
    const fillsQuota = forQuotas.includes(step.kind === 'consent' ? 'link' : step.id);
    if (checks.length === 0 && !fillsQuota) return [];
    const whole = minutesOf(pay, wave);
    const owesWholeFee =
      whole >= MINUTES_WITH_SECOND_CHANCE && checks.some(({ type }) => type === 'attention');
    return { step: step.id, wave, role, minutes: Math.min(whole, Math.ceil(soFar)), owesWholeFee };
  });
}

/**
 * Writes the default for `screened-out` into a study that can screen people out. It is frozen with the run, so a
 * run that was frozen without it keeps the terms that its people agreed to.
 */
export function withScreenOutPay(study: Study): Study {
  const { pay } = study;
  if (!pay || pay.endings['screened-out'] !== undefined) return study;
  const owed = screenOutsOf(study, pay).map(({ wave, role, minutes, owesWholeFee }) => {
    const fee = feeOwed(pay, wave, role, 'completed');
    return owesWholeFee ? fee : Math.ceil((fee * minutes) / minutesOf(pay, wave));
  });
  if (owed.length === 0) return study;
  const amount = toMajorUnits(Math.max(...owed), pay.currency);
  return { ...study, pay: { ...pay, endings: { ...pay.endings, 'screened-out': amount } } };
}
