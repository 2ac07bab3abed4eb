import type { MonitorApi } from '../../src-shared/monitor-api.ts';
import { connectToMonitor } from '../control/client.ts';
import { fromWindow } from '../control/person-handlers.ts';
import { DemoSwitch } from '../demo/demo-switch.ts';
import { type MonitorOptions, startMonitor } from './monitor.ts';

export interface ShownMonitor {
  api: MonitorApi;
  /** The user's own monitor, even during the demo. */
  own: MonitorApi;
  isHosted: boolean;
  /** Ends the demo, and the monitor too if this process hosts it. */
  close(): Promise<void>;
}

/** The monitor behind a window or page: the one that runs on this data folder, or else a new one. */
export async function attachOrHost(options: MonitorOptions): Promise<ShownMonitor> {
  const running = await connectToMonitor(options.dataDir);
  const unused = (['port', 'mode', 'paranoia', 'upstream'] as const).filter((flag) => options[flag] !== undefined);
  if (running && unused.length > 0) {
    options.onProblem?.(`a monitor is already running and keeps its own settings: ignoring --${unused.join(', --')}`);
  }
  const monitor = running ? { api: running, close: async () => {} } : await startMonitor(options);
  const api = new DemoSwitch(monitor.api);
  return {
    api: fromWindow(api),
    own: monitor.api,
    isHosted: !running,
    close: () => api.close().finally(() => monitor.close()),
  };
}
