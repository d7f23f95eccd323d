import { Anchor, Pagination } from '@mantine/core';
import { keepPreviousData, useMutation } from '@tanstack/react-query';
import { Upload } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link, useNavigate } from 'react-router';
import { DRAFTS_PER_PAGE, listDrafts, uploadDraft } from '../../../shared/console/design.ts';
import { editStudy } from '../../../shared/drafts/document.ts';
import { formatOf } from '../../../shared/media/formats.ts';
import { call, useRead } from '../api.ts';
import { ImportButton } from '../qualtrics/import-button.tsx';
import { DataTable } from '../ui/data-table.tsx';
import { formatTime } from '../ui/format.ts';
import { Page, Section } from '../ui/page.tsx';
import { Loaded, Problem } from '../ui/states.tsx';
import { UploadButton } from '../ui/upload-button.tsx';
import { FILE_TYPES, readFiles, splitUpload } from './files.ts';
import { addMedia, MEDIA_TYPES } from './media.tsx';
import { StartingPoints } from './starting-points.tsx';

function Drafts(): ReactNode {
  const [page, setPage] = useState(1);
  return (
    <Loaded query={useRead(listDrafts, { page }, { placeholderData: keepPreviousData })}>
      {({ drafts, total }) =>
        total > 0 && (
          <Section
            title="Drafts"
            description="Editing a draft never changes a run that was launched from it."
          >
            <DataTable
              label="Drafts"
              rows={drafts}
              rowKey={({ id }) => id}
              columns={[
                {
                  title: 'Name',
                  cell: ({ id, name }) => (
                    <Anchor component={Link} to={`/design/${id}`} size="sm" fw={600}>
                      {name}
                    </Anchor>
                  ),
                },
                { title: 'Id', cell: ({ study }) => study, wide: true },
                { title: 'Edited', cell: ({ updatedAt }) => formatTime(updatedAt) },
                { title: 'By', cell: ({ updatedBy }) => updatedBy, wide: true },
              ]}
            />
            <Pagination
              total={Math.ceil(total / DRAFTS_PER_PAGE)}
              value={page}
              onChange={setPage}
              withControls={false}
              hideWithOnePage
            />
          </Section>
        )
      }
    </Loaded>
  );
}

export default function DraftsPage(): ReactNode {
  const navigate = useNavigate();
  const upload = useMutation({
    mutationFn: async (files: File[]) => {
      const { source, banks } = splitUpload(await readFiles(files.filter(({ name }) => !formatOf(name))));
      const media = files.filter(({ name }) => formatOf(name));
      return call(uploadDraft, {
        source: media.length > 0 ? editStudy(source, await addMedia(media)) : source,
        banks,
      });
    },
    onSuccess: ({ id }) => navigate(`/design/${id}`),
  });
  const uploadButton = (
    <UploadButton
      multiple
      accept={`${FILE_TYPES},${MEDIA_TYPES}`}
      onFiles={upload.mutate}
      leftSection={<Upload size={16} />}
      loading={upload.isPending}
    >
      Upload a study and its banks
    </UploadButton>
  );
  return (
    <Page
      title="Design"
      description="Write a study, try it as a participant, and launch it."
      actions={
        <>
          <ImportButton />
          {uploadButton}
        </>
      }
    >
      <Problem error={upload.error} />
      <Drafts />
      <StartingPoints />
    </Page>
  );
}
