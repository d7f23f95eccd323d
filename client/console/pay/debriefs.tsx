import { Button, Group, Text } from '@mantine/core';
import { useLocalStorage } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { getDebriefList, listUndebriefedPeople, markDebriefsSent } from '../../../shared/console/pay.ts';
import type { OutputOf } from '../../../shared/console/operation.ts';
import { formatPeople } from '../../../shared/format.ts';
import { useAction, useDownload, useRead } from '../api.ts';
import { askFirst } from '../ui/confirm.tsx';
import { Section } from '../ui/page.tsx';
import { Loaded } from '../ui/states.tsx';

export function Debriefs({ run }: { run: string }): ReactNode {
  const query = useRead(listUndebriefedPeople, { run }, { refetchInterval: 15_000 });
  // Only those in the downloaded list can have been written to. Others may have left since.
  // Sending takes a while, so their pseudonyms outlast the page.
  const [listed, setListed, forgetListed] = useLocalStorage<OutputOf<typeof listUndebriefedPeople>>({
    key: `suasion debrief list ${run}`,
    defaultValue: [],
  });
  const download = useDownload(getDebriefList);
  const mark = useAction(markDebriefsSent, {
    done: 'They are off the list.',
    onSuccess: forgetListed,
  });
  const askToMark = (): void =>
    askFirst({
      title: `Mark ${formatPeople(listed.length)} as debriefed?`,
      body: 'Do this once you have sent everyone in the downloaded list their text.',
      confirm: 'Mark as sent',
      onConfirm: () => mark.mutate({ run, people: listed }),
    });
  return (
    <Section
      title="Debriefs"
      description="People who close the page early miss the debrief, so you need to send it to them."
    >
      <Loaded query={query}>
        {(people) =>
          people.length === 0 ? (
            <Text size="sm">Everyone who has left has had the debrief.</Text>
          ) : (
            <>
              <Text size="sm">
                {formatPeople(people.length)} left without it. The list holds their ids, and the text to send
                each.
              </Text>
              <Group gap="xs">
                <Button
                  variant="default"
                  loading={download.isPending}
                  onClick={() => download.mutate({ run }, { onSuccess: () => setListed(people) })}
                >
                  Download the list
                </Button>
                <Button
                  variant="default"
                  disabled={listed.length === 0}
                  loading={mark.isPending}
                  onClick={askToMark}
                >
                  Mark as sent…
                </Button>
              </Group>
            </>
          )
        }
      </Loaded>
    </Section>
  );
}
