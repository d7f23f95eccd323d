import { ENDINGS } from '../../../shared/endings.ts';
import { formatMoney } from '../../../shared/money.ts';
import { wavesOf } from '../../../shared/study/outline.ts';
import { recipientsOf, usesGroups, usesHumans } from '../../../shared/study/speakers.ts';
import type { Study } from '../../../shared/study/study.ts';
import { feeOwed } from '../../../shared/study/fees.ts';
import { type Content, html } from '../../report/html.ts';
import { notes, table } from '../../report/parts.ts';
import { formatTotals } from '../../../shared/drafts/totals.ts';
import { worstCaseCost } from '../../launch/cost.ts';
import { fields } from './fields.ts';

const ENDING_NAMES: Record<(typeof ENDINGS)[number], string> = {
  completed: 'Finishes',
  'screened-out': 'Fails a screening question',
  withdrew: 'Chooses to stop',
  'timed-out': 'Leaves without a word',
  'technical-failure': 'Meets a technical failure',
  'no-partner': 'Gets no human partner',
  released: 'Is let go by a researcher',
};

function feesOf(study: Study): Content {
  const { pay } = study;
  if (!pay) return html`<p>The study pays no fee.</p>`;
  const waves = wavesOf(study);
  const tracks = [
    ...waves.map((wave) => ({
      wave,
      role: 'participant' as const,
      name: waves.length > 1 ? `Wave ${wave}` : 'Fee',
    })),
    ...(usesHumans(study) ? [{ wave: 1, role: 'persuader' as const, name: 'Persuaders' }] : []),
  ];
  return table({
    caption: `Fees, before any bonus. The study is expected to take ${pay.minutes} minutes.`,
    head: ['If someone', ...tracks.map(({ name }) => name)],
    rows: ENDINGS.map((ending) => [
      ENDING_NAMES[ending],
      ...tracks.map(({ wave, role }) => formatMoney(feeOwed(pay, wave, role, ending), pay.currency)),
    ]),
  });
}

export function paySection(study: Study): Content {
  // Codes and redirects are left out, as they earn pay and a preregistration is public.
  const { platform, listing, devices, filters, excludeStudies } = study.recruit;
  const costs = wavesOf(study).map((wave) => {
    const cost = worstCaseCost(study, wave);
    const rows = cost.lines.map(({ label, basis, amount, currency }) => [
      label,
      basis,
      formatMoney(amount, currency),
    ]);
    return [
      rows.length > 0 &&
        table({ caption: `Worst-case cost: ${formatTotals(cost)}`, head: ['For', 'Basis', 'Up to'], rows }),
      notes(cost.notes),
    ];
  });
  const requirements = filters.map(({ label, ...filter }) => label ?? JSON.stringify(filter));
  return [
    fields({
      platform,
      listing,
      devices: devices.join(', '),
      requirements,
      barredAfterTakingPartIn: excludeStudies.join(', ') || undefined,
    }),
    feesOf(study),
    costs,
  ];
}

export function dataSection(study: Study): Content {
  const recipients = recipientsOf(study);
  return fields({
    stored:
      'After consent: answers, messages, times, and how often someone pastes text, switches tabs or reconnects. They are kept in the database of the server that runs the study.',
    identity:
      "Data carry a random pseudonym. The recruiter's id is kept in a table of its own, for paying people and to stop anyone taking part twice. A cookie lets a browser resume.",
    messagesAreSentTo: [
      ...recipients,
      ...(usesHumans(study) ? ['the human partner in that chat'] : []),
      ...(usesGroups(study) ? ['the other participants in their group'] : []),
    ],
    access: 'Researchers sign in to the console. Launches, exports, unblinding and erasures are logged.',
    exports:
      'By default, exports hold pseudonyms and no recruiter ids, and email addresses and phone numbers in what people typed are masked. Masking cannot catch every identifying detail.',
    stopping: `People can stop at any time, and are then debriefed. After ${study.limits.idleMinutes} minutes without activity the study ends, and the debrief is shown if they return.`,
    erasure:
      'At the end, each person gets a private link that erases their answers and messages, with no effect on their pay.',
  });
}
