import { Alert, Button, Checkbox, Group, Stack } from '@mantine/core';
import { useForm } from '@mantine/form';
import { Download, RefreshCw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import {
  downloadExport,
  downloadMergedExport,
  getBlinding,
  getReport,
  getResultsProgress,
} from '../../../shared/console/results.ts';
import { urlOf, useDownload, useRead } from '../api.ts';
import { useHolds } from '../frame/member.ts';
import { useRun } from '../runs/use-run.ts';
import { formatTime } from '../ui/format.ts';
import { LongWait } from '../ui/long-wait.tsx';
import { Section } from '../ui/page.tsx';
import { Loaded } from '../ui/states.tsx';
import { Blinded } from './blinded.tsx';
import { MergeInput, type Table } from '../ui/merge-input.tsx';
import { ReportFrame } from './report-frame.tsx';

const POLL_MS = 1000;

function Working({
  run,
  on,
  children,
}: {
  run: string;
  on: 'results' | 'export';
  children: string;
}): ReactNode {
  const { data } = useRead(getResultsProgress, { run }, { refetchInterval: POLL_MS, gcTime: 0 });
  return <LongWait share={data?.[on]}>{children}</LongWait>;
}

function Results({ run, leftOut }: { run: string; leftOut: string[] }): ReactNode {
  const form = useForm({ initialValues: { run, withReasoning: false, withIds: false, pool: false } });
  const download = useDownload(downloadExport);
  const downloadMerged = useDownload(downloadMergedExport);
  const [merge, setMerge] = useState<Table[]>([]);
  const isPending = download.isPending || downloadMerged.isPending;
  const [edition, setEdition] = useState(0);
  const buttons = (
    <>
      <Button variant="default" leftSection={<RefreshCw size={16} />} onClick={() => setEdition(edition + 1)}>
        Refresh
      </Button>
      <Button
        leftSection={<Download size={16} />}
        loading={isPending}
        onClick={() =>
          merge.length > 0 ? downloadMerged.mutate({ ...form.values, merge }) : download.mutate(form.values)
        }
      >
        Download the export
      </Button>
    </>
  );
  return (
    <>
      <Section
        title="Export"
        description="One zip with the tables, the codebook, the report and an R script. Each download is logged."
        actions={buttons}
      >
        <Group>
          <Checkbox
            label="With the models’ reasoning"
            {...form.getInputProps('withReasoning', { type: 'checkbox' })}
          />
          {useHolds('researcher') && (
            <Checkbox
              label="With participants’ recruiter ids"
              {...form.getInputProps('withIds', { type: 'checkbox' })}
            />
          )}
        </Group>
        {leftOut.length > 0 && (
          <Checkbox
            label={`Pool with ${leftOut.join(', ')}`}
            description="This applies to the report below and to the export. Pool only runs of the same experiment."
            {...form.getInputProps('pool', { type: 'checkbox' })}
          />
        )}
        {useHolds('researcher') && <MergeInput onChange={setMerge} />}
        {isPending && (
          <Working run={run} on="export">
            Writing the tables. Keep this page open.
          </Working>
        )}
      </Section>
      <ReportFrame
        key={`${edition} ${form.values.pool}`}
        src={urlOf(getReport, { run, pool: form.values.pool })}
        title="Report"
        waiting={
          <Working run={run} on="results">
            Reading each person’s answers. You can leave and come back: the work goes on.
          </Working>
        }
      />
    </>
  );
}

export default function ResultsTab(): ReactNode {
  const { id: run, status } = useRun();
  return (
    <Stack>
      <Loaded query={useRead(getBlinding, { run })}>
        {({ blinded, recruiting, unblindedAt, leftOut }) =>
          blinded ? (
            <Blinded run={run} recruiting={recruiting} />
          ) : (
            <>
              {unblindedAt && recruiting.length > 0 && (
                <Alert color="yellow" title="These are interim results">
                  People can still join. The run was unblinded on {formatTime(unblindedAt)}.
                </Alert>
              )}
              <Results key={status} run={run} leftOut={leftOut} />
            </>
          )
        }
      </Loaded>
    </Stack>
  );
}
