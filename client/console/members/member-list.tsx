import { Checkbox, Stack } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { StudyMember } from '../../../shared/console/members.ts';
import { spellOut } from '../../../shared/format.ts';
import { useMember } from '../frame/member.ts';
import { askFirst } from '../ui/confirm.tsx';
import { Loaded } from '../ui/states.tsx';

export const WHO_SEES =
  'Only the people who are ticked see this study: its draft, its runs and all their data. Owners see every study.';

interface MemberListProps {
  query: UseQueryResult<StudyMember[]>;
  onChange: (change: { member: string; hasAccess: boolean }) => void;
}

export function MemberList({ query, onChange }: MemberListProps): ReactNode {
  const me = useMember();
  function ask({ id, name, hasAccess }: StudyMember): void {
    const leaving = id === me.id ? 'You lose' : 'They lose';
    askFirst({
      title: hasAccess ? `Remove ${name} from this study?` : `Add ${name} to this study?`,
      body: hasAccess
        ? `${leaving} access to it at once. The change is logged.`
        : 'They can then read its data. Check that your ethics approval covers them. The change is logged.',
      confirm: hasAccess ? 'Remove' : 'Add',
      danger: hasAccess,
      onConfirm: () => onChange({ member: id, hasAccess: !hasAccess }),
    });
  }
  return (
    <Loaded query={query}>
      {(members) => (
        <Stack style={{ overflowWrap: 'anywhere' }}>
          {members.map((one) => (
            <Checkbox
              key={one.id}
              label={one.name}
              description={`${spellOut(one.role)} · ${one.email}`}
              checked={one.hasAccess}
              disabled={one.role === 'owner'}
              onChange={() => ask(one)}
            />
          ))}
        </Stack>
      )}
    </Loaded>
  );
}
