import { Alert, Code, Divider, SimpleGrid, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { getVerdict } from '../../../shared/console/evaluations.ts';
import {
  ACTIONS,
  openEscalations,
  type StoredVerdict,
  type SuiteResult,
} from '../../../shared/evaluation/gate-record.ts';
import { gateNotices, SOURCE_NAMES, SUITE_COLUMNS, suiteCells } from '../../../shared/evaluation/wording.ts';
import { spellOut } from '../../../shared/format.ts';
import { useRead } from '../api.ts';
import { useHolds } from '../frame/member.ts';
import { formatTime } from '../ui/format.ts';
import { Page, Section } from '../ui/page.tsx';
import { Loaded } from '../ui/states.tsx';
import { VerdictBadges, VerdictBadge } from './badges.tsx';
import { ClosingForm } from './closing.tsx';

function Fact({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <div>
      <Text component="dt" size="xs" c="dimmed">
        {name}
      </Text>
      <Text component="dd" size="sm" m={0} style={{ overflowWrap: 'anywhere' }}>
        {children}
      </Text>
    </div>
  );
}

function SuiteCard({ stored, suite }: { stored: StoredVerdict; suite: SuiteResult }): ReactNode {
  const mayClose = useHolds('researcher') && openEscalations(stored).includes(suite);
  const closure = stored.closures.find((other) => other.suite === suite.id);
  return (
    <Section
      title={suite.id}
      description={`From ${SOURCE_NAMES[suite.source]}, with 95% intervals.`}
      actions={<VerdictBadge verdict={suite.verdict} isVoid={stored.voided !== null} />}
    >
      <Stack gap={4} style={{ overflowWrap: 'anywhere' }}>
        {suite.reasons.map((reason) => (
          <Text key={reason}>{reason}</Text>
        ))}
      </Stack>
      <SimpleGrid component="dl" m={0} cols={{ base: 1, xs: 2, md: 3, lg: 5 }} spacing="sm">
        {suiteCells(suite).map(
          (cell, index) =>
            cell && (
              <Fact key={SUITE_COLUMNS[index]} name={SUITE_COLUMNS[index]!}>
                {cell}
              </Fact>
            ),
        )}
      </SimpleGrid>
      {suite.notes.length > 0 && (
        <Text size="sm" c="dimmed" style={{ overflowWrap: 'anywhere' }}>
          {suite.notes.join(' ')}
        </Text>
      )}
      {closure && (
        <Alert color="gray" title={`${ACTIONS[closure.action]}, owned by ${closure.owner}`}>
          <Text size="sm">{closure.reason}</Text>
          <Text size="xs">
            Closed by {closure.actor} on {formatTime(closure.closedAt)}.
          </Text>
        </Alert>
      )}
      {mayClose && <Divider />}
      {mayClose && <ClosingForm id={stored.id} suite={suite.id} />}
    </Section>
  );
}

function VerdictView({ stored }: { stored: StoredVerdict }): ReactNode {
  const { record, voided } = stored;
  const notices = [...(voided ? [`This verdict is void. ${voided}`] : []), ...gateNotices(record)];
  return (
    <Page
      title={record.release}
      description={`Against ${record.compareAgainst}, on ${formatTime(record.decidedAt)}`}
      actions={<VerdictBadges stored={stored} />}
    >
      {notices.length > 0 && (
        <Alert color="yellow">
          {notices.map((notice) => (
            <div key={notice}>{notice}</div>
          ))}
        </Alert>
      )}
      {record.suites.map((suite) => (
        <SuiteCard key={suite.id} stored={stored} suite={suite} />
      ))}
      <Section
        title="Hashes"
        description="If the models and their settings (the tuple), the elicitation or the grader change, this verdict no longer applies."
      >
        <Stack component="dl" m={0} gap="xs">
          {Object.entries(record.hashes).map(([part, hash]) => (
            <Fact key={part} name={spellOut(part)}>
              <Code>{hash}</Code>
            </Fact>
          ))}
        </Stack>
      </Section>
    </Page>
  );
}

export default function VerdictPage(): ReactNode {
  const verdict = useRead(getVerdict, { id: Number(useParams().id) });
  return <Loaded query={verdict}>{(stored) => <VerdictView stored={stored} />}</Loaded>;
}
