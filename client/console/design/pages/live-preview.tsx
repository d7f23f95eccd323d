import { Group, NativeSelect, Paper, Stack, Text, Title } from '@mantine/core';
import { useWindowEvent } from '@mantine/hooks';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { Path } from '../../../../shared/study/primitives.ts';
import { useForm } from '../form/context.ts';
import { useMoves } from './moves.ts';
import classes from './pages.module.css';

/** Built files may be cached for good, and this one's name does not change with its content. */
const ADDRESS = `/participant/index.html?at=${Date.now()}`;

/** The participants' own bundle draws the page. It says when it is ready, and is then sent each version. */
function Frame({ page }: { page: object }): ReactNode {
  const frame = useRef<HTMLIFrameElement>(null);
  const [loads, setLoads] = useState(0);
  useWindowEvent('message', ({ source }) => {
    if (source === frame.current?.contentWindow) setLoads((count) => count + 1);
  });
  useEffect(() => {
    if (loads > 0) frame.current?.contentWindow?.postMessage(page, location.origin);
  }, [page, loads]);
  return (
    <iframe ref={frame} title="The page as participants see it" src={ADDRESS} className={classes.frame} />
  );
}

interface PreviewProps {
  step: Path;
  arm: string | undefined;
  onArm: (arm: string) => void;
}

export function LivePreview({ step, arm, onArm }: PreviewProps): ReactNode {
  const { page: described } = useForm();
  const { page, arms = [], isPartial } = described ?? {};
  const lack = useMoves().holdsSteps(step)
    ? 'This groups other pages, so it has nothing to preview. Add pages while it is open, or drag them below it.'
    : 'The page appears here once it is filled in.';
  return (
    <Stack component="section" aria-label="Live preview" gap={6} className={classes.preview}>
      <Group justify="space-between" wrap="nowrap" mih={30}>
        <Title order={2} size="h3" flex="none">
          As people see it
        </Title>
        {page && arms.length > 1 && (
          <NativeSelect
            aria-label="In the arm"
            size="xs"
            data={arms.map(({ name, label }) => ({ value: name, label }))}
            value={arm}
            onChange={({ target }) => onArm(target.value)}
          />
        )}
      </Group>
      {page && isPartial && (
        <Text size="xs" c="dimmed">
          The rest of this page needs a live participant. Try it in the Preview tab.
        </Text>
      )}
      {page ? (
        <Frame page={page} />
      ) : (
        <Paper withBorder p="md">
          <Text size="sm" c="dimmed">
            {described ? lack : 'Loading…'}
          </Text>
        </Paper>
      )}
    </Stack>
  );
}
