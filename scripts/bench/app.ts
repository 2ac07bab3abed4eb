import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, globSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { _electron } from 'playwright-core';
import { remoteApi } from '../../src-main/control/client.ts';
import { dataDirOf } from '../../src-main/settings/data-dir.ts';
import { PACKAGE_ROOT } from '../../src-main/settings/package-root.ts';
import { ELECTRON } from '../installed-electron.ts';
import { NO_UPSTREAM, report, throwawayHome } from './harness.ts';
import { playThroughHooks } from './live-sessions.ts';
import type { Workload } from './workload.ts';

const XVFB = '/usr/bin/Xvfb';
const SESSIONS = 40;
const STEPS = 40;
const SETTLE_MS = 5000;
const CLOSED_MS = 60_000;

/** The proportional set size of a process and all that descend from it, which counts a shared page once. */
function megabytesOf(pid: number | string): number {
  const own = Number(/^Pss:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))?.[1]) / 1024;
  const children = globSync(`/proc/${pid}/task/*/children`).flatMap(
    (file) => readFileSync(file, 'utf8').match(/\d+/g) ?? [],
  );
  return children.reduce((sum, child) => sum + megabytesOf(child), own);
}

async function startDisplay(parts: AsyncDisposableStack): Promise<string> {
  const server = spawn(XVFB, ['-displayfd', '1', '-screen', '0', '1440x900x24'], { env: {} });
  parts.defer(() => void server.kill());
  return `:${String(await once(server.stdout, 'data')).trim()}`;
}

export async function benchApp({ sessions }: Workload): Promise<void> {
  if (!ELECTRON || !existsSync(XVFB)) {
    return console.log("Skipped the app's memory: it needs Electron and Xvfb, from scripts/install-test-desktop.sh.");
  }
  await using parts = new AsyncDisposableStack();
  const home = throwawayHome(parts);
  const app = await _electron.launch({
    executablePath: ELECTRON,
    args: [PACKAGE_ROOT, '--disable-gpu', '--port=0', '--mode=observe', `--upstream=${NO_UPSTREAM}`],
    env: { HOME: home, PATH: '/usr/bin:/bin', DISPLAY: await startDisplay(parts) },
  });
  parts.defer(() => app.close());
  const megabytes = (): number => megabytesOf(app.process().pid ?? 0);
  const page = await app.firstWindow();
  await page.getByRole('button', { name: 'Sessions', exact: true }).click();
  await sleep(SETTLE_MS);
  report('The app with its window open, PSS', megabytes(), 'MiB');

  const dataDir = dataDirOf({}, home);
  const url = `http://127.0.0.1:${(await remoteApi(dataDir).call('status', {})).port}`;
  for (let played = 0; played < SESSIONS; played++) {
    const { cwd = home, steps = [] } = sessions[played % sessions.length] ?? {};
    await playThroughHooks({ cwd, steps: steps.slice(0, STEPS) }, { url, dataDir });
  }
  await page.getByTestId('session').first().click();
  await sleep(SETTLE_MS);
  report(`  after ${SESSIONS} sessions of up to ${STEPS} steps`, megabytes(), 'MiB');

  await page.close();
  await sleep(CLOSED_MS);
  report('  a minute after the window is closed', megabytes(), 'MiB', '< 250');
}
