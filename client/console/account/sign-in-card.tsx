import { Center, Paper, Stack, Text, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { Brand } from '../frame/brand.tsx';

interface SignInCardProps {
  title: string;
  lead?: ReactNode;
  children?: ReactNode;
}

/** The card that someone sees before they are signed in. */
export function SignInCard({ title, lead, children }: SignInCardProps): ReactNode {
  useDocumentTitle(`${title} · Suasion`);
  return (
    <Center component="main" mih="90dvh" p="md">
      <Stack w="100%" maw={420} align="center" gap="lg">
        <Brand />
        <Paper withBorder shadow="xs" p="xl" w="100%">
          <Stack>
            <div>
              <Title order={1} fz="xl">
                {title}
              </Title>
              <Text c="dimmed" size="sm" mt={4}>
                {lead}
              </Text>
            </div>
            {children}
          </Stack>
        </Paper>
      </Stack>
    </Center>
  );
}
