import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sum } from 'd3-array';
import { clusterIn } from '../../server/db/embedded/create.ts';

const MS_PER_TICK = 10;

export interface CpuMs {
  server: number;
  database: number;
}

export function postmasterOf(data: string): number {
  return Number.parseInt(readFileSync(join(clusterIn(data), 'postmaster.pid'), 'utf8'));
}

/** The processor time of a process and its children, living or ended. Only Linux tells it. */
export function cpuMsOf(pid: number): number {
  if (process.platform !== 'linux') return NaN;
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]!.split(' ');
  const [user, system, endedUser, endedSystem] = fields.slice(11).map(Number);
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? [];
  return (
    MS_PER_TICK * sum([user, system, endedUser, endedSystem]) +
    sum(children, (child) => cpuMsOf(Number(child)))
  );
}

/** Says what each of so many pieces of work has cost since the meter was started. */
export type Meter = (count: number) => string;

const each = (ms: number, count: number): string => `${(ms / count).toPrecision(3)} ms`;

export function meterServer(rig: { cpuMs(): CpuMs }): Meter {
  const before = rig.cpuMs();
  return (count) => {
    const { server, database } = rig.cpuMs();
    return `server ${each(server - before.server, count)}, database ${each(database - before.database, count)}`;
  };
}

/** The server's meter, and this process's. */
export function meterCpu(rig: { cpuMs(): CpuMs }): Meter {
  const [ofServer, before] = [meterServer(rig), process.cpuUsage()];
  return (count) => {
    const { user, system } = process.cpuUsage(before);
    return `${ofServer(count)}, load generator ${each((user + system) / 1000, count)}`;
  };
}
