import { Autocomplete, NativeSelect, SimpleGrid } from '@mantine/core';
import type { ReactNode } from 'react';
import { listProviders } from '../../../../../shared/console/design.ts';
import { listModels } from '../../../../../shared/console/keys.ts';
import { setModel } from '../../../../../shared/drafts/arms.ts';
import { levelsChooseModel } from '../../../../../shared/drafts/factors.ts';
import { isRecord } from '../../../../../shared/drafts/fields.ts';
import { nameOf, type Provider, providerOf } from '../../../../../shared/model.ts';
import { useRead } from '../../../api.ts';
import { type ControlProps, useForm } from '../context.ts';

const PROVIDER_NAMES: Record<Provider, string> = {
  scripted: 'Scripted stand-in, for trials',
  openai: 'OpenAI',
  anthropic: 'Anthropic',
  google: 'Google',
  'openai-compatible': 'Other, such as Ollama',
};

export function ModelControl({ path, field }: ControlProps): ReactNode {
  const form = useForm();
  const states = useRead(listProviders, {}).data ?? [];
  const model = form.text(path);
  const [provider, name] = [providerOf({ model }), nameOf({ model })];
  const holder = path.slice(0, -1);
  // An arm may give its model as a bare name, with no settings around it.
  const isBare = field.optional;
  const settings = form.get(holder);
  const hasOwnAddress = isRecord(settings) && ('baseUrl' in settings || 'apiKeyEnv' in settings);
  const isReady = (one: string): boolean | undefined => states.find((state) => state.provider === one)?.ready;
  const options = Object.entries(PROVIDER_NAMES).map(([value, label]) => {
    const lacking = value === 'openai-compatible' ? 'no address' : 'no key';
    return {
      value,
      label: isReady(value) === undefined ? label : `${label} (${isReady(value) ? 'ready' : lacking})`,
    };
  });
  function choose(next: string): void {
    const first = next === 'scripted' ? 'scripted:default' : `${next}:`;
    if (isBare) return form.set(path, next ? first : undefined);
    form.edit((file) => setModel(file, file.resolve(holder), first));
  }
  const offered = useRead(
    listModels,
    { provider: provider as Exclude<Provider, 'scripted'> },
    { enabled: provider !== 'scripted' && isReady(provider) === true && !hasOwnAddress, staleTime: 'static' },
  );
  const isReplaced = path[0] === 'personas' && levelsChooseModel(form.get([]), String(path[1]));
  const lacksAccess = isReady(provider) === false && !hasOwnAddress;
  return (
    <SimpleGrid cols={{ base: 1, xs: 2 }}>
      <NativeSelect
        label="Provider"
        description={isReplaced && 'Not used: each level under Arms has a model of its own.'}
        data={
          isBare || !model
            ? [{ value: '', label: isBare ? 'Same as the persona' : 'Choose…' }, ...options]
            : options
        }
        value={model && provider}
        error={
          lacksAccess &&
          provider !== 'openai-compatible' &&
          'The server has no key for it. An owner can enter one under Keys.'
        }
        onChange={({ target }) => choose(target.value)}
      />
      {model && model !== 'scripted:default' && (
        <Autocomplete
          label="Model"
          placeholder="Its name in the provider's API"
          data={[...new Set(offered.data?.models)]}
          limit={100}
          value={name}
          error={name === '' ? "Give the model's name." : form.faultWithin(path)}
          onChange={(typed) => form.set(path, `${provider}:${typed.trim()}`)}
        />
      )}
    </SimpleGrid>
  );
}
