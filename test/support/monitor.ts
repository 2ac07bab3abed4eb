import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { startMonitor } from '../../src-main/host/monitor.ts';
import { dataDirOf } from '../../src-main/settings/data-dir.ts';
import { tempDir } from './temp.ts';

/** The discard port: nothing listens there. */
export const NO_UPSTREAM = 'http://127.0.0.1:9';

/** A real monitor in a throwaway home, closed when the current test ends. */
export async function startTestMonitor({ home = tempDir(), upstream = NO_UPSTREAM, ...options } = {} as TestOptions) {
  const workspace = path.join(home, 'project');
  mkdirSync(workspace, { recursive: true });
  const dataDir = dataDirOf({}, home);
  const monitor = await startMonitor({ dataDir, home, env: {}, port: 0, upstream, ...options });
  onTestFinished(() => monitor.close());
  return { ...monitor, url: `http://127.0.0.1:${monitor.port}`, home, workspace, dataDir };
}

type TestOptions = Partial<Parameters<typeof startMonitor>[0]>;
