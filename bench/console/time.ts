import { median } from 'd3-array';
import type { ConsoleClient } from '../../server/testing/console-client.ts';
import type { InputOf, Operation } from '../../shared/console/operation.ts';
import { accepted } from '../../shared/console/wire.ts';
import type { CpuMs } from '../load/cpu.ts';
import type { Rig } from '../load/rig.ts';

/** The median wait, and the mean processor time. */
export interface Timing extends CpuMs {
  ms: number;
}

/** Makes requests that end once the whole answer has come. */
export function asking(
  desk: ConsoleClient,
): <O extends Operation>(operation: O, input: InputOf<O>) => () => Promise<unknown> {
  return (operation, input) => async () =>
    (await accepted(await desk.fetch(operation, input))).body?.pipeTo(new WritableStream());
}

export async function timeRequest(rig: Rig, work: () => Promise<unknown>, tries: number): Promise<Timing> {
  const before = rig.cpuMs();
  const times: number[] = [];
  while (times.length < tries) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  const { server, database } = rig.cpuMs();
  return {
    ms: median(times)!,
    server: (server - before.server) / tries,
    database: (database - before.database) / tries,
  };
}
