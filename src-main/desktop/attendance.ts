import { app, powerMonitor } from 'electron';
import type { MonitorApi } from '../../src-shared/monitor-api.ts';
import { oneAtATime } from './one-at-a-time.ts';

const IDLE_AFTER_SECONDS = 300;
const LEASE_SECONDS = 15;
const RENEW_MS = 5000;

export interface Attendance {
  /** The window's own lease. It counts however long the desktop is idle, but not behind a locked screen. */
  setWindowLease(seconds: number): Promise<void>;
}

/** Lets calls wait for an answer while somebody is at this desktop. */
export function attendWhilePresent(api: MonitorApi): Attendance {
  const absences = new Set<'locked' | 'asleep' | 'quitting'>();
  let windowLeaseEnds = 0;

  function leaseSeconds(): number {
    // Linux has no lock event, and reports a lock only here.
    const state = powerMonitor.getSystemIdleState(IDLE_AFTER_SECONDS);
    if (absences.size > 0 || state === 'locked') return 0;
    if (state === 'active') return LEASE_SECONDS;
    return Math.min(LEASE_SECONDS, Math.max(0, (windowLeaseEnds - Date.now()) / 1000));
  }

  async function report(): Promise<void> {
    // A monitor that is down holds nothing, and the tray says that it is down.
    await api.call('attend', { attendant: 'desktop', seconds: leaseSeconds() }).catch(() => {});
  }
  const renew = oneAtATime(report);
  const after = (change: () => unknown) => (): void => {
    change();
    renew();
  };

  powerMonitor.on(
    'lock-screen',
    after(() => absences.add('locked')),
  );
  powerMonitor.on(
    'unlock-screen',
    after(() => absences.delete('locked')),
  );
  powerMonitor.on(
    'suspend',
    after(() => absences.add('asleep')),
  );
  powerMonitor.on(
    'resume',
    after(() => absences.delete('asleep')),
  );
  app.on(
    'before-quit',
    after(() => absences.add('quitting')),
  );
  setInterval(renew, RENEW_MS);
  renew();

  return {
    setWindowLease(seconds) {
      windowLeaseEnds = Date.now() + seconds * 1000;
      return report();
    },
  };
}
