import { getHeapSpaceStatistics, getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const LOOK_MS = 10_000;
/** Collecting also drops compiled code, so it waits until no session seems to be running. */
const QUIET_LOOKS = 30;
/** Above what a sweep of thousands of transcript folders takes. */
const QUIET_UTILISATION = 0.03;
const WORTH_BYTES = 6 * 2 ** 20;
const MAX_YOUNG_BYTES = 24 * 2 ** 20;

/** Its real limit can be set only on Node's command line. */
function capYoungGeneration(): void {
  let factor = 2;
  new PerformanceObserver(() => {
    const young = getHeapSpaceStatistics().find(({ space_name }) => space_name === 'new_space');
    const wanted = (young?.space_size ?? 0) < MAX_YOUNG_BYTES ? 2 : 1;
    if (wanted !== factor) setFlagsFromString(`--semi-space-growth-factor=${(factor = wanted)}`);
  }).observe({ type: 'gc' });
}

/** V8 sizes its heap by the machine's memory and gives little back unasked, which suits no program that stays on. */
export function keepHeapLean(): void {
  setFlagsFromString('--heap-growing-percent=60');
  capYoungGeneration();
  setFlagsFromString('--expose-gc');
  const collect: NodeJS.GCFunction = runInNewContext('gc');
  let load = performance.eventLoopUtilization();
  // The garbage of starting up need not wait.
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
