import { Anchor, Button, Paper, Progress, Text } from '@mantine/core';
import { FlaskConical, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { listRuns, type RunSummary } from '../../../shared/console/runs.ts';
import { useRead } from '../api.ts';
import { useHolds } from '../frame/member.ts';
import { type Column, DataTable } from '../ui/data-table.tsx';
import { formatCount, formatPeople, formatTime } from '../ui/format.ts';
import { Page, Section } from '../ui/page.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { RunBadge } from './run-badge.tsx';

function Filled({ run: { id, taken, underWay, places } }: { run: RunSummary }): ReactNode {
  const completed = taken - underWay;
  if (places === null) return formatCount(completed);
  return (
    <>
      {formatCount(completed)} of {formatCount(places)}
      <Progress
        value={(100 * completed) / places}
        size="sm"
        mt={4}
        maw={180}
        aria-label={`Completed in ${id}`}
      />
    </>
  );
}

const COLUMNS: Column<RunSummary>[] = [
  {
    title: 'Study',
    cell: ({ id, name, wave, waitingForHelp }) => (
      <>
        <Anchor component={Link} to={`/runs/${id}`} size="sm" fw={600}>
          {name}
        </Anchor>
        <Text size="xs" c="dimmed">
          {wave > 1 ? `${id}, wave ${wave}` : id}
        </Text>
        {waitingForHelp > 0 && (
          <Anchor component={Link} to={`/runs/${id}/people?show=help`} size="xs" c="red.9" fw={600}>
            Waiting for help: {formatPeople(waitingForHelp)}
          </Anchor>
        )}
      </>
    ),
  },
  { title: 'State', cell: (run) => <RunBadge run={run} /> },
  { title: 'Completed', cell: (run) => <Filled run={run} /> },
  { title: 'Under way', kind: 'number', wide: true, cell: ({ underWay }) => formatCount(underWay) },
  { title: 'Started', kind: 'number', wide: true, cell: ({ createdAt }) => formatTime(createdAt) },
];

function Runs({
  title,
  description,
  runs,
}: {
  title: string;
  description?: string;
  runs: RunSummary[];
}): ReactNode {
  return (
    runs.length > 0 && (
      <Section title={title} description={description}>
        <DataTable label={title} columns={COLUMNS} rows={runs} rowKey={({ id }) => id} />
      </Section>
    )
  );
}

export default function Home(): ReactNode {
  const query = useRead(listRuns, {}, { refetchInterval: 5000 });
  const live = query.data?.filter(({ mode }) => mode === 'live') ?? [];
  const design = useHolds('researcher') && (
    <Button component={Link} to="/design" leftSection={<Plus size={16} />}>
      Design a study
    </Button>
  );
  return (
    <Page
      title="Studies"
      description="Each launch of a study is a run, which later edits do not change."
      actions={live.length > 0 && design}
    >
      <Loaded query={query}>
        {(runs) => (
          <>
            {live.length === 0 && (
              <Paper withBorder>
                <Empty icon={FlaskConical} title="None of your studies has been launched yet" action={design}>
                  {design
                    ? 'Start from a ready-made study, change what you need, try it as a participant, and get a link to post.'
                    : 'Runs appear here once a researcher adds you to a study.'}
                </Empty>
              </Paper>
            )}
            <Runs title="Running" runs={live.filter(({ status }) => status !== 'closed')} />
            <Runs title="Closed" runs={live.filter(({ status }) => status === 'closed')} />
            <Runs
              title="Previews"
              description="The latest of each study. They never count as data."
              runs={runs.filter(({ mode }) => mode !== 'live')}
            />
          </>
        )}
      </Loaded>
    </Page>
  );
}
