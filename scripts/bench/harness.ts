import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { MonitorApi } from '../../src-shared/monitor-api.ts';
import { connectToMonitor } from '../../src-main/control/client.ts';
import { dataDirOf } from '../../src-main/settings/data-dir.ts';
import { PACKAGE_ROOT } from '../../src-main/settings/package-root.ts';

export const BIN = path.join(PACKAGE_ROOT, 'bin/ember-agent.cjs');
/** The discard port: nothing listens there. */
export const NO_UPSTREAM = 'http://127.0.0.1:9';

export function report(measure: string, value: number, unit: string, target?: string): void {
  console.log(
    `${measure.padEnd(64)}${`${Number(value.toPrecision(3))}`.padStart(8)} ${unit.padEnd(6)}${target ?? ''}`.trimEnd(),
  );
}

export const quantile = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length * share)] ?? Number.NaN;

export async function timed(work: () => unknown): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

export function throwawayHome(parts: AsyncDisposableStack): string {
  const home = mkdtempSync(path.join(tmpdir(), 'ember-bench-'));
  return parts.adopt(home, () => rmSync(home, { recursive: true, force: true }));
}

/** A Node program that prints its address once it listens. */
export async function startServer(
  args: string[],
  home: string,
  parts: AsyncDisposableStack,
): Promise<{ url: string; child: ChildProcessWithoutNullStreams }> {
  const child = spawn(process.execPath, [...process.execArgv, ...args], { env: { HOME: home } });
  const exited = once(child, 'exit');
  child.stderr.pipe(process.stderr);
  parts.defer(async () => {
    child.kill();
    await exited;
  });
  const url = /http:\S+/.exec(String(await Promise.race([once(child.stdout, 'data'), exited])))?.[0];
  if (!url) throw new Error(`${args.join(' ')} did not start`);
  return { url, child };
}

export interface Daemon {
  url: string;
  api: MonitorApi;
  /** Linux only, as the next. `VmRSS` is the resident memory now, and `VmHWM` its peak. */
  megabytes(field: 'VmRSS' | 'VmHWM'): number;
  cpuSeconds(): number;
}

export async function startDaemon(home: string, upstream: string, parts: AsyncDisposableStack): Promise<Daemon> {
  const flags = ['--port', '0', '--mode', 'warn', '--upstream', upstream];
  const { url, child } = await startServer([BIN, 'daemon', ...flags], home, parts);
  const api = await connectToMonitor(dataDirOf({}, home));
  if (!api) throw new Error('the daemon does not answer');
  const read = (name: string): string => readFileSync(`/proc/${child.pid}/${name}`, 'utf8');
  return {
    url,
    api,
    megabytes: (field) => Number(new RegExp(`${field}:\\s*(\\d+)`).exec(read('status'))?.[1]) / 1024,
    cpuSeconds: () =>
      read('stat')
        .split(') ')
        .at(-1)
        ?.split(' ')
        .slice(11, 13)
        .reduce((sum, ticks) => sum + Number(ticks) / 100, 0) ?? 0,
  };
}
