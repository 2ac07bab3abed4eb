// The side of a `WorkerPool` that runs in its threads.
import { getPriority, setPriority } from 'node:os';
import { workerData } from 'node:worker_threads';
import workerpool from 'workerpool';
import { messageOf, UserError } from '../../src-shared/errors.ts';
import type { JobOutcome } from './pool.ts';

/** Such a thread gets a third of an ordinary one's time. At the lowest priority, a long build would stall an import. */
const BACKGROUND_NICENESS = 5;

/** A result that is bytes, and a result's `parcels`, are moved to the other thread and not copied, so their size does not hold that thread up. */
function buffersIn(result: unknown): ArrayBufferLike[] {
  if (result instanceof Uint8Array) return [result.buffer];
  const parcels = typeof result === 'object' && result !== null && 'parcels' in result ? result.parcels : [];
  return Array.isArray(parcels) ? parcels.map((parcel: Uint8Array) => parcel.buffer) : [];
}

export function serveJobs(jobs: Record<string, (job: never) => unknown>): void {
  // Elsewhere this would slow the whole process, and with it every verdict.
  if (workerData.isBackground && process.platform === 'linux')
    setPriority(Math.max(getPriority(), BACKGROUND_NICENESS));
  workerpool.worker({
    async run(name: string, job: never): Promise<JobOutcome | object> {
      try {
        const result = await jobs[name]?.(job);
        return new workerpool.Transfer({ result }, buffersIn(result));
      } catch (error) {
        return { error: messageOf(error), isUserError: error instanceof UserError };
      }
    },
  });
}
