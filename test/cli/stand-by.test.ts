import { expect, test, vi } from 'vitest';
import { standBy } from '../../src-main/cli/stand-by.ts';
import { NO_UPSTREAM, startTestMonitor } from '../support/monitor.ts';

test('the port keeps answering after the monitor that an agent was pointed at ends', async () => {
  const { dataDir, home, port, url, close } = await startTestMonitor();
  await using _ = standBy({ dataDir, home, env: {}, port, upstream: NO_UPSTREAM });
  await close();
  await vi.waitFor(async () => expect((await fetch(`${url}/healthz`)).status).toBe(200), 10_000);
});
