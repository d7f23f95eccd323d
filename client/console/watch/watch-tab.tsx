import { Alert, Button, Paper, SimpleGrid, Stack, Text } from '@mantine/core';
import { Radio } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { RunDetails } from '../../../shared/console/runs.ts';
import { getProgress, listAlerts, type Progress } from '../../../shared/console/watch.ts';
import { LIVE, useRead } from '../api.ts';
import { useRun } from '../runs/use-run.ts';
import { formatCount } from '../ui/format.ts';
import { Empty, Loaded } from '../ui/states.tsx';
import { Alerts } from './alerts.tsx';
import { Arms, Funnel } from './flow.tsx';
import { Models } from './models.tsx';

/** Counting a run this large takes the database a while, so it is asked less often. */
const LARGE_RUN = 10_000;

const STOPPED = {
  budget: 'The run has reached its limit on model use. To go on, raise the limit and launch the study again.',
  replacements:
    'So many people dropped out that the run has reached its limit on replacements. To recruit more, add places.',
};

function Figure({ label, value, note }: { label: string; value: string; note: string }): ReactNode {
  return (
    <Paper withBorder p="md">
      <Text size="sm" c="dimmed" fw={500}>
        {label}
      </Text>
      <Text fz={28} fw={650} lh={1.3}>
        {value}
      </Text>
      <Text size="xs" c="dimmed">
        {note}
      </Text>
    </Paper>
  );
}

function Figures({ total, online, spend, places }: Progress & Pick<RunDetails, 'places'>): ReactNode {
  const everyone = total.completed + total.underWay + total.left;
  const isUnpriced = spend.costUsd === 0 && spend.tokens > 0;
  const tokens = spend.tokens.toLocaleString('en', { notation: 'compact' });
  return (
    <SimpleGrid cols={{ base: 2, md: 4 }}>
      <Figure
        label="Completed"
        value={formatCount(total.completed)}
        note={places === null ? 'with no limit on places' : `of ${formatCount(places)} places`}
      />
      <Figure
        label="Under way"
        value={formatCount(total.underWay)}
        note={`${formatCount(online)} online now`}
      />
      <Figure
        label="Left early"
        value={formatCount(total.left)}
        note={`${Math.round((100 * total.left) / Math.max(everyone, 1))}% of those who consented`}
      />
      <Figure
        label="Model spend"
        value={
          isUnpriced ? tokens : spend.costUsd.toLocaleString('en', { style: 'currency', currency: 'USD' })
        }
        note={isUnpriced ? 'tokens, with no price given' : `${tokens} tokens`}
      />
    </SimpleGrid>
  );
}

function NobodyYet({ run }: { run: RunDetails }): ReactNode {
  const toLink = run.links && (
    <Button component={Link} to={`/runs/${run.id}/link`}>
      Get the link
    </Button>
  );
  return (
    <Paper withBorder>
      <Empty icon={Radio} title="Nobody has joined yet" action={toLink}>
        People appear here as they consent. The page keeps itself up to date.
      </Empty>
    </Paper>
  );
}

export default function WatchTab(): ReactNode {
  const run = useRun();
  const pace = run.taken > LARGE_RUN ? { refetchInterval: 10_000 } : LIVE;
  const query = useRead(getProgress, { run: run.id }, pace);
  const { data: alerts = [] } = useRead(listAlerts, { run: run.id }, pace);
  return (
    <Stack gap="md">
      <Alerts run={run.id} alerts={alerts} />
      <Loaded query={query}>
        {(progress) => (
          <>
            {progress.outages.map(({ model, problem }, index) => (
              <Alert key={index} color="red" title={`Nobody new can join: ${model} keeps failing`}>
                {problem} The run reopens by itself, for all arms together, when a test call succeeds.
              </Alert>
            ))}
            {progress.slowed && (
              <Alert color="yellow" title="People are admitted slowly">
                The model's provider is at its rate limit, so some replies are late and newcomers wait their
                turn. To recruit faster, raise the account's limit.
              </Alert>
            )}
            {progress.stopped && (
              <Alert color="red" title="Nobody new can join">
                {STOPPED[progress.stopped]}
              </Alert>
            )}
            {progress.funnel[0]?.reached === 0 && run.status === 'open' ? (
              <NobodyYet run={run} />
            ) : (
              <Figures {...progress} places={run.places} />
            )}
            <SimpleGrid cols={{ base: 1, lg: 2 }} style={{ alignItems: 'start' }}>
              <Stack miw={0}>
                <Arms {...progress} />
                <Models {...progress} />
              </Stack>
              <Funnel {...progress} />
            </SimpleGrid>
          </>
        )}
      </Loaded>
    </Stack>
  );
}
