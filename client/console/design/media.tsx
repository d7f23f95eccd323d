import { Anchor, Group } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { Trash2, Upload } from 'lucide-react';
import type { ReactNode } from 'react';
import { uploadMedia } from '../../../shared/console/design.ts';
import type { Edit } from '../../../shared/drafts/document.ts';
import { bankName } from '../../../shared/drafts/names.ts';
import { addressOf, EXTENSIONS } from '../../../shared/media/formats.ts';
import { checkSize, type MediaList, mediaListSchema } from '../../../shared/media/schema.ts';
import { upload } from '../api.ts';
import { Section } from '../ui/page.tsx';
import { Problem } from '../ui/states.tsx';
import { UploadButton } from '../ui/upload-button.tsx';
import { Tool } from './form/parts.tsx';
import type { OpenDraft } from './use-draft.ts';

export const MEDIA_TYPES = EXTENSIONS.map((extension) => `.${extension}`).join();

/** Uploads files, and gives the edit that lists them in a study. Each replaces the one file that has its name. */
export async function addMedia(files: File[]): Promise<Edit> {
  const added: MediaList = {};
  for (const { name, size } of files) checkSize(name, size);
  for (const file of files) added[file.name] = await upload(uploadMedia, { name: file.name }, file);
  return (study) => {
    const paths = Object.keys(study.get(['media']) ?? {});
    for (const [name, file] of Object.entries(added)) {
      const alike = paths.filter((path) => bankName(path) === name);
      study.set(['media', alike.length === 1 ? alike[0]! : name], file);
    }
  };
}

export function MediaFiles({ draft: { file: study, edit } }: { draft: OpenDraft }): ReactNode {
  const media = mediaListSchema.safeParse(study?.get(['media'])).data ?? {};
  const add = useMutation({
    mutationFn: async (files: File[]) => edit(await addMedia(files)),
  });
  return (
    <Section
      title="Images and clips"
      description="Add a file, and insert it in any text with the plus sign beside that text."
    >
      {Object.entries(media).map(([name, file]) => (
        <Group key={name} justify="space-between" wrap="nowrap">
          <Anchor size="sm" truncate href={addressOf(name, file)} download={bankName(name)}>
            {name}
          </Anchor>
          <Tool
            label={`Remove ${name}`}
            onClick={() => edit((edited) => edited.set(['media', name], undefined))}
          >
            <Trash2 size={16} />
          </Tool>
        </Group>
      ))}
      <Problem error={add.error} />
      <UploadButton
        multiple
        accept={MEDIA_TYPES}
        onFiles={add.mutate}
        leftSection={<Upload size={16} />}
        loading={add.isPending}
      >
        Add files
      </UploadButton>
    </Section>
  );
}
