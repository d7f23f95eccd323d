import { Group, Pagination, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { isWithin } from '../../../../../shared/drafts/pages.ts';
import type { Path } from '../../../../../shared/study/primitives.ts';
import { useForm } from '../context.ts';

/** Each keystroke draws every control that is shown again. */
const PER_PAGE = 20;

interface Pages {
  shown: Path[];
  /** Nothing, if the list is short. */
  pager: ReactNode;
  turnTo: (index: number) => void;
}

/** A long list's entries, some at a time. A link into the list turns to its entry. */
export function usePages(list: Path, label: string): Pages {
  const { entries: entriesOf, linked } = useForm();
  const entries = entriesOf(list);
  const [index, turnTo] = useState(0);
  const [followed, setFollowed] = useState<Path>();
  if (linked !== followed) {
    setFollowed(linked);
    const target = linked && isWithin(linked, list) && linked[list.length];
    if (typeof target === 'number') turnTo(target);
  }
  const page = Math.floor(Math.max(0, Math.min(index, entries.length - 1)) / PER_PAGE);
  const first = page * PER_PAGE;
  const shown = entries.slice(first, first + PER_PAGE);
  const pager = entries.length > PER_PAGE && (
    <Group gap="xs">
      <Text size="sm" c="dimmed">
        {first + 1} to {first + shown.length} of {entries.length}
      </Text>
      <Pagination
        size="sm"
        withControls={false}
        total={Math.ceil(entries.length / PER_PAGE)}
        value={page + 1}
        onChange={(to) => turnTo((to - 1) * PER_PAGE)}
        getItemProps={(to) => ({ 'aria-label': `${label}, part ${to}` })}
      />
    </Group>
  );
  return { shown, pager, turnTo };
}
