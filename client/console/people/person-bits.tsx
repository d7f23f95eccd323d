import { Anchor, Badge, Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Person } from '../../../shared/console/people.ts';
import type { RunDetails } from '../../../shared/console/runs.ts';
import { spellOut } from '../../../shared/format.ts';

export function PersonLink({ run, participant }: { run: string; participant: string }): ReactNode {
  return (
    <Anchor
      component={Link}
      to={`/runs/${run}/people/${participant}`}
      size="sm"
      fw={600}
      ff="monospace"
      style={{ whiteSpace: 'nowrap' }}
    >
      {participant}
    </Anchor>
  );
}

export function PersonStatus({ status, online, erased }: Person): ReactNode {
  const color = status === 'completed' ? 'gray' : status === 'under-way' ? 'ink' : 'orange';
  return (
    <Group gap={4}>
      <Badge color={color}>{spellOut(status)}</Badge>
      {online && status === 'under-way' && <Badge color="teal">Online</Badge>}
      {erased && <Badge color="red">Erased</Badge>}
    </Group>
  );
}

export function armOf({ arms }: RunDetails, { arm, role }: Person): string {
  if (role === 'persuader') return 'Human persuader';
  return arms.find(({ id }) => id === arm)?.label ?? 'Not drawn';
}
