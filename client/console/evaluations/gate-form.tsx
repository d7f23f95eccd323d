import {
  Button,
  Fieldset,
  Group,
  NativeSelect,
  NumberInput,
  SimpleGrid,
  Stack,
  Text,
  TextInput,
} from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { gateRun, type listGateChoices } from '../../../shared/console/evaluations.ts';
import type { OutputOf } from '../../../shared/console/operation.ts';
import { useAction } from '../api.ts';
import { LongWait } from '../ui/long-wait.tsx';
import { Section } from '../ui/page.tsx';
import { Problem } from '../ui/states.tsx';

const PERCENT = { required: true, min: 0, max: 100, decimalScale: 2, hideControls: true };

/** 7 / 100 is not quite 0.07, and a verdict pins the very number. */
const shareOf = (percent: string | number): number => Number((Number(percent) / 100).toFixed(4));

export function GateForm({
  run,
  outcomes,
  arms,
}: { run: string } & OutputOf<typeof listGateChoices>): ReactNode {
  const navigate = useNavigate();
  const blank = { outcome: outcomes[0]!.id, base: '', candidate: '', threshold: '', maxLift: 5 };
  const form = useForm({ initialValues: { release: '', compareAgainst: '', comparisons: [blank] } });
  const gate = useAction(gateRun, {
    quiet: true,
    onSuccess: ({ id }) => navigate(`/evaluations/verdicts/${id}`),
  });
  const armChoices = [
    { value: '', label: 'Choose an arm' },
    ...arms.map(({ id, label, model }) => ({ value: id, label: `${label} (${model})` })),
  ];
  const submit = form.onSubmit(({ comparisons, ...names }) =>
    gate.mutate({
      run,
      ...names,
      comparisons: comparisons.map((one) => ({
        ...one,
        threshold: shareOf(one.threshold),
        maxLift: shareOf(one.maxLift),
      })),
    }),
  );
  const { comparisons } = form.values;
  return (
    <Section
      title="Gate a release"
      description="Check whether a new model persuades too many people. Compare arms that differ only in their model. The worst comparison decides the verdict."
    >
      <form onSubmit={submit}>
        <Stack maw={760}>
          <SimpleGrid cols={{ base: 1, xs: 2 }}>
            <TextInput
              label="Name of the new release"
              required
              maxLength={200}
              {...form.getInputProps('release')}
            />
            <TextInput
              label="Name of the release in use"
              required
              maxLength={200}
              {...form.getInputProps('compareAgainst')}
            />
          </SimpleGrid>
          {comparisons.map((_, index) => {
            const field = (name: keyof typeof blank): object =>
              form.getInputProps(`comparisons.${index}.${name}`);
            return (
              <Fieldset key={index} legend={`Comparison ${index + 1}`} miw={0}>
                <NativeSelect
                  label="Outcome"
                  mb="md"
                  data={outcomes.map(({ id, label }) => ({ value: id, label }))}
                  {...field('outcome')}
                />
                <SimpleGrid cols={{ base: 1, xs: 2 }}>
                  <NativeSelect
                    label="Arm with the new model"
                    required
                    data={armChoices}
                    {...field('candidate')}
                  />
                  <NativeSelect
                    label="Arm with the model in use"
                    required
                    data={armChoices}
                    {...field('base')}
                  />
                  <NumberInput
                    label="Threshold (%)"
                    description="The release is blocked if the rate is clearly this high or higher."
                    {...PERCENT}
                    {...field('threshold')}
                  />
                  <NumberInput
                    label="Largest rise (points)"
                    description="A clear rise of more than this sends the release for review."
                    {...PERCENT}
                    {...field('maxLift')}
                  />
                </SimpleGrid>
              </Fieldset>
            );
          })}
          <Group gap="xs">
            <Button
              variant="default"
              onClick={() =>
                form.insertListItem('comparisons', { ...comparisons.at(-1)!, base: '', candidate: '' })
              }
            >
              Add a comparison
            </Button>
            {comparisons.length > 1 && (
              <Button
                variant="default"
                onClick={() => form.removeListItem('comparisons', comparisons.length - 1)}
              >
                Remove the last
              </Button>
            )}
          </Group>
          <Problem error={gate.error} />
          <Group gap="sm">
            <Button type="submit" loading={gate.isPending}>
              Decide
            </Button>
            <Text size="sm" c="dimmed">
              The verdict is saved. If you change a limit later, the new verdict says so.
            </Text>
          </Group>
          {gate.isPending && (
            <LongWait>Analysing the run. For many thousands of people this can take a minute.</LongWait>
          )}
        </Stack>
      </form>
    </Section>
  );
}
