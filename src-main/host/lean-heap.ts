import { getHeapSpaceStatistics, getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const LOOK_MS = 10_000;
/** Collecting also drops compiled code, so it waits until no session seems to be running. */
const QUIET_LOOKS = 30;
/**
 * The event loop counts as quiet below this load, which is above what a sweep of thousands of transcript folders takes.
 */
const QUIET_UTILISATION = 0.03;
const WORTH_BYTES = 6 * 2 ** 20;
const MAX_YOUNG_BYTES = 24 * 2 ** 20;

/**
 * The young generation's size limit can be set only on Node's command line, so this stops its growth once it is large
 * enough.
 */
function capYoungGeneration(): void {
  let factor = 2;
  new PerformanceObserver(() => {
    const young = getHeapSpaceStatistics().find(({ space_name }) => space_name === 'new_space');
    const wanted = (young?.space_size ?? 0) < MAX_YOUNG_BYTES ? 2 : 1;
    if (wanted !== factor) setFlagsFromString(`--semi-space-growth-factor=${(factor = wanted)}`);
  }).observe({ type: 'gc' });
}

/**
 * Keeps the monitor's memory small. V8 sizes its heap by the machine's memory and rarely shrinks it, which is wasteful
 * in a program that runs all day.
 */
export function keepHeapLean(): void {
  setFlagsFromString('--heap-growing-percent=60');
  capYoungGeneration();
  setFlagsFromString('--expose-gc');
  const collect: NodeJS.GCFunction = runInNewContext('gc');
  let load = performance.eventLoopUtilization();
  // The first collection does not wait for a long quiet spell, since starting up leaves much garbage.
  let quietLooks = QUIET_LOOKS;
  let settledBytes = 0;
  setInterval(() => {
    const isQuiet = performance.eventLoopUtilization(load).utilization < QUIET_UTILISATION;
    load = performance.eventLoopUtilization();
    quietLooks = isQuiet || settledBytes === 0 ? quietLooks + 1 : 0;
    if (!isQuiet || quietLooks < QUIET_LOOKS || getHeapStatistics().total_physical_size < settledBytes + WORTH_BYTES)
      return;
    collect({ type: 'major', execution: 'sync', flavor: 'last-resort' });
    settledBytes = getHeapStatistics().total_physical_size;
    quietLooks = 0;
  }, LOOK_MS).unref();
}
