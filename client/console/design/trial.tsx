import { Alert, Button, Checkbox, NativeSelect, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Digest, DraftUse } from '../../../shared/console/drafts.ts';
import { useHolds } from '../frame/member.ts';

/** A saved draft without faults, as the tabs that run it get it. */
export interface Trial {
  use: DraftUse;
  digest: Digest;
  /** Whether every address that its models name may be called. */
  mayCall: boolean;
}

interface AddressesProps {
  addresses: string[];
  allowed: boolean;
  onChange: (allowed: boolean) => void;
}

export function Addresses({ addresses, allowed, onChange }: AddressesProps): ReactNode {
  const isOwner = useHolds('owner');
  if (addresses.length === 0) return null;
  if (allowed) {
    return (
      <Checkbox
        size="xs"
        label={`The server may call ${addresses.join(' and ')}`}
        checked
        onChange={() => onChange(false)}
      />
    );
  }
  return (
    <Alert color="yellow" title="This study names an address that the server is not set up for">
      <Text size="sm" mb="xs" style={{ overflowWrap: 'anywhere' }}>
        Participants' messages would be sent to {addresses.join(' and ')}.
      </Text>
      {isOwner ? (
        <Button variant="default" size="xs" onClick={() => onChange(true)}>
          Let the server call it
        </Button>
      ) : (
        <Text size="sm">Ask an owner to allow it, or to enter the address on the Keys page.</Text>
      )}
    </Alert>
  );
}

export function WavePicker({
  waves,
  wave,
  onChange,
}: {
  waves: number[];
  wave: number;
  onChange: (wave: number) => void;
}): ReactNode {
  if (waves.length < 2) return null;
  return (
    <NativeSelect
      label="Wave"
      w={110}
      data={waves.map(String)}
      value={wave}
      onChange={({ target }) => onChange(Number(target.value))}
    />
  );
}
