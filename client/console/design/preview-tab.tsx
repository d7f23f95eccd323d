import { Alert, Button, Checkbox, Group, NativeSelect, Paper, Stack, Text } from '@mantine/core';
import { Eye, RotateCcw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { listPreviewNotes, startPreview } from '../../../shared/console/design.ts';
import type { Preview, PreviewNote } from '../../../shared/console/drafts.ts';
import { IN_FRAME } from '../../../shared/embed.ts';
import { useAction, useRead } from '../api.ts';
import { Section } from '../ui/page.tsx';
import { Empty, Problem } from '../ui/states.tsx';
import classes from './design.module.css';
import { type Trial, WavePicker } from './trial.tsx';

const AS_PERSUADER = ' persuader';

function Note({ note: { reply, prompted, provider, failure } }: { note: PreviewNote }): ReactNode {
  if (failure)
    return (
      <Alert color="red" title="The model failed">
        {failure}
      </Alert>
    );
  return (
    <div>
      <Text size="xs" c="dimmed" lineClamp={2} mb={4}>
        {reply === null ? 'Before a reply that was not shown' : `Before “${reply}”`}
      </Text>
      {prompted && <div className={classes.reasoning}>{prompted}</div>}
      {provider && (
        <div className={classes.reasoning}>
          <b>The provider's own reasoning: </b>
          {provider}
        </div>
      )}
    </div>
  );
}

function Reasoning({ run, query }: { run: string; query: string }): ReactNode {
  const { data = [], error } = useRead(listPreviewNotes, { run, query }, { refetchInterval: 1000 });
  return (
    <Section title="The persona's reasoning" description="Newest first. Participants never see it.">
      <Problem error={error} />
      <Stack className={classes.notes} tabIndex={0}>
        {data.length === 0 && (
          <Text size="sm">Once a model has written in the chat, its private notes appear here.</Text>
        )}
        {data.toReversed().map((note) => (
          <Note key={[note.step, note.round, note.seq, note.failure].join()} note={note} />
        ))}
      </Stack>
    </Section>
  );
}

function SideBySide({ run, path }: Preview): ReactNode {
  // The framed page can start again by itself, under another query. It tells the server that it is framed.
  const [query, setQuery] = useState('');
  return (
    <div className={classes.split}>
      <iframe
        title="The study as a participant sees it"
        src={path}
        className={classes.frame}
        onLoad={({ currentTarget }) => setQuery(currentTarget.contentDocument?.location.search ?? '')}
      />
      <Reasoning run={run} query={`${query}&${IN_FRAME}`} />
    </div>
  );
}

export function PreviewTab({ use, digest, mayCall }: Trial): ReactNode {
  const [choice, setChoice] = useState(digest.arms.at(-1)!.id);
  const [wave, setWave] = useState(1);
  const [wantsReal, setWantsReal] = useState(true);
  const preview = useAction(startPreview, { quiet: true, refresh: false });
  const realModels = wantsReal && mayCall;
  const seat =
    choice === AS_PERSUADER ? { arm: digest.arms[0]!.id, role: 'persuader' as const } : { arm: choice };
  const choices = digest.arms.map(({ id, label }) => ({ value: id, label }));
  return (
    <>
      <Group align="flex-end">
        <NativeSelect
          label="Arm"
          maw="100%"
          data={
            digest.hasHumans ? [...choices, { value: AS_PERSUADER, label: 'As a human persuader' }] : choices
          }
          value={choice}
          onChange={({ target }) => setChoice(target.value)}
        />
        <WavePicker waves={digest.waves} wave={wave} onChange={setWave} />
        <Button
          leftSection={preview.data ? <RotateCcw size={16} /> : <Eye size={16} />}
          loading={preview.isPending}
          onClick={() => preview.mutate({ ...use, ...seat, wave, realModels })}
        >
          {preview.data ? 'Start again' : 'Start the preview'}
        </Button>
        {preview.data && (
          <Button component="a" href={preview.data.path} target="_blank" variant="default">
            Open in a new tab
          </Button>
        )}
        {digest.hasRealModels && (
          <Checkbox
            mb={8}
            label="Chat with the real model"
            checked={realModels}
            disabled={!mayCall}
            onChange={({ target }) => setWantsReal(target.checked)}
          />
        )}
      </Group>
      <Problem error={preview.error} />
      {preview.data ? (
        <SideBySide key={preview.data.path} {...preview.data} />
      ) : (
        <Paper withBorder>
          <Empty icon={Eye} title="See what participants will see">
            Go through an arm yourself, with the persona's reasoning beside you. Previews never count as data.
          </Empty>
        </Paper>
      )}
    </>
  );
}
