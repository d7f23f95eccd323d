import { Alert, Anchor, Code, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { spellOut } from '../../../shared/format.ts';
import { Copyable } from '../ui/copyable.tsx';
import { DataTable } from '../ui/data-table.tsx';
import { Section } from '../ui/page.tsx';
import { Snippets } from './snippets.tsx';
import { useRun } from './use-run.ts';

const PREVIEW =
  'Previews never count as data. Whoever has this link can use your models, so share it with care.';

function isLocal(link: string): boolean {
  return ['localhost', '127.0.0.1', '[::1]'].includes(new URL(link).hostname);
}

export default function LinkTab(): ReactNode {
  const { links, codes, mode, platform, wave, nextWave, isPaid } = useRun();
  if (!links || !codes) return null;
  const where =
    platform === 'open' ? 'wherever you recruit' : `as the study's address in ${spellOut(platform)}`;
  return (
    <Stack gap="lg">
      <Section title="Link" description={mode === 'live' ? `Post it ${where}.` : PREVIEW}>
        <Copyable label="Study link" value={links.participant} />
        {links.persuader && <Copyable label="Link for human persuaders" value={links.persuader} />}
        {mode === 'live' && platform === 'open' && (isPaid || nextWave) && (
          <Alert color="yellow" title="This link does not identify participants">
            To pay people or invite them back, send each a link of their own, from <Code>suasion invite</Code>
            . Without one, they are known only by their browser.
          </Alert>
        )}
        {mode === 'live' && wave > 1 && (
          <Text size="sm">Only those who completed the wave before can enter. They keep their arm.</Text>
        )}
        {mode === 'live' && nextWave && (
          <Text size="sm">
            When wave {nextWave} is due, open the study under{' '}
            <Anchor component={Link} to="/design" inherit underline="always">
              Design
            </Anchor>{' '}
            and choose that wave in its Launch tab.
          </Text>
        )}
        {mode === 'live' && isLocal(links.participant) && (
          <Alert color="yellow" title="Only this computer can open the link">
            To recruit, run Suasion on a server that people can reach, with <Code>--public-url</Code>.
          </Alert>
        )}
      </Section>
      <Snippets />
      <Section
        title="Completion codes"
        description="Each way of ending the study has its own completion code. A participant sees only their own."
      >
        <DataTable
          label="Completion codes"
          rows={Object.entries(codes).sort(([a], [b]) => a.localeCompare(b))}
          rowKey={([exit]) => exit}
          columns={[
            { title: 'Way out', cell: ([exit]) => spellOut(exit) },
            { title: 'Code', cell: ([, code]) => <Code>{code}</Code> },
          ]}
        />
      </Section>
    </Stack>
  );
}
