import { Box, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Progress } from '../../../shared/console/watch.ts';
import { spellOut } from '../../../shared/format.ts';
import { DataTable } from '../ui/data-table.tsx';
import { formatCount } from '../ui/format.ts';
import { Section } from '../ui/page.tsx';
import { Bar, Legend } from './bars.tsx';

export function Arms({ arms, unassigned }: Progress): ReactNode {
  const hasUnassigned = Object.values(unassigned).some((people) => people > 0);
  const rows = hasUnassigned
    ? [...arms, { arm: '', label: 'No arm yet', places: null, ...unassigned }]
    : arms;
  const fullest = Math.max(...rows.map(({ completed, underWay }) => completed + underWay));
  return (
    <Section title="Places by arm" description={<Legend done="Completed" now="Under way" />}>
      <DataTable
        label="Places by arm"
        rows={rows}
        rowKey={({ arm }) => arm}
        columns={[
          {
            title: 'Arm',
            grow: true,
            cell: ({ label, completed, underWay, places }) => (
              <>
                {label}
                <Bar parts={{ done: completed, now: underWay }} of={places ?? fullest} />
              </>
            ),
          },
          {
            title: 'Completed',
            kind: 'number',
            cell: ({ completed, places }) =>
              formatCount(completed) + (places === null ? '' : ` / ${formatCount(places)}`),
          },
          { title: 'Under way', kind: 'number', wide: true, cell: ({ underWay }) => formatCount(underWay) },
          { title: 'Left', kind: 'number', cell: ({ left }) => formatCount(left) },
        ]}
      />
    </Section>
  );
}

function Reasons({ title, counts }: { title: string; counts: Record<string, number> }): ReactNode {
  const parts = Object.entries(counts).map(
    ([reason, count]) => `${spellOut(reason).toLowerCase()} ${formatCount(count)}`,
  );
  return (
    parts.length > 0 && (
      <Text size="sm" c="dimmed">
        {title}: {parts.sort().join(', ')}.
      </Text>
    )
  );
}

export function Funnel({ funnel, endings, turnedAway }: Progress): ReactNode {
  return (
    <Section title="Where people are" description={<Legend done="Went on" now="Here now" left="Left" />}>
      <DataTable
        label="Where people are"
        rows={funnel}
        rowKey={({ step }) => step}
        columns={[
          {
            title: 'Step',
            grow: true,
            cell: ({ step, title, everyArm, reached, here, left }) => (
              <>
                {title}{' '}
                <Text span size="xs" c="dimmed">
                  {[title !== step && step, !everyArm && 'some arms'].filter(Boolean).join(', ')}
                </Text>
                <Bar parts={{ done: reached - here - left, now: here, left }} of={funnel[0]!.reached} />
              </>
            ),
          },
          { title: 'Reached', kind: 'number', cell: ({ reached }) => formatCount(reached) },
          { title: 'Here', kind: 'number', cell: ({ here }) => formatCount(here) },
          { title: 'Left', kind: 'number', cell: ({ left }) => formatCount(left) },
        ]}
      />
      <Box>
        <Reasons title="Left early" counts={endings} />
        <Reasons title="Did not join" counts={turnedAway} />
      </Box>
    </Section>
  );
}
