import { Button, Stack, TextInput } from '@mantine/core';
import { schemaResolver, useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'react-router';
import { acceptInvitation, readInvitation } from '../../../shared/console/account.ts';
import type { OutputOf } from '../../../shared/console/operation.ts';
import { useAction, useRead } from '../api.ts';
import { Problem } from '../ui/states.tsx';
import { SignInCard } from './sign-in-card.tsx';

function JoinForm({
  secret,
  role,
  email,
  name,
}: OutputOf<typeof readInvitation> & { secret: string }): ReactNode {
  const form = useForm({
    initialValues: { secret, name: name ?? '', email: email ?? '', password: '' },
    validate: schemaResolver(acceptInvitation.input, { sync: true }),
  });
  const action = useAction(acceptInvitation, {
    quiet: true,
    refresh: false,
    onSuccess: () => location.replace('/console'),
  });
  const lead = email
    ? `You have been invited with the ${role} role.`
    : 'You will be the owner here, and can invite your colleagues. No email is ever sent.';
  return (
    <SignInCard
      title={name ? 'Choose a new password' : 'Create your account'}
      lead={name ? 'This signs you out everywhere else, and revokes your API tokens.' : lead}
    >
      <form onSubmit={form.onSubmit((values) => action.mutate(values))} noValidate>
        <Stack>
          <TextInput label="Name" autoComplete="name" {...form.getInputProps('name')} />
          <TextInput
            label="Email"
            type="email"
            autoComplete="username"
            readOnly={email !== null}
            {...form.getInputProps('email')}
          />
          <TextInput
            label="Password"
            description="At least 12 characters."
            type="password"
            autoComplete="new-password"
            {...form.getInputProps('password')}
          />
          <Problem error={action.error} />
          <Button type="submit" loading={action.isPending || action.isSuccess}>
            {name ? 'Save and sign in' : 'Create account'}
          </Button>
        </Stack>
      </form>
    </SignInCard>
  );
}

export default function Join(): ReactNode {
  const secret = useLocation().hash.slice(1);
  const { data, error } = useRead(readInvitation, { secret }, { staleTime: Infinity });
  if (data) return <JoinForm key={secret} secret={secret} {...data} />;
  return (
    error && (
      <SignInCard title="This link does not work" lead={error.message}>
        <Button component={Link} to="/" variant="default">
          Go to sign-in
        </Button>
      </SignInCard>
    )
  );
}
