import { Group, Loader, Paper, Stack, Text } from '@mantine/core';
import { type ReactNode, useEffect, useState } from 'react';
import type { WireError } from '../../../shared/errors.ts';
import { Failure } from '../ui/states.tsx';

/** A frame does not tell its response's status, but a refusal comes as JSON. */
function refusalIn(page: Document | null): Error | undefined {
  if (!page) return new Error('The server cannot be reached. Check that it is running.');
  if (page.contentType === 'text/html') return undefined;
  const { error } = JSON.parse(page.querySelector('pre')?.textContent ?? '{}') as { error?: WireError };
  return new Error(error?.message ?? 'The report could not be made.');
}

interface ReportFrameProps {
  src: string;
  title: string;
  /** Shown until the report has come. */
  waiting?: ReactNode;
}

/** Shows a report from the server at its full height. No script in it can run. */
export function ReportFrame({ src, title, waiting }: ReportFrameProps): ReactNode {
  const [page, setPage] = useState<Document | null>();
  const [height, setHeight] = useState(0);
  useEffect(() => {
    if (!page) return undefined;
    const observer = new ResizeObserver(() => setHeight(page.documentElement.offsetHeight));
    observer.observe(page.documentElement);
    return () => observer.disconnect();
  }, [page]);

  const error = page === undefined ? undefined : refusalIn(page);
  if (error) return <Failure error={error} retry={() => setPage(undefined)} />;
  return (
    <Paper withBorder style={{ overflow: 'hidden' }}>
      {!page && (
        <Stack align="center" ta="center" gap="xs" py={80} px="md">
          <Group component="output">
            <Loader size="sm" />
            <Text span c="dimmed">
              Analysing…
            </Text>
          </Group>
          {waiting}
        </Stack>
      )}
      <iframe
        src={src}
        title={title}
        sandbox="allow-same-origin allow-downloads"
        onLoad={({ currentTarget }) => setPage(currentTarget.contentDocument)}
        style={{ display: 'block', width: '100%', height: height + 1, border: 0 }}
      />
    </Paper>
  );
}
