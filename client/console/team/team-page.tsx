import { Button, Group, NativeSelect, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import type { InputOf, OutputOf } from '../../../shared/console/operation.ts';
import { getTeam, inviteMember, withdrawInvitation } from '../../../shared/console/team.ts';
import { spellOut } from '../../../shared/format.ts';
import { useAction, useRead } from '../api.ts';
import { DataTable } from '../ui/data-table.tsx';
import { formatTime } from '../ui/format.ts';
import { Page, Section } from '../ui/page.tsx';
import { Loaded } from '../ui/states.tsx';
import { Members, POWERS, ROLE_CHOICES, showLink } from './members.tsx';

function Invitations({ invitations }: Pick<OutputOf<typeof getTeam>, 'invitations'>): ReactNode {
  const form = useForm<InputOf<typeof inviteMember>>({ initialValues: { email: '', role: 'researcher' } });
  const invite = useAction(inviteMember, {
    onSuccess({ link }, { email }) {
      form.reset();
      showLink(email, link);
    },
  });
  const withdraw = useAction(withdrawInvitation, { done: 'Invitation withdrawn.' });
  return (
    <Section title="Invite someone" description={POWERS[form.values.role]}>
      <form onSubmit={form.onSubmit((values) => invite.mutate(values))}>
        <Group align="flex-end" gap="xs">
          <TextInput
            label="Email"
            type="email"
            required
            withAsterisk={false}
            flex="1 1 14rem"
            maw={400}
            {...form.getInputProps('email')}
          />
          <NativeSelect label="Role" data={ROLE_CHOICES} {...form.getInputProps('role')} />
          <Button type="submit" loading={invite.isPending}>
            Make a link
          </Button>
        </Group>
      </form>
      {invitations.length > 0 && (
        <DataTable
          label="Open invitations"
          rows={invitations}
          rowKey={({ id }) => id}
          columns={[
            { title: 'Invited', cell: ({ email }) => email },
            { title: 'Role', cell: ({ role }) => spellOut(role) },
            { title: 'Expires', wide: true, cell: ({ expiresAt }) => formatTime(expiresAt) },
            {
              title: 'Manage',
              kind: 'buttons',
              cell: ({ id }) => (
                <Button size="xs" variant="subtle" color="red" onClick={() => withdraw.mutate({ id })}>
                  Withdraw
                </Button>
              ),
            },
          ]}
        />
      )}
    </Section>
  );
}

export default function TeamPage(): ReactNode {
  return (
    <Page
      title="Team"
      description="Who can use this console. Owners see every study, and others the studies that they are members of."
    >
      <Loaded query={useRead(getTeam, {})}>
        {({ members, invitations }) => (
          <>
            <Members members={members} />
            <Invitations invitations={invitations} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
