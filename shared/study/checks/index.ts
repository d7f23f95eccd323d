import { INTERFACE_KEYS } from '../../interface/index.ts';
import { countCells, MAX_ARMS } from '../arms.ts';
import { Answers } from './answers.ts';
import { checkBranches } from './branches.ts';
import { checkConversations } from './conversations.ts';
import { checkDesign } from './design.ts';
import { checkLink } from './link.ts';
import { checkBaselinesComeFirst } from './outcomes-order.ts';
import { checkOutcomes } from './outcomes.ts';
import { checkPlaceholders } from './placeholders.ts';
import { checkRecruit } from './recruit.ts';
import { checkSequential } from './sequential.ts';
import { checkSteps } from './steps.ts';
import type { Report } from '../primitives.ts';
import type { Study } from '../study.ts';
import { suggest } from '../suggest.ts';

/** Reports every fault of meaning in a study whose shape is right. */
export function checkStudy(study: Study, report: Report): void {
  // Counted before any arm is built, as crossing multiplies.
  const cells = countCells(study.factors);
  if (cells > MAX_ARMS) {
    return report(['factors'], `The factors combine into ${cells} arms.`, `Keep it to ${MAX_ARMS} or fewer.`);
  }
  checkDesign(study, report);
  checkSteps(study, report);
  const answers = new Answers(study);
  checkConversations(study, answers, report);
  checkPlaceholders(study, answers, report);
  checkBranches(study, answers, report);
  checkOutcomes(study, report);
  checkBaselinesComeFirst(study, report);
  checkSequential(study, report);
  checkRecruit(study, report);
  checkLink(study, report);
  const keys: readonly string[] = INTERFACE_KEYS;
  for (const key of Object.keys(study.interface).filter((name) => !keys.includes(name))) {
    report(['interface', key], `The interface has no text "${key}".`, suggest(key, keys));
  }
}
