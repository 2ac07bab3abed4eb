import type { MonitorApi } from '../../src-shared/monitor-api.ts';

export interface Monitors {
  /** What the window shows, which may be the demo. */
  shown: MonitorApi;
  /** The user's own, even during the demo. Their settings and their agents' waiting calls are here. */
  own: MonitorApi;
}
