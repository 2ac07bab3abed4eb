import { useEffect } from 'react';
import { useConnection } from '../monitor/hooks.ts';

const LEASE_SECONDS = 10;
const RENEW_MS = 3000;

/** Tells the monitor that a person is there for as long as the page is visible, so that calls wait for them. */
export function useAttendance(): void {
  const connection = useConnection();
  useEffect(() => {
    const attendant = `window-${crypto.randomUUID()}`;
    // A lease that fails to be renewed runs out, and the shell already reports a lost monitor.
    const attend = (seconds: number): void => void connection.call('attend', { attendant, seconds }).catch(() => {});
    const report = (): void => attend(document.hidden ? 0 : LEASE_SECONDS);
    const leave = (): void => attend(0);
    const timer = setInterval(() => document.hidden || report(), RENEW_MS);
    report();
    document.addEventListener('visibilitychange', report);
    window.addEventListener('pagehide', leave);
    return () => {
      clearInterval(timer);
      document.removeEventListener('visibilitychange', report);
      window.removeEventListener('pagehide', leave);
      leave();
    };
  }, [connection]);
}
