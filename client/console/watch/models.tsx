import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Progress } from '../../../shared/console/watch.ts';
import { DataTable } from '../ui/data-table.tsx';
import { formatCount, formatDuration } from '../ui/format.ts';
import { Section } from '../ui/page.tsx';

const latency = (ms: number | null): string => (ms === null ? '–' : formatDuration(ms));

export function Models({ models, spend }: Progress): ReactNode {
  if (models.length === 0) return <Section title="Models" description="No model has been called yet." />;
  const totals = `${formatCount(spend.calls)} calls in all, of which ${formatCount(spend.errors)} failed.`;
  return (
    <Section
      title="Models"
      description={spend.calls > 1000 ? `${totals} The table covers the latest 1,000.` : totals}
    >
      <DataTable
        label="Models"
        rows={models}
        rowKey={({ model, purpose }) => `${model} ${purpose}`}
        columns={[
          {
            title: 'Model',
            grow: true,
            cell: ({ model, purpose, lastError }) => (
              <>
                {purpose === 'reply' ? model : `${model} (${purpose})`}
                {lastError && (
                  <Text size="xs" c="red" lineClamp={3}>
                    {lastError}
                  </Text>
                )}
              </>
            ),
          },
          { title: 'Calls', kind: 'number', wide: true, cell: ({ calls }) => formatCount(calls) },
          { title: 'Errors', kind: 'number', cell: ({ errors }) => formatCount(errors) },
          { title: 'Median time', kind: 'number', cell: ({ medianMs }) => latency(medianMs) },
          { title: '95th percentile', kind: 'number', wide: true, cell: ({ slowMs }) => latency(slowMs) },
        ]}
      />
    </Section>
  );
}
