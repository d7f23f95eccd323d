import { Paper, Stack, Text } from '@mantine/core';
import { keepPreviousData } from '@tanstack/react-query';
import { ScrollText } from 'lucide-react';
import type { ReactNode } from 'react';
import { type AuditEntry, readAuditLog } from '../../../shared/console/team.ts';
import { spellOut } from '../../../shared/format.ts';
import { useRead } from '../api.ts';
import { type Column, DataTable } from '../ui/data-table.tsx';
import { FilterBox } from '../ui/filter-box.tsx';
import { formatTime } from '../ui/format.ts';
import { Page } from '../ui/page.tsx';
import { Pager, useListing } from '../ui/paging.tsx';
import { Empty, Loaded } from '../ui/states.tsx';

function twoLines(first: string, second: string): ReactNode {
  return (
    <div style={{ overflowWrap: 'anywhere' }}>
      {first}
      <Text size="xs" c="dimmed">
        {second}
      </Text>
    </div>
  );
}

function detailsOf({ runId, details }: AuditEntry): string {
  const named = Object.entries(details).flatMap(([key, value]) => {
    const name = key.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
    if (typeof value === 'boolean') return value ? [name] : [];
    return [`${name}: ${value}`];
  });
  return (runId ? [runId, ...named] : named).join(' · ');
}

const COLUMNS: Column<AuditEntry>[] = [
  {
    title: 'What',
    cell: (entry) => (
      <>
        {twoLines(spellOut(entry.action), detailsOf(entry))}
        <Text size="xs" hiddenFrom="sm" style={{ overflowWrap: 'anywhere' }}>
          {entry.actor}, {formatTime(entry.createdAt)}
        </Text>
      </>
    ),
  },
  {
    title: 'Who and when',
    wide: true,
    cell: ({ actor, createdAt }) => twoLines(actor, formatTime(createdAt)),
  },
];

export default function AuditPage(): ReactNode {
  const { filters, before } = useListing();
  const query = useRead(readAuditLog, { text: filters.text, before }, { placeholderData: keepPreviousData });
  return (
    <Page
      title="Audit log"
      description="Launches, exports, unblinding, views of reasoning, erasures and changes to the team."
    >
      <Paper withBorder p={{ base: 'md', sm: 'lg' }}>
        <Stack>
          <FilterBox
            name="text"
            aria-label="Filter"
            placeholder="A member, action, run or pseudonym"
            flex="none"
          />
          <Loaded query={query}>
            {({ entries, next }) => (
              <>
                {entries.length > 0 ? (
                  <DataTable label="Audit log" columns={COLUMNS} rows={entries} rowKey={({ id }) => id} />
                ) : (
                  <Empty icon={ScrollText} title="No entry matches" />
                )}
                <Pager next={next} />
              </>
            )}
          </Loaded>
        </Stack>
      </Paper>
    </Page>
  );
}
