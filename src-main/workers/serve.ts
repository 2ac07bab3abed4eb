// The side of a `WorkerPool` that runs in its threads.
import { constants, setPriority } from 'node:os';
import { workerData } from 'node:worker_threads';
import workerpool from 'workerpool';
import { messageOf, UserError } from '../../src-shared/errors.ts';
import type { JobOutcome } from './pool.ts';

/** A result that is bytes, and a result's `parcels`, are moved to the other thread and not copied, so their size does not hold that thread up. */
function buffersIn(result: unknown): ArrayBufferLike[] {
  if (result instanceof Uint8Array) return [result.buffer];
  const parcels = typeof result === 'object' && result !== null && 'parcels' in result ? result.parcels : [];
  return Array.isArray(parcels) ? parcels.map((parcel: Uint8Array) => parcel.buffer) : [];
}

export function serveJobs(jobs: Record<string, (job: never) => unknown>): void {
  // Elsewhere this would slow the whole process, and with it every verdict.
  if (workerData.isBackground && process.platform === 'linux') setPriority(constants.priority.PRIORITY_LOW);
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
