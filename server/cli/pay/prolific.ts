import { ENDINGS, EXITS } from '../../../shared/endings.ts';
import { formatPeople } from '../../../shared/format.ts';
import { formatMoney } from '../../../shared/money.ts';
import { describeUnearned, formatSum } from '../../../shared/pay.ts';
import type { Role } from '../../../shared/steps/kind.ts';
import { feeOwed } from '../../../shared/study/fees.ts';
import { studyLink } from '../../recruit/links.ts';
import { snippetsFor } from '../../recruit/snippets.ts';
import { approvalList, approveEarned } from '../../pay/approve.ts';
import { actionFor } from '../../recruit/prolific/draft-body.ts';
import { draftOnProlific } from '../../recruit/prolific/draft.ts';
import { originFor } from '../../runs/origin.ts';
import type { RunOptions } from '../with-run.ts';
import { actOn } from '../acting.ts';
import { confirm } from '../confirm.ts';
import { columns } from './pay-text.ts';

export interface ListingOptions extends RunOptions {
  publicUrl?: string;
  persuaders?: boolean;
}

export interface ApproveOptions extends RunOptions {
  list?: boolean;
  yes?: boolean;
}

export const roleIn = ({ persuaders }: ListingOptions): Role => (persuaders ? 'persuader' : 'participant');

export function draft(study: string, options: ListingOptions): Promise<void> {
  return actOn(study, options, async (db, acting) => {
    const origin = await originFor(db, options.publicUrl);
    const { id, isNew, status, places, reward } = await draftOnProlific(db, acting, origin, roleIn(options));
    const terms = `${places} places at ${formatMoney(reward, acting.run.study.pay!.currency)}`;
    console.log(`${isNew ? 'Drafted' : 'Updated'} the Prolific study ${id} for ${acting.run.id}: ${terms}.`);
    if (status === 'UNPUBLISHED')
      console.error('Read it over on Prolific, and publish it there. Nothing is spent until then.');
    console.error(
      'While a server runs with the token, it adds a place for each person who stops on full pay.',
    );
  });
}

export function showCodes(study: string, options: ListingOptions): Promise<void> {
  return actOn(study, options, async (db, { run }) => {
    const role = roleIn(options);
    const { pay } = run.study;
    const rows = EXITS.map((exit) => {
      const ending = ENDINGS.find((known) => known === exit);
      const fee = pay && ending && formatMoney(feeOwed(pay, run.wave, role, ending), pay.currency);
      return [
        exit,
        run.codes[exit],
        fee ?? '',
        actionFor(run, role, exit).action.toLowerCase().replace('_', ' '),
      ];
    });
    const origin = await originFor(db, options.publicUrl);
    const link = studyLink(origin, run, role);
    console.log([link, '', ...columns([['Exit', 'Code', 'Fee', 'On Prolific'], ...rows])].join('\n'));
    for (const { title, instructions, code } of role === 'participant' ? snippetsFor(origin, run) : [])
      console.log(`\n== ${title}\n${instructions}\n\n${code}`);
  });
}

export function approve(study: string, options: ApproveOptions): Promise<void> {
  return actOn(study, options, async (db, acting) => {
    if (options.list) return void process.stdout.write((await approvalList(db, acting)).join(''));
    const plan = await approveEarned(db, acting, ({ people, total }) =>
      confirm(
        `Approving ${formatPeople(people)} pays them ${formatSum(total)}.`,
        'Approve now? It cannot be undone.',
        options.yes,
      ),
    );
    console.log(
      plan.people > 0
        ? `Prolific is approving ${formatPeople(plan.people)}.`
        : 'Nobody who earned the whole fee awaits review.',
    );
    if (plan.unearned > 0) console.error(describeUnearned(plan));
  });
}
