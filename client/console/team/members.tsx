import { Badge, Box, Button, Divider, Group, NativeSelect, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { type Member, type Role, ROLES, roleSchema } from '../../../shared/console/roles.ts';
import { changeRole, makeSignInLink, removeMember } from '../../../shared/console/team.ts';
import { spellOut } from '../../../shared/format.ts';
import { useAction } from '../api.ts';
import { useMember } from '../frame/member.ts';
import { askFirst } from '../ui/confirm.tsx';
import { Section } from '../ui/page.tsx';
import { showOnce } from '../ui/show-once.tsx';

export const ROLE_CHOICES = ROLES.map((value) => ({ value, label: spellOut(value) }));

export const POWERS: Record<Role, string> = {
  analyst: 'An analyst can only read pseudonymous data, and cannot unblind.',
  researcher: 'A researcher designs, launches and watches studies, and handles pay.',
  owner: 'An owner does all that a researcher does, sees every study, and manages the team and the keys.',
};

export function showLink(email: string, link: string): void {
  const note = 'Send it to them yourself, as Suasion sends no email. It works once, within 7 days.';
  showOnce({ title: `A link for ${email}`, note, label: 'One-time link', value: link });
}

function RoleChoice({ id, name, role }: Member): ReactNode {
  const change = useAction(changeRole, { done: 'Role changed.' });
  const [chosen, setChosen] = useState(role);
  const ask = (): void =>
    askFirst({
      title: `Give ${name} the ${chosen} role?`,
      body: POWERS[chosen],
      confirm: 'Change the role',
      onConfirm: () => change.mutate({ id, role: chosen, expected: role }),
    });
  return (
    <>
      <NativeSelect
        aria-label={`Role of ${name}`}
        size="xs"
        w={120}
        data={ROLE_CHOICES}
        value={chosen}
        onChange={({ target }) => setChosen(roleSchema.parse(target.value))}
      />
      {chosen !== role && (
        <Button size="xs" loading={change.isPending} onClick={ask}>
          Save role
        </Button>
      )}
    </>
  );
}

function Manage(member: Member): ReactNode {
  const { id, name, email } = member;
  const link = useAction(makeSignInLink, { onSuccess: (made) => showLink(email, made.link) });
  const remove = useAction(removeMember, { done: `${name} has been removed.` });
  const ask = (): void =>
    askFirst({
      title: `Remove ${name}?`,
      body: 'They are signed out at once, and their API tokens stop working. What they did stays in the audit log.',
      confirm: 'Remove',
      danger: true,
      onConfirm: () => remove.mutate({ id }),
    });
  return (
    <Group gap={4}>
      <RoleChoice key={member.role} {...member} />
      <Button size="xs" variant="subtle" onClick={() => link.mutate({ id })}>
        Sign-in link
      </Button>
      <Button size="xs" variant="subtle" color="red" onClick={ask}>
        Remove
      </Button>
    </Group>
  );
}

export function Members({ members }: { members: Member[] }): ReactNode {
  const me = useMember();
  return (
    <Section title="Members">
      {members.map((one) => (
        <div key={one.id}>
          <Divider mb="md" />
          <Group gap="xs">
            <Box flex="1 1 14rem" miw={0} fz="sm" style={{ overflowWrap: 'anywhere' }}>
              {one.name}
              <Text size="xs" c="dimmed">
                {one.email}
              </Text>
            </Box>
            {one.id === me.id ? <Badge>Owner (you)</Badge> : <Manage {...one} />}
          </Group>
        </div>
      ))}
    </Section>
  );
}
