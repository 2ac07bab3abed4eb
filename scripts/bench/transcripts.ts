import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { NO_UPSTREAM, quantile, report, startDaemon, throwawayHome, timed } from './harness.ts';
import { startTurns } from './proxy.ts';
import { copyOf, type Workload } from './workload.ts';

const PAUSE_BETWEEN_TURNS_MS = 250;
const PROJECTS = 3000;
const SETTLE_MS = 45_000;
const IDLE_MS = 120_000;

export async function benchImport(workload: Workload, megabytes: number): Promise<void> {
  await using parts = new AsyncDisposableStack();
  const home = throwawayHome(parts);
  const folder = path.join(home, 'history');
  mkdirSync(folder);
  let bytes = 0;
  for (let copy = 0; bytes < megabytes * 1e6; copy++) {
    const content = copyOf(workload.transcripts[copy % workload.transcripts.length] ?? '', copy);
    writeFileSync(path.join(folder, `${copy}.jsonl`), content);
    bytes += Buffer.byteLength(content);
  }
  const turns = await startTurns(workload, 200, parts);
  const daemon = await startDaemon(home, turns.upstream, parts);
  async function p95While(goesOn: (taken: number) => boolean): Promise<number> {
    const times: number[] = [];
    for (; goesOn(times.length); await sleep(PAUSE_BETWEEN_TURNS_MS)) times.push(...(await turns.take([daemon.url])));
    return quantile(times, 0.95);
  }
  for (let turn = 0; turn < 60; turn++) await turns.take([daemon.url]);
  const quiet = await p95While((taken) => taken < 80);

  let isImporting = true;
  const importing = timed(() => daemon.api.call('scan', { paths: [folder] })).finally(() => (isImporting = false));
  const [milliseconds, busy] = await Promise.all([importing, p95While(() => isImporting)]);
  report(`Importing ${megabytes} MB of transcripts`, bytes / 1000 / milliseconds, 'MB/s', '≥ 20');
  report('  peak memory', daemon.megabytes('VmHWM'), 'MB', '< 300');
  report(`  the proxy's p95 meanwhile, against ${quiet.toFixed(1)} ms before`, busy / quiet, '×', '≤ 2');
}

export async function benchIdle(): Promise<void> {
  await using parts = new AsyncDisposableStack();
  const home = throwawayHome(parts);
  const longAgo = new Date(Date.now() - 90 * 86_400_000);
  for (let project = 0; project < PROJECTS; project++) {
    const file = path.join(home, `.claude/projects/project-${project}/session.jsonl`);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, '{}\n');
    utimesSync(file, longAgo, longAgo);
  }
  const daemon = await startDaemon(home, NO_UPSTREAM, parts);
  await sleep(SETTLE_MS);
  const before = daemon.cpuSeconds();
  await sleep(IDLE_MS);
  report(
    `Idle, with ${PROJECTS} project folders, of a core`,
    (100_000 * (daemon.cpuSeconds() - before)) / IDLE_MS,
    '%',
    '< 0.5',
  );
  report('  memory', daemon.megabytes('VmRSS'), 'MB', '< 120');
}
