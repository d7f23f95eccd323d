import { Box, ColorSwatch, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';

const COLORS = {
  done: 'var(--mantine-color-ink-8)',
  now: 'var(--mantine-color-ink-3)',
  left: 'var(--mantine-color-orange-5)',
};
type Part = keyof typeof COLORS;

/** A picture of numbers that stand beside it, so screen readers skip it. */
export function Bar({ parts, of }: { parts: Partial<Record<Part, number>>; of: number }): ReactNode {
  return (
    <Group
      aria-hidden
      gap={0}
      wrap="nowrap"
      h={8}
      mt={4}
      bg="gray.2"
      bdrs="xl"
      style={{ overflow: 'hidden' }}
    >
      {Object.entries(parts).map(([part, count]) => (
        <Box key={part} h="100%" w={`${(100 * count) / Math.max(of, 1)}%`} bg={COLORS[part as Part]} />
      ))}
    </Group>
  );
}

export function Legend(labels: Partial<Record<Part, string>>): ReactNode {
  return (
    <Group gap="md" aria-hidden>
      {Object.entries(labels).map(([part, label]) => (
        <Group key={part} gap={6}>
          <ColorSwatch color={COLORS[part as Part]} size={10} withShadow={false} />
          <Text size="xs" c="dimmed">
            {label}
          </Text>
        </Group>
      ))}
    </Group>
  );
}
