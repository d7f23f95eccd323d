import { median } from 'd3-array';
import type { CpuMs } from '../load/cpu.ts';
import type { Rig } from '../load/rig.ts';

/** The median wait, and the mean processor time. */
export interface Timing extends CpuMs {
  ms: number;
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
