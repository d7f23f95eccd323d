import { Button, Menu } from '@mantine/core';
import { ChevronDown, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { downloadDraftFile, removeDraft, uploadDraft } from '../../../shared/console/design.ts';
import { downloadDraftPack } from '../../../shared/console/launch.ts';
import { useAction, useDownload } from '../api.ts';
import { askFirst } from '../ui/confirm.tsx';
import type { OpenDraft } from './use-draft.ts';

export function DraftActions({
  draft: { saved, file: study, source, banks, isSaved, undo },
}: {
  draft: OpenDraft;
}): ReactNode {
  const { id, name, version, digest } = saved;
  const navigate = useNavigate();
  const [file, pack] = [useDownload(downloadDraftFile), useDownload(downloadDraftPack)];
  const remove = useAction(removeDraft, {
    done: 'The draft is deleted.',
    refresh: false,
    onSuccess: () => navigate('/design'),
  });
  const duplicate = useAction(uploadDraft, {
    done: 'You are now editing the copy. It has its own short name, and will get its own link.',
    onSuccess: (copy) => navigate(`/design/${copy.id}`),
  });
  const askToRemove = (): void =>
    askFirst({
      title: `Delete ${name}?`,
      body: 'The draft cannot be brought back. Runs that were launched from it stay, with their data.',
      confirm: 'Delete the draft',
      danger: true,
      onConfirm: () => remove.mutate({ id, version }),
    });
  return (
    <>
      <Button variant="default" leftSection={<Undo2 size={16} />} disabled={!undo} onClick={undo}>
        Undo
      </Button>
      <Menu position="bottom-end" withInitialFocusPlaceholder={false}>
        <Menu.Target>
          <Button variant="default" rightSection={<ChevronDown size={16} />}>
            File
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item disabled={!study} onClick={() => duplicate.mutate({ source, banks, asCopy: true })}>
            Duplicate
          </Menu.Item>
          <Menu.Item disabled={!isSaved} onClick={() => file.mutate({ id })}>
            Download the study as YAML
          </Menu.Item>
          {Object.keys(banks).map((bank) => (
            <Menu.Item key={bank} disabled={!isSaved} onClick={() => file.mutate({ id, bank })}>
              Download the bank {bank}
            </Menu.Item>
          ))}
          <Menu.Item disabled={!isSaved || !digest} onClick={() => pack.mutate({ id })}>
            Download the ethics pack
          </Menu.Item>
          <Menu.Divider />
          <Menu.Item color="red" disabled={!isSaved} onClick={askToRemove}>
            Delete the draft
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
    </>
  );
}
