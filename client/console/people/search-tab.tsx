import { Button, Divider, Group, Loader, Mark, NativeSelect, Paper, Stack, Text } from '@mantine/core';
import { useInfiniteQuery } from '@tanstack/react-query';
import { Search, SearchX } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { type Hit, searchTranscripts } from '../../../shared/console/people.ts';
import { findPhrase } from '../../../shared/console/phrase.ts';
import { call } from '../api.ts';
import { useRun } from '../runs/use-run.ts';
import { FilterBox } from '../ui/filter-box.tsx';
import { formatPeople, formatTime } from '../ui/format.ts';
import { useListing } from '../ui/paging.tsx';
import { Empty, Failure } from '../ui/states.tsx';
import { PersonLink } from './person-bits.tsx';

const SEATS = [
  { value: '', label: 'Said by anyone' },
  { value: 'participant', label: 'Said by the participant' },
  { value: 'persona', label: 'Said by the persona' },
] as const;
const AT_A_TIME = 50;

function Found({ run, hit, text }: { run: string; hit: Hit; text: string }): ReactNode {
  const { from, to } = findPhrase(hit.excerpt, text) ?? { from: 0, to: 0 };
  return (
    <div>
      <Divider mb="sm" />
      <Group gap="xs">
        <PersonLink run={run} participant={hit.participant} />
        <Text size="xs" c="dimmed">
          Said by the {hit.seat} in {hit.step} · {formatTime(hit.at)}
        </Text>
      </Group>
      <Text size="sm" dir="auto" style={{ overflowWrap: 'anywhere' }}>
        {hit.excerpt.slice(0, from)}
        <Mark>{hit.excerpt.slice(from, to)}</Mark>
        {hit.excerpt.slice(to)}
      </Text>
    </div>
  );
}

function Hits(input: { run: string; text: string; seat?: Hit['seat'] }): ReactNode {
  const [wanted, setWanted] = useState(AT_A_TIME);
  const { data, error, refetch, hasNextPage, isFetching, fetchNextPage } = useInfiniteQuery({
    queryKey: [searchTranscripts.path, input],
    queryFn: ({ pageParam, signal }) => call(searchTranscripts, { ...input, before: pageParam }, signal),
    initialPageParam: undefined as number | undefined,
    getNextPageParam: ({ next }) => next,
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
  const hits = data?.pages.flatMap((page) => page.hits) ?? [];
  // Each request covers only some of a large run's people, so it goes on until enough has been found.
  const goesOn = hasNextPage && hits.length < wanted && !error;
  const pages = data?.pages.length;
  useEffect(() => {
    if (goesOn && pages && !isFetching) void fetchNextPage();
  }, [goesOn, pages, isFetching, fetchNextPage]);

  if (error) return <Failure error={error} retry={refetch} />;
  const left = data?.pages.at(-1)?.left;
  const isSearching = isFetching || goesOn;
  if (!isSearching && hits.length === 0) return <Empty icon={SearchX} title="No message holds this phrase" />;
  return (
    <Stack gap="sm">
      <Group gap="xs" component="output" c="dimmed" fz="sm">
        {isSearching && <Loader size="xs" />}
        {isSearching
          ? `Searching…${left ? ` ${formatPeople(left)} to go.` : ''}`
          : `${hasNextPage ? 'The newest ' : ''}${formatPeople(hits.length)}, each with their first match.`}
      </Group>
      {hits.map((hit) => (
        <Found key={hit.participant} run={input.run} hit={hit} text={input.text} />
      ))}
      {hasNextPage && !isSearching && (
        <Button variant="default" onClick={() => setWanted(hits.length + AT_A_TIME)}>
          Show more
        </Button>
      )}
    </Stack>
  );
}

export default function SearchTab(): ReactNode {
  const run = useRun().id;
  const { filters, setFilter } = useListing();
  const { text = '' } = filters;
  const seat = SEATS.find(({ value }) => value === filters.seat)?.value || undefined;
  return (
    <Paper withBorder p={{ base: 'md', sm: 'lg' }}>
      <Stack>
        <Group gap="xs">
          <FilterBox name="text" aria-label="Search transcripts" placeholder="A word or a phrase" />
          <NativeSelect
            aria-label="Speaker"
            flex="1 1 10rem"
            data={SEATS}
            value={seat ?? ''}
            onChange={({ target }) => setFilter('seat', target.value)}
          />
        </Group>
        {text.length >= 2 ? (
          <Hits key={`${seat} ${text}`} run={run} text={text} seat={seat} />
        ) : (
          <Empty icon={Search} title="Search this run’s transcripts">
            It looks through what was shown in chats, in any letter case. Reasoning is not searched.
          </Empty>
        )}
      </Stack>
    </Paper>
  );
}
