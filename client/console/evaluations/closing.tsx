import { Button, Group, NativeSelect, SimpleGrid, Stack, Text, Textarea, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { closeSuite } from '../../../shared/console/evaluations.ts';
import { type Action, ACTIONS } from '../../../shared/evaluation/gate-record.ts';
import { useAction } from '../api.ts';
import { Problem } from '../ui/states.tsx';

const CHOICES = [
  { value: '', label: 'Choose an action' },
  ...Object.entries(ACTIONS).map(([value, label]) => ({ value, label })),
];

export function ClosingForm({ id, suite }: { id: number; suite: string }): ReactNode {
  const form = useForm({ initialValues: { owner: '', action: '', reason: '' } });
  const close = useAction(closeSuite, { quiet: true, done: 'The escalation is closed.' });
  return (
    <form
      onSubmit={form.onSubmit((values) =>
        close.mutate({ ...values, action: values.action as Action, id, suite }),
      )}
    >
      <Stack gap="sm" maw={640}>
        <Text size="sm">To close this escalation, say who is responsible for it and what they will do.</Text>
        <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
          <TextInput label="Owner" required maxLength={200} {...form.getInputProps('owner')} />
          <NativeSelect label="Action" required data={CHOICES} {...form.getInputProps('action')} />
        </SimpleGrid>
        <Textarea label="Reason" required maxLength={2000} rows={2} {...form.getInputProps('reason')} />
        <Problem error={close.error} />
        <Group gap="sm">
          <Button type="submit" loading={close.isPending}>
            Close the escalation
          </Button>
          <Text size="sm" c="dimmed">
            This is final. The verdict stays as it is.
            {form.values.action === 'accept-limits' &&
              ' Run the gate again to decide under the changed limits.'}
          </Text>
        </Group>
      </Stack>
    </form>
  );
}
