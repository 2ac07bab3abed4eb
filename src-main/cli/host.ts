import { homedir } from 'node:os';
import type { MonitorApi } from '../../src-shared/monitor-api.ts';
import { FROZEN, MonitorFrozen, probeMonitor, remoteApi } from '../control/client.ts';
import { type MonitorOptions, offlineApi, WRITING } from '../host/monitor.ts';
import { dataDirOf } from '../settings/data-dir.ts';
import { printProblem } from './output.ts';

/** This process's user and data folder. */
export function hostOptions(): MonitorOptions {
  const home = homedir();
  return { dataDir: dataDirOf(process.env, home), home, env: process.env, onProblem: printProblem };
}

/** A frozen monitor still holds the lock, so its log can be read and nothing can be changed. */
function besideFrozenMonitor(options: MonitorOptions): MonitorApi {
  const offline = offlineApi(options);
  let isTold = false;
  return {
    async call(method, params) {
      if (WRITING.has(method) || method === 'answer') throw new MonitorFrozen();
      const result = await offline.call(method, params);
      if (!isTold) printProblem(`${FROZEN}. Reading its log instead`);
      isTold = true;
      return result;
    },
    subscribe: (listener) => offline.subscribe(listener),
  };
}

/** The running monitor, or else the data folder itself. */
export async function reachMonitor(): Promise<MonitorApi> {
  const options = hostOptions();
  const found = await probeMonitor(options.dataDir);
  if (found === 'frozen') return besideFrozenMonitor(options);
  return found === 'down' ? offlineApi(options) : remoteApi(options.dataDir);
}

export const untilInterrupted = (): Promise<string> =>
  new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => resolve(signal));
  });
