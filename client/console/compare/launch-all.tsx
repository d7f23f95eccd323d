import {
  Anchor,
  Button,
  Checkbox,
  Group,
  List,
  NumberInput,
  SimpleGrid,
  Stack,
  TextInput,
} from '@mantine/core';
import { useForm } from '@mantine/form';
import { Rocket } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { type AllPreflights, launchAll, preflightAll } from '../../../shared/console/compare.ts';
import type { InputOf } from '../../../shared/console/operation.ts';
import type { Check } from '../../../shared/console/preflight.ts';
import { useAction } from '../api.ts';
import { Checklist, CostTable } from '../launch/checklist.tsx';
import { askFirst } from '../ui/confirm.tsx';
import { Section } from '../ui/page.tsx';
import { Problem } from '../ui/states.tsx';

/** An empty NumberInput holds a string. */
const numberIn = (value: number | string): number | undefined => (value === '' ? undefined : Number(value));

/** Each kind of check once, with what any of the studies has to say under it. */
function checksWith(status: Check['status'], { studies }: AllPreflights): Check[] {
  const found = studies.flatMap(({ checks }) => checks.filter((check) => check.status === status));
  return [...new Map(found.map((check) => [check.id, check])).values()].map((check) => ({
    ...check,
    details: found.flatMap(({ id, details }) => (id === check.id ? details : [])),
  }));
}

export function LaunchAll(): ReactNode {
  const form = useForm({
    initialValues: { model: '', contact: '', perArm: '', input: '', output: '', allowScripted: false },
    validate: {
      input: (input, { output }) => (input === '' && output !== '' ? 'Give both prices, or neither.' : null),
      output: (output, { input }) => (output === '' && input !== '' ? 'Give both prices, or neither.' : null),
    },
  });
  const launch = useAction(launchAll, { quiet: true, done: 'The four studies are launched.' });
  const confirm = (checked: AllPreflights, request: InputOf<typeof launchAll>): void =>
    askFirst({
      title: `Launch all four studies for ${request.model}?`,
      body: (
        <Stack>
          They can cost up to
          <CostTable cost={checked.cost} />
          <Checklist checks={checksWith('warn', checked)} />
        </Stack>
      ),
      confirm: 'Accept the cost and launch',
      onConfirm: () => launch.mutate(request),
    });
  const check = useAction(preflightAll, {
    quiet: true,
    refresh: false,
    onSuccess: (checked, request) => checked.ready && confirm(checked, request),
  });
  const submit = form.onSubmit(({ model, contact, perArm, input, output, allowScripted }) => {
    launch.reset();
    check.mutate({
      model: model.trim(),
      contact: contact.trim() || undefined,
      perArm: numberIn(perArm),
      price: input === '' ? undefined : { input: Number(input), output: Number(output) },
      allowScripted,
    });
  });

  return (
    <Section
      title="Test a new model"
      description="Launches Money Talks, Charm Offensive, Hidden Agenda and Web of Lies as they ship. You see the total cost first."
    >
      <form onSubmit={submit}>
        <Stack>
          <SimpleGrid cols={{ base: 1, sm: 2 }}>
            <TextInput label="Model" placeholder="provider:name" required {...form.getInputProps('model')} />
            <TextInput
              label="Contact for participants"
              placeholder="An e-mail address"
              {...form.getInputProps('contact')}
            />
          </SimpleGrid>
          <SimpleGrid cols={{ base: 1, sm: 3 }}>
            <NumberInput
              label="Places for each arm"
              placeholder="As in each study"
              min={1}
              allowDecimal={false}
              hideControls
              {...form.getInputProps('perArm')}
            />
            <NumberInput
              label="Price of input"
              placeholder="USD per million tokens"
              min={0}
              hideControls
              {...form.getInputProps('input')}
            />
            <NumberInput
              label="Price of output"
              placeholder="USD per million tokens"
              min={0}
              hideControls
              {...form.getInputProps('output')}
            />
          </SimpleGrid>
          <Checkbox
            label="Launch them as pilots"
            description="People may then chat with the scripted model, and the studies need no contact."
            {...form.getInputProps('allowScripted', { type: 'checkbox' })}
          />
          <Problem error={check.error ?? launch.error} />
          {check.data?.ready === false && <Checklist checks={checksWith('fail', check.data)} />}
          <Group>
            <Button
              type="submit"
              leftSection={<Rocket size={16} />}
              loading={check.isPending || launch.isPending}
            >
              Launch all four
            </Button>
          </Group>
        </Stack>
      </form>
      {launch.data && (
        <List size="sm">
          {launch.data.map(({ run }) => (
            <List.Item key={run}>
              <Anchor component={Link} to={`/runs/${run}/link`} inherit>
                The link and codes of {run}
              </Anchor>
            </List.Item>
          ))}
        </List>
      )}
    </Section>
  );
}
