// Some work can be done only on the thread that answers verdicts, such as writing the log. It is done in short slices.
import { setImmediate as nextTurn } from 'node:timers/promises';

export const SLICE_MS = 3;

/** Call what this returns between the steps of a long job. It waits for the event loop's next turn once a slice is over. */
export function slicer(): () => Promise<void> | undefined {
  let sliceStart = performance.now();
  return () =>
    performance.now() - sliceStart < SLICE_MS
      ? undefined
      : nextTurn().then(() => void (sliceStart = performance.now()));
}

/** Runs a generator to its end, and lets other work in at its `yield`s. */
export async function inSlices<Result>(steps: Generator<unknown, Result>): Promise<Result> {
  const giveWay = slicer();
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
    const turn = giveWay();
    if (turn) await turn;
  }
}

/** Runs a generator to its end without a pause. */
export function atOnce<Result>(steps: Generator<unknown, Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}
