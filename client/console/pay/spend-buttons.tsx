import { Button } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import type { ReactNode } from 'react';
import {
  approveOnProlific,
  payProlificBonuses,
  planProlificApproval,
  quoteProlificBonuses,
} from '../../../shared/console/pay.ts';
import { formatPeople } from '../../../shared/format.ts';
import { describeQuote, describeUnearned, formatSum } from '../../../shared/pay.ts';
import { queryClient, useAction } from '../api.ts';
import { askFirst } from '../ui/confirm.tsx';

export function PayButton({ run }: { run: string }): ReactNode {
  const pay = useAction(payProlificBonuses, { done: 'Prolific is paying the bonuses.' });
  const quote = useAction(quoteProlificBonuses, {
    onSuccess(shown) {
      if (shown.people === 0) return notifications.show({ message: 'No bonus is due on Prolific.' });
      return askFirst({
        title: 'Pay the bonuses?',
        body: `${describeQuote(shown)} It cannot be undone.`,
        confirm: `Pay ${formatSum(shown.total)}`,
        danger: true,
        // A call that fails can leave a payout behind, which the page must show.
        onConfirm: () =>
          pay.mutate(
            { run, fingerprint: shown.fingerprint },
            { onError: () => void queryClient.invalidateQueries() },
          ),
      });
    },
  });
  return (
    <Button loading={quote.isPending || pay.isPending} onClick={() => quote.mutate({ run })}>
      Pay bonuses…
    </Button>
  );
}

export function ApproveButton({ run }: { run: string }): ReactNode {
  const approve = useAction(approveOnProlific, {
    done: 'Prolific is approving the submissions. That can take a few minutes to show here.',
  });
  const plan = useAction(planProlificApproval, {
    onSuccess(shown) {
      const rest = shown.unearned > 0 ? describeUnearned(shown) : '';
      if (shown.people === 0)
        return notifications.show({ message: `Nobody who earned the whole fee awaits review. ${rest}` });
      return askFirst({
        title: `Approve ${formatPeople(shown.people)}?`,
        body: `Prolific pays them ${formatSum(shown.total)}. It cannot be undone. ${rest}`,
        confirm: 'Approve',
        danger: true,
        onConfirm: () => approve.mutate({ run, fingerprint: shown.fingerprint }),
      });
    },
  });
  return (
    <Button
      variant="default"
      loading={plan.isPending || approve.isPending}
      onClick={() => plan.mutate({ run })}
    >
      Approve submissions…
    </Button>
  );
}
