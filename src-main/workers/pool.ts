// Heavy work runs on other threads. A job only reads, and what it returns is written by the monitor's own thread. So a
// job can be run twice or abandoned, and nothing is lost or doubled.
import { fileURLToPath } from 'node:url';
import type { Pool } from 'workerpool';
import { messageOf, UserError } from '../../src-shared/errors.ts';

/** A resting thread holds tens of megabytes, and takes about a second to start again. */
const REST_MS = 45_000;
const ATTEMPTS = 2;
/** Left to itself, V8 sizes this part of each thread's heap by the machine's memory. */
const YOUNG_HEAP_MB = 24;

/** What a job's thread sends back. A job that throws is told apart from a thread that died. */
export type JobOutcome = { result: unknown } | { error: string; isUserError: boolean };

/** The job's thread crashed twice, or passed its deadline. It has been replaced. */
export class JobFailed extends Error {}

export interface PoolOptions {
  script: URL;
  threads: number;
  /** Its threads give way to every other program, where the system lets a single thread do so. */
  isBackground?: boolean;
}

type JobTable<Jobs> = { [Name in keyof Jobs]: (job: never) => unknown };

/** Starts threads when there is work, and ends them when there has been none for a while. */
export class WorkerPool<Jobs extends JobTable<Jobs>> {
  readonly #options: PoolOptions;
  #pool: Promise<Pool> | undefined;
  #running = 0;
  #rest: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(options: PoolOptions) {
    this.#options = options;
  }

  get threads(): number {
    return this.#options.threads;
  }

  /** The deadline counts from when a thread takes the job up. */
  async run<Name extends keyof Jobs & string>(
    name: Name,
    job: Parameters<Jobs[Name]>[0],
    deadlineMs: number,
  ): Promise<Awaited<ReturnType<Jobs[Name]>>> {
    clearTimeout(this.#rest);
    this.#running++;
    try {
      const outcome = await this.#attempt(name, job, deadlineMs);
      if ('error' in outcome) throw outcome.isUserError ? new UserError(outcome.error) : new Error(outcome.error);
      return outcome.result as Awaited<ReturnType<Jobs[Name]>>;
    } finally {
      if (--this.#running === 0) this.#rest = setTimeout(() => void this.#endThreads(), REST_MS).unref();
    }
  }

  /** Jobs that are still running fail. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#endThreads();
  }

  async #attempt(name: string, job: unknown, deadlineMs: number): Promise<JobOutcome> {
    for (let attempt = 1; ; attempt++) {
      if (this.#isClosed) throw new JobFailed('Ember is closing');
      const pool = await (this.#pool ??= this.#start());
      try {
        return await pool.exec('run', [name, job]).timeout(deadlineMs);
      } catch (error) {
        const isLate = error instanceof Error && error.name === 'TimeoutError';
        if (isLate) throw new JobFailed(`it took more than ${Math.round(deadlineMs / 1000)} seconds`);
        if (attempt === ATTEMPTS) throw new JobFailed(`its thread crashed: ${messageOf(error).split('\n')[0]}`);
      }
    }
  }

  async #start(): Promise<Pool> {
    const { script, threads, isBackground } = this.#options;
    const { default: workerpool } = await import('workerpool');
    return workerpool.pool(fileURLToPath(script), {
      workerType: 'thread',
      maxWorkers: threads,
      workerThreadOpts: { workerData: { isBackground }, resourceLimits: { maxYoungGenerationSizeMb: YOUNG_HEAP_MB } },
    });
  }

  async #endThreads(): Promise<void> {
    const pool = this.#pool;
    this.#pool = undefined;
    clearTimeout(this.#rest);
    await (await pool)?.terminate(true);
  }
}
