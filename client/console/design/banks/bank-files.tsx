import { Group, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { Upload } from 'lucide-react';
import type { ReactNode } from 'react';
import { unusedBanks } from '../../../../shared/drafts/banks.ts';
import { Section } from '../../ui/page.tsx';
import { Problem } from '../../ui/states.tsx';
import { UploadButton } from '../../ui/upload-button.tsx';
import { FILE_TYPES, readFiles } from '../files.ts';
import { RemoveTool } from '../form/parts.tsx';
import type { OpenDraft } from '../use-draft.ts';

function FileList({ names, draft: { banks, change } }: { names: string[]; draft: OpenDraft }): ReactNode {
  const remove = (name: string): void =>
    change({ banks: Object.fromEntries(Object.entries(banks).filter(([other]) => other !== name)) });
  return names.map((name) => (
    <Group key={name} justify="space-between" wrap="nowrap">
      <Text size="sm" truncate>
        {name}
      </Text>
      <RemoveTool what={name} onClick={() => remove(name)} />
    </Group>
  ));
}

/** The forms show each bank at its repeat, which leaves these with no other place. */
export function UnusedBanks({ draft }: { draft: OpenDraft }): ReactNode {
  const names = unusedBanks(draft.file?.get([]), draft.banks);
  if (names.length === 0) return null;
  return (
    <Section
      title="Unused files"
      description="To use one, open the repeat under Pages, and replace its items from the file."
    >
      <FileList names={names} draft={draft} />
    </Section>
  );
}

/** All the files, beside the YAML that names them. */
export function Banks({ draft }: { draft: OpenDraft }): ReactNode {
  const { banks, change } = draft;
  const add = useMutation({
    mutationFn: readFiles,
    onSuccess: (added) => change({ banks: { ...banks, ...added } }),
  });
  return (
    <Section title="Banks" description="YAML, CSV or Excel files of items, which a repeat names as its bank.">
      <FileList names={Object.keys(banks)} draft={draft} />
      <Problem error={add.error} />
      <UploadButton multiple accept={FILE_TYPES} onFiles={add.mutate} leftSection={<Upload size={16} />}>
        Add or replace
      </UploadButton>
    </Section>
  );
}
