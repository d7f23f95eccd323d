import { Alert, Anchor, Button, Group } from '@mantine/core';
import { LifeBuoy, ShieldAlert, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { dismissAlert, type RunAlert } from '../../../shared/console/watch.ts';
import { useAction } from '../api.ts';
import { useHolds } from '../frame/member.ts';
import { PersonLink } from '../people/person-bits.tsx';
import { formatPeople } from '../ui/format.ts';

const LOOKS = {
  help: { color: 'orange', icon: <LifeBuoy />, title: 'Waiting for help' },
  withheld: { color: 'yellow', icon: <ShieldAlert />, title: 'Had a reply withheld' },
  failure: { color: 'red', icon: <TriangleAlert />, title: 'Had a model failure' },
};

function OneAlert({ run, alert: { type, people, latest } }: { run: string; alert: RunAlert }): ReactNode {
  const dismiss = useAction(dismissAlert);
  // A request for help is handled on the person's page, where it can be read.
  const mayDismiss = useHolds('researcher') && type !== 'help';
  return (
    <Alert flex="1 1 18rem" {...LOOKS[type]} title={`${LOOKS[type].title}: ${formatPeople(people)}`}>
      <Group gap="xs" style={{ rowGap: 4 }}>
        {latest.map((one) => (
          <span key={`${one.run} ${one.participant}`}>
            <PersonLink run={one.run} participant={one.participant} />
            {one.run !== run && ` in ${one.run}`}
          </span>
        ))}
        {people > latest.length && (
          <Anchor
            component={Link}
            to={`/runs/${latest[0]!.run}/people?show=${type}`}
            size="sm"
            underline="always"
          >
            See all
          </Anchor>
        )}
        {mayDismiss && (
          <Button
            size="xs"
            variant="default"
            ml="auto"
            loading={dismiss.isPending}
            onClick={() => dismiss.mutate({ run, type, upTo: latest[0]!.at })}
          >
            Dismiss
          </Button>
        )}
      </Group>
    </Alert>
  );
}

export function Alerts({ run, alerts }: { run: string; alerts: RunAlert[] }): ReactNode {
  return (
    alerts.length > 0 && (
      <Group align="stretch" gap="md">
        {alerts.map((alert) => (
          <OneAlert key={alert.type} run={run} alert={alert} />
        ))}
      </Group>
    )
  );
}
