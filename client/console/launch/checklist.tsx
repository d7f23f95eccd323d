import { Group, Stack, Table, Text, ThemeIcon } from '@mantine/core';
import { Check as Tick, TriangleAlert, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Check, Cost } from '../../../shared/console/preflight.ts';
import { formatTotals } from '../../../shared/drafts/totals.ts';
import { formatMoney } from '../../../shared/money.ts';

const MARKS = {
  pass: { icon: Tick, color: 'teal', label: 'Passed' },
  warn: { icon: TriangleAlert, color: 'yellow', label: 'Take note' },
  fail: { icon: X, color: 'red', label: 'Must be fixed' },
};

export function Checklist({ checks }: { checks: Check[] }): ReactNode {
  return (
    <Stack component="ul" m={0} p={0}>
      {checks.map(({ id, title, status, details }) => {
        const { icon: Icon, color, label } = MARKS[status];
        return (
          <Group component="li" key={id} wrap="nowrap" align="flex-start" gap="sm">
            <ThemeIcon variant={status === 'fail' ? 'filled' : 'light'} color={color} radius="xl" size={26}>
              <Icon size={15} aria-label={label} />
            </ThemeIcon>
            <div style={{ overflowWrap: 'anywhere' }}>
              <Text size="sm" fw={600}>
                {title}
              </Text>
              {[...new Set(details)].map((detail) => (
                <Text key={detail} size="sm" c={status === 'fail' ? 'red.8' : 'dimmed'}>
                  {detail}
                </Text>
              ))}
            </div>
          </Group>
        );
      })}
    </Stack>
  );
}

export function CostTable({ cost }: { cost: Cost }): ReactNode {
  return (
    <>
      <Text fz={22} fw={650} lh={1.2}>
        {formatTotals(cost)}
      </Text>
      <Table aria-label="Parts of the cost" horizontalSpacing={0}>
        <Table.Tbody>
          {cost.lines.map(({ label, basis, amount, currency }) => (
            <Table.Tr key={label + currency}>
              <Table.Th scope="row" fw={500}>
                {label}
                <Text size="xs" c="dimmed">
                  {basis}
                </Text>
              </Table.Th>
              <Table.Td ta="right">{formatMoney(amount, currency)}</Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      <Stack gap={4}>
        {cost.notes.map((note) => (
          <Text key={note} size="xs" c="dimmed">
            {note}
          </Text>
        ))}
      </Stack>
    </>
  );
}
