import { homedir } from 'node:os';
import type { MonitorApi } from '../../src-shared/monitor-api.ts';
import { connectToMonitor } from '../control/client.ts';
import { type MonitorOptions, offlineApi } from '../monitor.ts';
import { dataDirOf } from '../settings/data-dir.ts';
import { printProblem } from './output.ts';

/** This process's user and data folder. */
export function hostOptions(): MonitorOptions {
  const home = homedir();
  return { dataDir: dataDirOf(process.env, home), home, env: process.env, onProblem: printProblem };
}

/** The running monitor, or else the data folder itself. */
export async function reachMonitor(): Promise<MonitorApi> {
  const options = hostOptions();
  return (await connectToMonitor(options.dataDir)) ?? offlineApi(options);
}

export const untilInterrupted = (): Promise<void> =>
  new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => resolve());
  });
