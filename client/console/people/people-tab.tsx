import { Group, NativeSelect, Paper, Stack } from '@mantine/core';
import { keepPreviousData } from '@tanstack/react-query';
import { Users } from 'lucide-react';
import type { ReactNode } from 'react';
import { Route, Routes } from 'react-router';
import {
  listPeople,
  PEOPLE_FILTERS,
  type PeopleFilter,
  type Person,
} from '../../../shared/console/people.ts';
import { spellOut } from '../../../shared/format.ts';
import { useRead } from '../api.ts';
import { useRun } from '../runs/use-run.ts';
import { type Column, DataTable } from '../ui/data-table.tsx';
import { FilterBox } from '../ui/filter-box.tsx';
import { formatDuration, formatTime } from '../ui/format.ts';
import { Pager, useListing } from '../ui/paging.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { LookUp } from './look-up.tsx';
import { armOf, PersonLink, PersonStatus } from './person-bits.tsx';
import { PersonPage } from './person-page.tsx';

const LABELS: Partial<Record<PeopleFilter, string>> = {
  help: 'Waiting for help',
  withheld: 'Had a reply withheld',
  failure: 'Had a model failure',
};
const FILTERS = PEOPLE_FILTERS.map((value) => ({ value, label: LABELS[value] ?? spellOut(value) }));

function timeTaken({ consentedAt, endedAt }: Person): string {
  return endedAt ? formatDuration(Date.parse(endedAt) - Date.parse(consentedAt)) : '';
}

function PeopleList(): ReactNode {
  const run = useRun();
  const { filters, setFilter, before } = useListing();
  const { arm, pseudonym } = filters;
  const show = PEOPLE_FILTERS.find((filter) => filter === filters.show);
  const query = useRead(
    listPeople,
    { run: run.id, show, arm, pseudonym, before },
    { refetchInterval: 4000, placeholderData: keepPreviousData },
  );
  const columns: Column<Person>[] = [
    {
      title: 'Participant',
      cell: ({ participant }) => <PersonLink run={run.id} participant={participant} />,
    },
    { title: 'Status', cell: (person) => <PersonStatus {...person} /> },
    { title: 'Arm', wide: true, cell: (person) => armOf(run, person) },
    { title: 'At step', wide: true, cell: ({ step }) => step },
    { title: 'Took', kind: 'number', wide: true, cell: timeTaken },
    { title: 'Consented', kind: 'number', wide: true, cell: ({ consentedAt }) => formatTime(consentedAt) },
  ];
  return (
    <Paper withBorder p={{ base: 'md', sm: 'lg' }}>
      <Stack>
        <Group gap="xs">
          <FilterBox name="pseudonym" aria-label="Pseudonym" placeholder="Pseudonym" />
          <NativeSelect
            aria-label="Show"
            flex="1 1 8rem"
            data={[{ value: '', label: 'Everyone' }, ...FILTERS]}
            value={show ?? ''}
            onChange={({ target }) => setFilter('show', target.value)}
          />
          <NativeSelect
            aria-label="Arm"
            flex="1 1 8rem"
            data={[
              { value: '', label: 'All arms' },
              ...run.arms.map(({ id, label }) => ({ value: id, label })),
            ]}
            value={arm ?? ''}
            onChange={({ target }) => setFilter('arm', target.value)}
          />
          <LookUp run={run.id} />
        </Group>
        <Loaded query={query}>
          {({ people, next }) => (
            <>
              {people.length > 0 ? (
                <DataTable
                  label="People"
                  columns={columns}
                  rows={people}
                  rowKey={({ participant }) => participant}
                />
              ) : (
                <Empty
                  icon={Users}
                  title={show || arm || pseudonym ? 'Nobody matches' : 'Nobody has joined yet'}
                />
              )}
              <Pager next={next} />
            </>
          )}
        </Loaded>
      </Stack>
    </Paper>
  );
}

export default function PeopleTab(): ReactNode {
  return (
    <Routes>
      <Route index element={<PeopleList />} />
      <Route path=":participant" element={<PersonPage />} />
    </Routes>
  );
}
