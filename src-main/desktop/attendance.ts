import { app, powerMonitor } from 'electron';
import type { MonitorApi } from '../../src-shared/monitor-api.ts';
import { oneAtATime } from './one-at-a-time.ts';

const IDLE_AFTER_SECONDS = 300;
const LEASE_SECONDS = 15;
const RENEW_MS = 5000;

/** Lets calls wait for an answer while somebody is at this desktop. */
export function attendWhilePresent(api: MonitorApi): void {
  const absences = new Set<'locked' | 'asleep' | 'quitting'>();

  const renew = oneAtATime(async () => {
    // Linux has no lock event, and reports a lock only here.
    const present = absences.size === 0 && powerMonitor.getSystemIdleState(IDLE_AFTER_SECONDS) === 'active';
    // A monitor that is down holds nothing, and the tray says that it is down.
    await api.call('attend', { attendant: 'desktop', seconds: present ? LEASE_SECONDS : 0 }).catch(() => {});
  });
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
}
