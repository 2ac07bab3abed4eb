import type { Downtime, DowntimeCause } from '../../src-shared/overview.ts';

export const CAUSES: Record<DowntimeCause, string> = {
  quit: 'Ember was not running',
  killed: 'Ember ended unexpectedly and was down',
  frozen: 'Ember was not responding',
  not_started: 'Ember had not been started',
  asleep: 'The computer was asleep',
  off: 'Ember was off before the computer’s last start',
};

export function lengthOf(periods: Downtime[]): string {
  const seconds = periods.reduce((sum, { from, to }) => sum + Date.parse(to) - Date.parse(from), 0) / 1000;
  const minutes = Math.round(seconds / 60);
  if (seconds < 60) return `${Math.ceil(seconds)} s`;
  if (minutes < 60) return `${minutes} min`;
  if (minutes < 48 * 60) return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  return `${Math.round(minutes / 60 / 24)} days`;
}
