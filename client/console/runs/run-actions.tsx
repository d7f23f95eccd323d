import { Button, Modal, NumberInput, Stack } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { CircleStop, Pause, Play, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { addRunPlaces, changeRunStatus, type RunDetails } from '../../../shared/console/runs.ts';
import { useAction } from '../api.ts';
import { useHolds } from '../frame/member.ts';
import { askFirst } from '../ui/confirm.tsx';
import { Problem } from '../ui/states.tsx';
import classes from './runs.module.css';

function AddPlaces({ run }: { run: RunDetails }): ReactNode {
  const [opened, { open, close }] = useDisclosure();
  const [places, setPlaces] = useState<number | string>(run.arms.length * 10);
  // What the run had when the dialog opened, so that a second click cannot add to the first.
  const [expected, setExpected] = useState(0);
  const add = useAction(addRunPlaces, { quiet: true, done: 'Places added.', onSuccess: close });
  return (
    <>
      <Button
        variant="default"
        className={classes.action}
        leftSection={<Plus size={16} />}
        onClick={() => {
          setExpected(run.places!);
          add.reset();
          open();
        }}
      >
        Add places
      </Button>
      <Modal opened={opened} onClose={close} title="Add places">
        <form
          onSubmit={(event) => {
            event.preventDefault();
            add.mutate({ run: run.id, places: Number(places), expected });
          }}
        >
          <Stack>
            <NumberInput
              label="Places to add, over all arms"
              description="Each place adds a participant’s pay and model charges to the cost. The change is logged."
              min={1}
              allowDecimal={false}
              hideControls
              value={places}
              onChange={setPlaces}
              data-autofocus
            />
            <Problem error={add.error} />
            <Button type="submit" loading={add.isPending} disabled={!places}>
              Raise from {expected} to {expected + Number(places)} places
            </Button>
          </Stack>
        </form>
      </Modal>
    </>
  );
}

export function RunActions({ run }: { run: RunDetails }): ReactNode {
  const change = useAction(changeRunStatus);
  if (!useHolds('researcher') || run.mode !== 'live' || run.status === 'closed') return null;
  const isPaused = run.status === 'paused';
  const askToClose = (): void =>
    askFirst({
      title: 'Close this run?',
      body: 'Nobody new can join, and people under way can finish. A closed run cannot be opened again.',
      confirm: 'Close the run',
      danger: true,
      onConfirm: () => change.mutate({ run: run.id, status: 'closed' }),
    });
  return (
    <>
      <Button
        variant={isPaused ? 'filled' : 'default'}
        className={classes.action}
        leftSection={isPaused ? <Play size={16} /> : <Pause size={16} />}
        loading={change.isPending}
        onClick={({ detail: clicks }) => {
          // By the second click of a double click, Pause may have become Resume.
          if (clicks < 2)
            change.mutate({ run: run.id, status: isPaused ? 'open' : 'paused', expected: run.status });
        }}
      >
        {isPaused ? 'Resume' : 'Pause'}
      </Button>
      <AddPlaces run={run} />
      <Button
        variant="default"
        className={classes.action}
        leftSection={<CircleStop size={16} />}
        onClick={askToClose}
      >
        Close run
      </Button>
    </>
  );
}
