// Reading transcripts shares a thread with the verdicts that an agent is waiting for, and gives way to them.
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';

const SLICE_MS = 1;
/** An exchange that lasts longer is waiting for a model or a person. */
const HEAD_START_MS = 40;
/** However busy the agents are, reading goes on. */
const LONGEST_PAUSE_MS = 50;

const exchanges = new Map<object, number>();
let sliceStart = 0;

/** Gives an exchange the right of way until it closes. */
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
