import { Button, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { listDraftVersions, restoreDraft } from '../../../shared/console/design.ts';
import { useAction, useRead } from '../api.ts';
import { DataTable } from '../ui/data-table.tsx';
import { formatTime } from '../ui/format.ts';
import { Section } from '../ui/page.tsx';
import { Loaded } from '../ui/states.tsx';
import type { OpenDraft } from './use-draft.ts';

export function HistoryTab({ draft: { saved, isSaved, autosave } }: { draft: OpenDraft }): ReactNode {
  const { id, version } = saved;
  const versions = useRead(listDraftVersions, { id }, { gcTime: 0, refetchInterval: 3000 });
  const restore = useAction(restoreDraft, {
    done: 'That version is restored.',
    onSuccess: (restored) => autosave.catchUp(restored.version),
  });
  return (
    <Section
      title="History"
      description="Restoring an old version loses nothing, because the newer ones stay in this list."
    >
      <Loaded query={versions}>
        {(rows) =>
          rows.length === 0 ? (
            <Text size="sm">Once the draft has been changed, its earlier versions are listed here.</Text>
          ) : (
            <DataTable
              label="Versions"
              rows={rows}
              rowKey={(row) => String(row.version)}
              columns={[
                { title: 'Saved', cell: ({ savedAt }) => formatTime(savedAt) },
                { title: 'By', cell: ({ savedBy }) => savedBy, wide: true },
                { title: 'What was done', cell: ({ summary }) => summary },
                {
                  title: 'Version',
                  cell: (row) =>
                    row.version === version ? (
                      'Current'
                    ) : (
                      <Button
                        variant="default"
                        size="xs"
                        disabled={!isSaved || restore.isPending}
                        onClick={() => restore.mutate({ id, version, from: row.version })}
                      >
                        Restore
                      </Button>
                    ),
                },
              ]}
            />
          )
        }
      </Loaded>
    </Section>
  );
}
