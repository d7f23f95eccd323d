import { Button } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import type { ReactNode } from 'react';
import { getPaymentFile, issuePaymentFiles } from '../../../shared/console/pay.ts';
import { formatPeople } from '../../../shared/format.ts';
import { type FileKind, PAYOUT_KINDS } from '../../../shared/pay.ts';
import { useAction, useDownload } from '../api.ts';
import { askFirst } from '../ui/confirm.tsx';

interface IssueProps {
  run: string;
  kind: FileKind;
  withHeld?: boolean;
  heldFor?: string[];
}

export function IssueButton({ run, kind, withHeld, heldFor }: IssueProps): ReactNode {
  const download = useDownload(getPaymentFile);
  const issue = useAction(issuePaymentFiles, {
    onSuccess([payout, another]) {
      if (payout === undefined) {
        const message =
          'Nothing is due any more. If someone else has just issued it, the file is under Payouts.';
        notifications.show({ title: 'No file was issued', message, color: 'yellow', autoClose: 10_000 });
        return;
      }
      notifications.show({ message: 'Issued. Each file is listed under Payouts.', color: 'teal' });
      // Browsers block a run of downloads, so several files are fetched one by one from the list.
      if (another === undefined) download.mutate({ run, payout });
    },
  });
  const file = PAYOUT_KINDS[kind].replace(/^(?!Prolific)./, (first) => first.toLowerCase());
  const forAll = withHeld ? 'Issue a file with held pay' : `Issue the ${file}`;
  const label = heldFor ? `Issue held pay for ${formatPeople(heldFor.length)}` : forAll;
  const check = kind === 'payments' ? ' Its last column marks the ids to check first.' : '';
  const others = withHeld || heldFor ? ' Pay that is due from a payments file goes into it too.' : '';
  const ask = (): void =>
    askFirst({
      title: `${label}?`,
      body: `These sums will not come up again. You pay them yourself from the file, and then mark it as paid.${others}${check}`,
      confirm: 'Issue',
      onConfirm: () => issue.mutate({ run, only: kind, withHeld, heldFor }),
    });
  return (
    <Button variant="default" loading={issue.isPending} onClick={ask}>
      {label}…
    </Button>
  );
}
