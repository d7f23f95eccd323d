import { Button, Group, List, Modal, Stack, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { FileInput } from 'lucide-react';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { uploadDraft } from '../../../shared/console/design.ts';
import { convertSurvey, type ImportedSurvey, MAX_QSF_MEGABYTES } from '../../../shared/console/qualtrics.ts';
import { UserError } from '../../../shared/errors.ts';
import { call } from '../api.ts';
import { Problem } from '../ui/states.tsx';
import { UploadButton } from '../ui/upload-button.tsx';

async function convert(file: File): Promise<ImportedSurvey> {
  if (file.size > MAX_QSF_MEGABYTES * 1_000_000)
    throw new UserError('too-large', `${file.name} is larger than ${MAX_QSF_MEGABYTES} MB.`);
  return call(convertSurvey, { name: file.name, qsf: await file.text() });
}

function Report({ source, questions, carried, differences }: ImportedSurvey): ReactNode {
  const navigate = useNavigate();
  const save = useMutation({
    mutationFn: () => call(uploadDraft, { source }),
    onSuccess: ({ id }) => navigate(`/design/${id}`),
  });
  return (
    <Stack>
      <Text size="sm">
        {carried} of {questions} questions were carried over. What differs is listed below, and marked in the
        study with FIXME. It cannot be launched until those marks are gone.
      </Text>
      <Problem error={save.error} />
      <Group>
        <Button loading={save.isPending} onClick={() => save.mutate()}>
          Open as a draft
        </Button>
      </Group>
      <List size="sm" spacing="xs" style={{ overflowWrap: 'anywhere' }}>
        {differences.map(({ where, problem }) => (
          <List.Item key={where + problem}>
            <strong>{where}:</strong> {problem}
          </List.Item>
        ))}
      </List>
    </Stack>
  );
}

/** Takes a Qualtrics survey, shows what was not carried over, and makes it a draft. */
export function ImportButton(): ReactNode {
  const conversion = useMutation({ mutationFn: convert });
  const { data, error, isPending } = conversion;
  return (
    <>
      <UploadButton
        accept=".qsf"
        onFiles={([file]) => conversion.mutate(file)}
        leftSection={<FileInput size={16} />}
        loading={isPending}
      >
        Import from Qualtrics
      </UploadButton>
      <Modal
        opened={Boolean(data ?? error)}
        onClose={conversion.reset}
        title="Import from Qualtrics"
        size="lg"
        closeButtonProps={{ 'aria-label': 'Close' }}
      >
        {data ? <Report {...data} /> : <Problem error={error} />}
      </Modal>
    </>
  );
}
