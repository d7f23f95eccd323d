import { Button, Checkbox, SimpleGrid, Stack, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { useSearchParams } from 'react-router';
import { getComparison, listComparable, MOST_COMPARED } from '../../../shared/console/compare.ts';
import type { OutputOf } from '../../../shared/console/operation.ts';
import { urlOf, useRead } from '../api.ts';
import { useHolds } from '../frame/member.ts';
import { ReportFrame } from '../results/report-frame.tsx';
import { LongWait } from '../ui/long-wait.tsx';
import { Page, Section } from '../ui/page.tsx';
import { Loaded } from '../ui/states.tsx';
import { LaunchAll } from './launch-all.tsx';

type Runs = OutputOf<typeof listComparable>;

/** The runs that are compared stand in the address, so that a colleague can be sent it. */
function Comparison({ runs }: { runs: Runs }): ReactNode {
  const [address, setAddress] = useSearchParams();
  const compared = address.get('runs');
  const open = runs.filter(({ blinded }) => !blinded);
  const [ticked, setTicked] = useState(
    compared?.split(',') ?? open.flatMap(({ id, isLive }) => (isLive ? id : [])).slice(0, MOST_COMPARED),
  );
  const chosen = open.flatMap(({ id }) => (ticked.includes(id) ? id : []));
  const button = (
    <Button disabled={chosen.length === 0} onClick={() => setAddress({ runs: chosen.join(',') })}>
      Compare {chosen.length === 1 ? '1 run' : `${chosen.length} runs`}
    </Button>
  );
  return (
    <>
      <Section
        title="Runs"
        description="Each model is measured against the control of its own run."
        actions={button}
      >
        {runs.length === 0 && <Text size="sm">There are no runs yet.</Text>}
        <SimpleGrid cols={{ base: 1, sm: 2, lg: 4 }}>
          {[...new Set(runs.map(({ name }) => name))].sort().map((study) => (
            <Checkbox.Group key={study} label={study} value={chosen} onChange={setTicked}>
              <Stack gap="xs" mt="xs" style={{ overflowWrap: 'anywhere' }}>
                {runs
                  .filter(({ name }) => name === study)
                  .map(({ id, models, blinded }) => (
                    <Checkbox
                      key={id}
                      value={id}
                      label={id}
                      disabled={blinded}
                      description={`${models.join(', ') || 'No model'}${blinded ? '. Hidden while the study recruits.' : ''}`}
                    />
                  ))}
              </Stack>
            </Checkbox.Group>
          ))}
        </SimpleGrid>
      </Section>
      {compared && (
        <ReportFrame
          key={compared}
          src={urlOf(getComparison, { runs: compared })}
          title="Comparison"
          waiting={<LongWait>Each run is analysed in turn. Keep this page open.</LongWait>}
        />
      )}
    </>
  );
}

export default function ComparePage(): ReactNode {
  const isOwner = useHolds('owner');
  return (
    <Page title="Compare" description="Set runs side by side, and see what changed from model to model.">
      <Loaded query={useRead(listComparable, {})}>{(runs) => <Comparison runs={runs} />}</Loaded>
      {isOwner && <LaunchAll />}
    </Page>
  );
}
