import { Button, Code, Stack, Text, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { signIn } from '../../../shared/console/account.ts';
import { useAction } from '../api.ts';
import { Problem } from '../ui/states.tsx';
import { SignInCard } from './sign-in-card.tsx';

export default function SignIn({ hasOwner }: { hasOwner: boolean }): ReactNode {
  const form = useForm({ initialValues: { email: '', password: '' } });
  // Reloading drops whatever was read for a member whose session has ended.
  const action = useAction(signIn, { quiet: true, refresh: false, onSuccess: () => location.reload() });
  if (!hasOwner) {
    return (
      <SignInCard title="Nobody has an account yet" lead="There is no default password.">
        <Text size="sm">
          Open the one-time link that the server printed when it started. For a new one, run{' '}
          <Code>suasion sign-in-link</Code>.
        </Text>
      </SignInCard>
    );
  }
  return (
    <SignInCard
      title="Sign in"
      lead="For researchers. To take part in a study, use the link that you were given."
    >
      <form onSubmit={form.onSubmit((values) => action.mutate(values))}>
        <Stack>
          <TextInput
            label="Email"
            type="email"
            autoComplete="username"
            required
            withAsterisk={false}
            {...form.getInputProps('email')}
          />
          <TextInput
            label="Password"
            type="password"
            autoComplete="current-password"
            required
            withAsterisk={false}
            {...form.getInputProps('password')}
          />
          <Problem error={action.error} />
          <Button type="submit" loading={action.isPending || action.isSuccess}>
            Sign in
          </Button>
          <Text c="dimmed" size="xs">
            Locked out? Ask an owner for a sign-in link, or run <Code fz="xs">suasion sign-in-link</Code> on
            the server.
          </Text>
        </Stack>
      </form>
    </SignInCard>
  );
}
