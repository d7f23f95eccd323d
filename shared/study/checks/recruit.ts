import type { Exit } from '../../endings.ts';
import { parametersOf } from '../link.ts';
import { wavesOf } from '../outline.ts';
import type { Report } from '../primitives.ts';
import type { Study } from '../study.ts';

/** The currencies in which Prolific pays. */
export const PROLIFIC_CURRENCIES = ['GBP', 'USD'];

/** The parameters that a hand-off sets itself. */
const HAND_OFF_PARAMETERS = ['pseudonym', 'exit', 'code'];

function checkExits(study: Study, report: Report): void {
  const { codes, redirects, handOff } = study.recruit;
  const exits = new Map<string, string>();
  for (const [exit, code] of Object.entries(codes)) {
    const first = exits.get(code.toUpperCase());
    if (first)
      report(['recruit', 'codes', exit], `${first} has this code too.`, 'Give each ending its own code.');
    else exits.set(code.toUpperCase(), exit);
  }
  for (const [exit, url] of Object.entries(redirects)) {
    const path = ['recruit', 'redirects', exit];
    if (/[?&]credit_token=/i.test(url)) {
      report(path, "This address holds SONA's credit token.", 'Use recruit.sona, which keeps it secret.');
    }
    if (handOff?.exits.includes(exit as Exit)) {
      report(path, `${exit} also leads to the hand-off.`, 'Remove it here, or from recruit.handOff.exits.');
    }
  }
  for (const [index, { name }] of parametersOf(study).entries()) {
    if (!HAND_OFF_PARAMETERS.includes(name.toLowerCase())) continue;
    report(['recruit', 'keep', index], `A hand-off sets "${name}" itself.`, 'Rename the parameter.');
  }
}

function checkFilters({ recruit: { filters } }: Study, report: Report): void {
  for (const [index, { values, min, max }] of filters.entries()) {
    const path = ['recruit', 'filters', index];
    const isRange = min !== undefined || max !== undefined;
    if (isRange === Boolean(values?.length)) {
      report(path, 'A filter takes either values or a range.', 'Give `values`, or else `min` and `max`.');
    } else if ((min ?? -Infinity) > (max ?? Infinity)) {
      report([...path, 'min'], `The minimum is above the maximum of ${max}.`, 'Swap them.');
    }
  }
}

function checkPlatform(study: Study, report: Report): void {
  const { platform, sona, codes, redirects } = study.recruit;
  const path = ['recruit', 'platform'];
  if (platform === 'prolific' && study.pay && !PROLIFIC_CURRENCIES.includes(study.pay.currency)) {
    report(['pay', 'currency'], `Prolific does not pay in ${study.pay.currency}.`, 'Use GBP or USD.');
  }
  if (platform === 'sona' && !sona) {
    report(
      path,
      "Granting credit needs SONA's experiment id.",
      'Add `sona: { experiment: 123 }` to recruit.',
    );
  }
  const followUps = wavesOf(study).length - 1;
  if (sona && sona.followUps.length < followUps) {
    report(
      ['recruit', 'sona'],
      'Each later wave needs its own experiment id.',
      `List ${followUps} in followUps.`,
    );
  }
  if (platform === 'connect' && !redirects.completed && !codes.completed) {
    report(
      path,
      'Connect accepts only the redirect or code that it gave the project.',
      'Paste it as recruit.redirects.completed or recruit.codes.completed.',
    );
  }
}

export function checkRecruit(study: Study, report: Report): void {
  checkExits(study, report);
  checkFilters(study, report);
  checkPlatform(study, report);
}
