import { once } from 'node:events';
import path from 'node:path';
import { Worker } from 'node:worker_threads';
import { DRIFT_REFRESH_MS, type DriftReport } from '../../src-shared/drift.ts';
import type { DriftJob } from './drift-worker.ts';

/** The worker lies beside this file, in the source and among the bundles alike. */
const WORKER = new URL(`drift-worker${path.extname(import.meta.url)}`, import.meta.url);
const IDLE_MS = 60_000;

// Of the module and not of the handlers, which are made anew for each call while the monitor is down.
const recent = new Map<string, Promise<DriftReport>>();
let worker: Worker | undefined;
let idle: NodeJS.Timeout | undefined;
let queue: Promise<unknown> = Promise.resolve();

function endWorker(): void {
  void worker?.terminate();
  worker = undefined;
}

async function compute(job: DriftJob): Promise<DriftReport> {
  clearTimeout(idle);
  const thread = (worker ??= new Worker(WORKER).on('error', endWorker));
  thread.ref();
  thread.postMessage(job);
  const [report] = (await once(thread, 'message')) as [DriftReport];
  thread.unref();
  idle = setTimeout(endWorker, IDLE_MS).unref();
  return report;
}

/** Computed on a thread and a connection of its own, one session at a time, so that no verdict waits for it. */
export function driftReport(job: DriftJob): Promise<DriftReport> {
  const key = JSON.stringify(job);
  const kept = recent.get(key);
  if (kept) return kept;
  const report = queue.then(() => compute(job));
  recent.set(key, report);
  queue = report.then(
    () => setTimeout(() => recent.delete(key), DRIFT_REFRESH_MS).unref(),
    () => recent.delete(key),
  );
  return report;
}
