import { Anchor, Button, Checkbox, Text } from '@mantine/core';
import { keepPreviousData } from '@tanstack/react-query';
import { Download, Rocket } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link, useNavigate } from 'react-router';
import { downloadDraftPack, launchDraft, runPreflight } from '../../../shared/console/launch.ts';
import type { Preflight } from '../../../shared/console/preflight.ts';
import { formatTotals } from '../../../shared/drafts/totals.ts';
import { useAction, useDownload, useRead } from '../api.ts';
import classes from '../design/design.module.css';
import { type Trial, WavePicker } from '../design/trial.tsx';
import { askFirst } from '../ui/confirm.tsx';
import { Section } from '../ui/page.tsx';
import { Loaded, Problem } from '../ui/states.tsx';
import { Checklist, CostTable } from './checklist.tsx';

/** Each check calls the models, so only the researcher repeats it. */
const ON_REQUEST = {
  staleTime: 'static',
  gcTime: 0,
  retry: false,
  placeholderData: keepPreviousData,
} as const;

export function LaunchTab({ use, digest, mayCall }: Trial): ReactNode {
  const navigate = useNavigate();
  const [wave, setWave] = useState(1);
  const [allowScripted, setAllowScripted] = useState(false);
  const request = { ...use, wave, allowScripted };
  const checked = useRead(runPreflight, request, { ...ON_REQUEST, enabled: mayCall });
  const pack = useDownload(downloadDraftPack);
  const launch = useAction(launchDraft, {
    quiet: true,
    done: 'The study is launched.',
    onSuccess: ({ run }) => navigate(`/runs/${run}/link`),
  });
  if (!mayCall)
    return (
      <Text size="sm">The checks call each model, so they cannot run until that address is allowed.</Text>
    );

  const confirm = ({ cost, checks }: Preflight): void =>
    askFirst({
      title: 'Launch the study?',
      body: (
        <>
          It can cost up to <b>{formatTotals(cost)}</b>. The study is frozen as it is now, and you can pause
          or close it at any time.{' '}
          {checks
            .find(({ id, status }) => id === 'runs' && status === 'warn')
            ?.details.slice(0, 2)
            .join(' ')}
        </>
      ),
      confirm: 'Accept the cost and launch',
      onConfirm: () => launch.mutate(request),
    });
  const again = (
    <Button variant="default" size="xs" loading={checked.isFetching} onClick={() => checked.refetch()}>
      Check again
    </Button>
  );

  return (
    <>
      <WavePicker waves={digest.waves} wave={wave} onChange={setWave} />
      <div className={classes.split}>
        <Section
          title="Pre-flight checks"
          description="Each model gets one short test message."
          actions={again}
        >
          <Loaded query={checked}>{({ checks }) => <Checklist checks={checks} />}</Loaded>
          {digest.needsPilot && (
            <Checkbox
              label="Launch it as a pilot"
              description="People may then chat with the scripted model, and the study needs no contact."
              checked={allowScripted}
              onChange={({ target }) => setAllowScripted(target.checked)}
            />
          )}
        </Section>
        <Section title="Worst-case cost">
          <CostTable cost={checked.data?.cost ?? digest.cost} />
          <Problem error={launch.error} />
          {checked.data?.ready === false && (
            <Text size="sm">
              First{' '}
              <Anchor component={Link} to={`/design/${use.id}`} inherit underline="always">
                edit the study
              </Anchor>{' '}
              to fix what is marked in red.
            </Text>
          )}
          <Button
            size="md"
            leftSection={<Rocket size={18} />}
            disabled={!checked.data?.ready || checked.isFetching || checked.isError}
            loading={launch.isPending}
            onClick={() => confirm(checked.data!)}
          >
            {wave > 1 ? `Launch wave ${wave}` : 'Launch'}
          </Button>
          <Button
            variant="default"
            leftSection={<Download size={16} />}
            loading={pack.isPending}
            onClick={() => pack.mutate({ id: use.id })}
          >
            Pack for the ethics board
          </Button>
        </Section>
      </div>
    </>
  );
}
