import { Alert, Button, Code, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { getApprovalList, type PayPage } from '../../../shared/console/pay.ts';
import { formatPeople } from '../../../shared/format.ts';
import { formatSum, HELD, SETTLED, type PayState, PAY_STATES } from '../../../shared/pay.ts';
import { useDownload } from '../api.ts';
import { useRun } from '../runs/use-run.ts';
import { DataTable } from '../ui/data-table.tsx';
import { formatCount } from '../ui/format.ts';
import { Section } from '../ui/page.tsx';
import { IssueButton } from './issue-button.tsx';
import { ApproveButton, PayButton } from './spend-buttons.tsx';

export interface PayProps {
  run: string;
  pay: PayPage;
}

export function Owed({ run, pay }: PayProps): ReactNode {
  const has = (...states: PayState[]): boolean =>
    pay.people.some(({ standing }) => states.includes(standing));
  const mayApprove = pay.restoredFrom === null;
  const mayPay = mayApprove && !pay.hidden;
  const approvals = useDownload(getApprovalList);
  const approvesByHand =
    useRun().platform === 'connect' ? has('rewarded') : !pay.hasToken && has('awaits-approval');
  const underWay =
    pay.underWay > 0 ? ` Not counted until they end: ${formatPeople(pay.underWay)} under way.` : '';
  return (
    <Section
      title="People"
      description={`Over every live run of this study. Quality flags never withhold pay.${underWay}`}
    >
      {pay.people.length === 0 ? (
        <Text size="sm">Nobody has earned anything yet.</Text>
      ) : (
        <DataTable
          label="What people are owed"
          rows={pay.people}
          rowKey={({ standing }) => standing}
          columns={[
            {
              title: 'State',
              cell: ({ standing }) => (
                <Text span inherit c={SETTLED.includes(standing) ? 'dimmed' : undefined}>
                  {PAY_STATES[standing]}
                </Text>
              ),
            },
            { title: 'People', kind: 'number', cell: ({ people }) => formatCount(people) },
            { title: 'Total', kind: 'number', cell: ({ total }) => formatSum(total) },
          ]}
        />
      )}
      {has(...HELD) && (
        <Alert color="yellow">
          Held pay is not paid until you have checked it.
          {has('shared-browser') &&
            ' Several ids from one browser can be a computer in your lab, or one person who made them up.'}
        </Alert>
      )}
      {pay.owedCredit > 0 && (
        <Alert color="yellow">
          Still owed credit on SONA: {formatPeople(pay.owedCredit)}. If that lasts,{' '}
          <Code>suasion credit {pay.study}</Code> says why.
        </Alert>
      )}
      <Group gap="xs">
        {mayPay && pay.hasToken && has('bonus-due') && <PayButton run={run} />}
        {mayApprove && pay.hasToken && has('awaits-approval') && <ApproveButton run={run} />}
        {mayApprove && approvesByHand && (
          <Button variant="default" loading={approvals.isPending} onClick={() => approvals.mutate({ run })}>
            List of ids to approve
          </Button>
        )}
        {mayPay && has('bonus-due') && <IssueButton run={run} kind="bonuses" />}
        {mayPay && has('file-due') && <IssueButton run={run} kind="payments" />}
        {mayPay && has(...HELD) && <IssueButton run={run} kind="payments" withHeld />}
      </Group>
    </Section>
  );
}

export function Charities({ run, pay: { charities, restoredFrom } }: PayProps): ReactNode {
  const isOwed = charities.some(({ owed }) => Object.keys(owed).length > 0);
  return (
    <Section
      title="Charities"
      description="What participants gave, for you to pass on."
      actions={isOwed && !restoredFrom && <IssueButton run={run} kind="charities" />}
    >
      <DataTable
        label="What charities are owed"
        rows={charities}
        rowKey={({ charity }) => charity}
        columns={[
          { title: 'Charity', cell: ({ name }) => name },
          { title: 'Owed', kind: 'number', cell: ({ owed }) => formatSum(owed) },
          { title: 'Issued', kind: 'number', cell: ({ issued }) => formatSum(issued) },
        ]}
      />
    </Section>
  );
}
