// Transcripts are read on the same thread that gives verdicts. So that a long import does not slow an agent down,
// reading runs in slices of a millisecond, and pauses while a request from an agent has just come in.
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';

const SLICE_MS = 1;
/**
 * How long a request keeps reading paused. One that lasts longer is waiting for a model or a person, and not for this
 * thread.
 */
const HEAD_START_MS = 40;
/** Reading never pauses for longer than this, however busy the agents are. */
const LONGEST_PAUSE_MS = 50;

const exchanges = new Map<object, number>();
let sliceStart = 0;

/** Notes a request from an agent, so that reading pauses for it. */
export function prefer(exchange: { once(event: 'close', listener: () => void): unknown }): void {
  exchanges.set(exchange, performance.now());
  exchange.once('close', () => exchanges.delete(exchange));
}

const isWanted = (): boolean => exchanges.values().some((start) => performance.now() - start < HEAD_START_MS);

export const isSliceOver = (): boolean => performance.now() - sliceStart > SLICE_MS;

export async function giveWay(): Promise<void> {
  await nextTurn();
  for (const paused = performance.now(); isWanted() && performance.now() - paused < LONGEST_PAUSE_MS; ) await sleep(1);
  sliceStart = performance.now();
}
