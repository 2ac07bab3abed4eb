import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import type { MonitorApi } from '../../src-shared/monitor-api.ts';

const LOOK_MS = 10_000;
/** A full collection stops the thread, so it waits until no session has done anything for this many looks. */
const QUIET_LOOKS = 3;
const WORTH_BYTES = 6 * 2 ** 20;

/**
 * Gives memory back while the monitor rests. V8 sizes its heap by the machine's memory and rarely shrinks it, which is
 * wasteful in a program that runs all day.
 */
export function keepHeapLean(monitor: Pick<MonitorApi, 'subscribe'>): void {
  setFlagsFromString('--expose-gc');
  const collect: NodeJS.GCFunction = runInNewContext('gc');
  let quietLooks = 0;
  let settledBytes = 0;
  monitor.subscribe(({ type }) => {
    if (type === 'sessions') quietLooks = 0;
  });
  setInterval(() => {
    if (++quietLooks <= QUIET_LOOKS || getHeapStatistics().total_physical_size < settledBytes + WORTH_BYTES) return;
    collect({ type: 'major', execution: 'sync', flavor: 'last-resort' });
    settledBytes = getHeapStatistics().total_physical_size;
    quietLooks = 0;
  }, LOOK_MS).unref();
}
