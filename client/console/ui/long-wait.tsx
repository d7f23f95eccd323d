import { Progress, Text } from '@mantine/core';
import { useInterval } from '@mantine/hooks';
import { type ReactNode, useState } from 'react';

const QUIET_SECONDS = 3;

interface LongWaitProps {
  children: string;
  /** How much is done, from 0 to 1, where that is known. */
  share?: number | null;
}

/** Shows nothing at first. Once a wait gets long, it says what is happening and counts the seconds. */
export function LongWait({ children, share }: LongWaitProps): ReactNode {
  const [seconds, setSeconds] = useState(0);
  useInterval(() => setSeconds((before) => before + 1), 1000, { autoInvoke: true });
  return (
    seconds >= QUIET_SECONDS && (
      <Text component="div" size="sm" c="dimmed" maw={520}>
        <output>{children}</output> {seconds} s so far.
        {typeof share === 'number' && (
          <Progress mt="xs" value={Math.round(100 * share)} aria-label="Progress" />
        )}
      </Text>
    )
  );
}
