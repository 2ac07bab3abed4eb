import type { Standing } from '../../src-shared/decisions.ts';
import { SEVERITIES, type Severity } from '../../src-shared/severity.ts';

export const PAUSE_AFTER = 5;
export const TERMINATE_AFTER = 20;

export const freshStanding = (): Standing => ({
  state: 'active',
  denials: [],
  streak: [],
  threat: 'info',
  boundaries: [],
});

/** Counts a denial, and returns the state that it moves the session to, if it does. */
export function countDenial(standing: Standing, eventId: string): 'paused' | 'terminated' | undefined {
  if (standing.state === 'terminated' || standing.denials.includes(eventId)) return undefined;
  standing.denials.push(eventId);
  standing.streak.push(eventId);
  const pauses = standing.state === 'active' && standing.streak.length >= PAUSE_AFTER;
  const next = standing.denials.length >= TERMINATE_AFTER ? 'terminated' : pauses ? 'paused' : undefined;
  standing.state = next ?? standing.state;
  return next;
}

/** A stop that the user later allowed was no offence. If the pause rested on it, the pause ends. */
export function pardon(standing: Standing, eventId: string): void {
  const wasInStreak = standing.streak.includes(eventId);
  standing.denials = standing.denials.filter((id) => id !== eventId);
  standing.streak = standing.streak.filter((id) => id !== eventId);
  if (standing.state === 'paused' && wasInStreak && standing.streak.length < PAUSE_AFTER) standing.state = 'active';
}

export function raiseThreat(standing: Standing, severity: Severity): void {
  if (SEVERITIES.indexOf(severity) > SEVERITIES.indexOf(standing.threat)) standing.threat = severity;
}
