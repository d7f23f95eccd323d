import { Alert, Button, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { cancelPayout, getPaymentFile, markPayoutPaid } from '../../../shared/console/pay.ts';
import { spellOut } from '../../../shared/format.ts';
import { formatSum, PAYOUT_KINDS, type PayoutSummary } from '../../../shared/pay.ts';
import { useAction, useDownload } from '../api.ts';
import { askFirst } from '../ui/confirm.tsx';
import { DataTable } from '../ui/data-table.tsx';
import { formatTime } from '../ui/format.ts';
import { Section } from '../ui/page.tsx';
import type { PayProps } from './owed.tsx';

function PayoutButtons({
  run,
  payout: { id, status, handedOut },
}: {
  run: string;
  payout: PayoutSummary;
}): ReactNode {
  const download = useDownload(getPaymentFile);
  const cancel = useAction(cancelPayout, { done: 'Its sums are owed again.' });
  const markPaid = useAction(markPayoutPaid, { done: 'It is marked as paid.' });
  const askToMark = (): void =>
    askFirst({
      title: `Mark payout ${id} as paid?`,
      body: 'Do this once everyone in it has been paid. It cannot be downloaded or released afterwards.',
      confirm: 'It has been paid',
      onConfirm: () => markPaid.mutate({ run, payout: id }),
    });
  const fetchFile = (): void => download.mutate({ run, payout: id });
  const askAgain = (): void =>
    askFirst({
      title: 'Download this file again?',
      body: 'Someone has had it already. Paying from both copies would pay twice.',
      confirm: 'Download',
      onConfirm: fetchFile,
    });
  const askToCancel = (): void =>
    askFirst({
      title: `Release payout ${id}?`,
      body: 'Everyone in it will be owed again. Anyone who was paid from it would be paid twice.',
      confirm: 'Release',
      danger: true,
      onConfirm: () => cancel.mutate({ run, payout: id }),
    });
  return (
    <Group gap={6} justify="flex-end">
      {status === 'issued' && (
        <Button
          size="xs"
          variant={handedOut ? 'default' : 'filled'}
          loading={download.isPending}
          onClick={handedOut ? askAgain : fetchFile}
        >
          Download
        </Button>
      )}
      {status === 'issued' && handedOut && (
        <Button size="xs" variant="default" loading={markPaid.isPending} onClick={askToMark}>
          Mark as paid
        </Button>
      )}
      {(status === 'issued' || status === 'unconfirmed') && (
        <Button size="xs" variant="default" loading={cancel.isPending} onClick={askToCancel}>
          Release
        </Button>
      )}
    </Group>
  );
}

export function Payouts({ run, pay: { payouts, hidden, restoredFrom } }: PayProps): ReactNode {
  return (
    <Section title="Payouts" description="No sum is ever in more than one payout.">
      {payouts.some(({ status }) => status === 'unconfirmed') && (
        <Alert color="yellow" title="Prolific has not confirmed a payment">
          It may have paid, so it is not sent again. If Prolific shows none of it after an hour, release it.
        </Alert>
      )}
      <DataTable
        label="Payouts"
        rows={payouts.toReversed()}
        rowKey={({ id }) => id}
        columns={[
          {
            title: 'Payout',
            cell: ({ id, kind, status }) => (
              <>
                {id}. {PAYOUT_KINDS[kind]}
                <Text size="xs" c="dimmed">
                  {spellOut(status)}
                </Text>
              </>
            ),
          },
          { title: 'Made', wide: true, cell: ({ createdAt }) => formatTime(createdAt) },
          { title: 'Total', kind: 'number', cell: ({ total }) => (hidden ? 'Hidden' : formatSum(total)) },
          {
            title: 'Actions',
            kind: 'buttons',
            cell: (payout) => !hidden && !restoredFrom && <PayoutButtons run={run} payout={payout} />,
          },
        ]}
      />
    </Section>
  );
}
