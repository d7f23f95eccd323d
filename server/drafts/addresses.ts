import type { ProviderState } from '../../shared/console/drafts.ts';
import { UserError } from '../../shared/errors.ts';
import { isScripted, type ModelSettings, PROVIDERS } from '../../shared/model.ts';
import { modelsOf } from '../../shared/study/speakers.ts';
import type { Study } from '../../shared/study/study.ts';
import { endpointOf, variablesOf } from '../models/endpoint.ts';
import { Failure } from '../models/failure.ts';

/** Which providers a study can name with no further setting. It never gives a key away. */
export function providerStates(): ProviderState[] {
  return PROVIDERS.filter((provider) => provider !== 'scripted').map((provider) => {
    const settings = { model: `${provider}:any` };
    const { keyVariable, urlVariable, url } = variablesOf(settings);
    return {
      provider,
      ready: !(endpointOf(settings) instanceof Failure),
      variable: url ? keyVariable : urlVariable,
    };
  });
}

function isUnnamed(settings: ModelSettings): boolean {
  if (isScripted(settings)) return false;
  const [called, named] = [endpointOf(settings), endpointOf({ ...settings, baseUrl: undefined })];
  return !(called instanceof Failure) && (named instanceof Failure || named.url !== called.url);
}

/** The addresses that a study would make the server call, though its environment does not name them. */
export function unnamedAddresses(study: Study): string[] {
  return [
    ...new Set(
      modelsOf(study)
        .filter(isUnnamed)
        .flatMap(({ baseUrl }) => baseUrl ?? []),
    ),
  ];
}

/** The server can reach machines that its users cannot, so only its owner may point it at a new one. */
export function checkAddresses(study: Study, allowed: string[], isOwner: boolean): void {
  const address = unnamedAddresses(study).find((one) => !isOwner || !allowed.includes(one));
  if (address === undefined) return;
  const mend = isOwner ? 'Allow it first.' : 'Only an owner can allow that.';
  throw new UserError(
    'forbidden',
    `This study would call ${address}, which the server's environment does not name. ${mend}`,
  );
}
