import { once } from 'node:events';
import path from 'node:path';
import { Worker } from 'node:worker_threads';
import { UserError } from '../../src-shared/errors.ts';
import type { WhatIfReport } from '../../src-shared/what-if.ts';
import type { Done, Job } from './what-if-worker.ts';

/** The worker lies beside this file, in the source and among the bundles alike. */
const WORKER = new URL(`what-if-worker${path.extname(import.meta.url)}`, import.meta.url);

/** Replays on a thread and a connection of its own, so that no verdict waits for it. */
export async function runWhatIf({ dataDir, user: { mode, paranoia, chips }, proposal }: Job): Promise<WhatIfReport> {
  const worker = new Worker(WORKER, { workerData: { dataDir, user: { mode, paranoia, chips }, proposal } });
  const [done] = (await once(worker, 'message')) as [Done];
  if ('error' in done) throw new UserError(done.error);
  return done.report;
}
