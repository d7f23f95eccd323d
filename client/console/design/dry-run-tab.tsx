import { Button, Checkbox, Group, NumberInput, Paper, Text } from '@mantine/core';
import { Play, Users } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { getDryRun, showDryRunReport, startDryRun } from '../../../shared/console/design.ts';
import { MAX_DRY_RUN_PARTICIPANTS } from '../../../shared/console/drafts.ts';
import { urlOf, useAction, useRead } from '../api.ts';
import { formatTime } from '../ui/format.ts';
import { Empty, Loaded, Problem } from '../ui/states.tsx';
import classes from './design.module.css';
import type { Trial } from './trial.tsx';

const PER_ARM = 20;

export function DryRunTab({ use, digest, mayCall }: Trial): ReactNode {
  const [participants, setParticipants] = useState<string | number>(
    Math.min(MAX_DRY_RUN_PARTICIPANTS, PER_ARM * digest.arms.length),
  );
  const [wantsReal, setWantsReal] = useState(false);
  const realModels = wantsReal && mayCall;
  const latest = useRead(getDryRun, { id: use.id });
  const run = useAction(startDryRun, { quiet: true });
  return (
    <>
      <Group align="flex-end">
        <NumberInput
          label="Simulated people"
          w={150}
          min={1}
          max={MAX_DRY_RUN_PARTICIPANTS}
          allowDecimal={false}
          hideControls
          value={participants}
          onChange={setParticipants}
        />
        <Button
          leftSection={<Play size={16} />}
          loading={run.isPending}
          disabled={participants === ''}
          onClick={() => run.mutate({ ...use, participants: Number(participants), realModels })}
        >
          Start a dry run
        </Button>
        {digest.hasRealModels && (
          <Checkbox
            mb={8}
            label="Call the real models, at their usual cost"
            checked={realModels}
            disabled={!mayCall}
            onChange={({ target }) => setWantsReal(target.checked)}
          />
        )}
      </Group>
      <Problem error={run.error} />
      {run.isPending ? (
        <Paper withBorder aria-live="polite">
          <Empty icon={Users} title="Simulated people are taking the study">
            {realModels
              ? 'With real models this can take minutes. Keep this page open.'
              : 'This takes a few seconds.'}
          </Empty>
        </Paper>
      ) : (
        <Loaded query={latest}>
          {(dryRun) =>
            dryRun ? (
              <>
                <Text size="sm" c="dimmed">
                  {dryRun.participants} simulated people, {formatTime(dryRun.createdAt)}. Their answers are
                  random, so the numbers mean nothing.
                  {dryRun.version !== use.version && <b> The draft has been edited since.</b>}
                </Text>
                <iframe
                  key={dryRun.createdAt}
                  title="The dry run's report"
                  src={urlOf(showDryRunReport, { id: use.id })}
                  className={classes.frame}
                />
              </>
            ) : (
              <Paper withBorder>
                <Empty icon={Users} title="See your report before anyone takes part">
                  Simulated people go through every page and chat with the scripted model. It costs nothing,
                  and none of it counts as data.
                </Empty>
              </Paper>
            )
          }
        </Loaded>
      )}
    </>
  );
}
