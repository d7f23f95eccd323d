import { Alert, Button, Code, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { draftProlificStudy, refreshPay } from '../../../shared/console/pay.ts';
import { useAction } from '../api.ts';
import { askFirst } from '../ui/confirm.tsx';
import { Section } from '../ui/page.tsx';
import type { PayProps } from './owed.tsx';

export function Prolific({ run, pay: { hasToken, listing } }: PayProps): ReactNode {
  const draft = useAction(draftProlificStudy, { done: 'The study on Prolific is up to date.' });
  const refresh = useAction(refreshPay, { done: 'The statuses are up to date.' });
  if (!hasToken) {
    return (
      <Section title="Prolific">
        <Text size="sm">
          To draft, approve and pay from here, an owner enters a Prolific token on the Keys page. Without one,
          download the list of ids to approve once people have finished, and paste it into Prolific.
        </Text>
      </Section>
    );
  }
  const isPublished = listing && listing.status !== 'UNPUBLISHED';
  const askToUpdate = (): void =>
    askFirst({
      title: 'Update the published study?',
      body: 'Prolific gets as many places as this run needs, and takes their cost from your balance.',
      confirm: 'Update',
      onConfirm: () => draft.mutate({ run }),
    });
  const actions = (
    <>
      <Button variant="default" loading={refresh.isPending} onClick={() => refresh.mutate({ run })}>
        Fetch statuses
      </Button>
      <Button
        variant={listing ? 'default' : 'filled'}
        loading={draft.isPending}
        onClick={isPublished ? askToUpdate : () => draft.mutate({ run })}
      >
        {listing ? 'Update on Prolific' : 'Create the draft'}
      </Button>
    </>
  );
  return (
    <Section
      title="Prolific"
      description="A draft gets this run's link, codes, filters and places. You publish it on Prolific."
      actions={actions}
    >
      {listing && (
        <Text size="sm">
          Study <Code>{listing.id}</Code> is {listing.status.toLowerCase()}, and follows the places of{' '}
          {listing.runId}.
        </Text>
      )}
      {listing?.problem && (
        <Alert color="yellow" title="Prolific could not be updated">
          {listing.problem}
        </Alert>
      )}
    </Section>
  );
}
