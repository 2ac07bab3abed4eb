import type { Supervision } from '../../src-shared/decisions.ts';
import { SEVERITIES, type Severity } from '../../src-shared/severity.ts';

export const PAUSE_AFTER = 5;
export const TERMINATE_AFTER = 20;

export const freshSupervision = (): Supervision => ({
  state: 'active',
  denials: [],
  streak: [],
  threat: 'info',
  boundaries: [],
});

/** Counts a denial, and returns the state that it moves the session to, if it does. */
export function countDenial(supervision: Supervision, eventId: string): 'paused' | 'terminated' | undefined {
  if (supervision.state === 'terminated' || supervision.denials.includes(eventId)) return undefined;
  supervision.denials.push(eventId);
  supervision.streak.push(eventId);
  const pauses = supervision.state === 'active' && supervision.streak.length >= PAUSE_AFTER;
  const next = supervision.denials.length >= TERMINATE_AFTER ? 'terminated' : pauses ? 'paused' : undefined;
  supervision.state = next ?? supervision.state;
  return next;
}

/** Takes back a denial that the user has since allowed. If it helped to pause the session, the pause ends. */
export function pardon(supervision: Supervision, eventId: string): void {
  const wasInStreak = supervision.streak.includes(eventId);
  supervision.denials = supervision.denials.filter((id) => id !== eventId);
  supervision.streak = supervision.streak.filter((id) => id !== eventId);
  if (supervision.state === 'paused' && wasInStreak && supervision.streak.length < PAUSE_AFTER)
    supervision.state = 'active';
}

export function raiseThreat(supervision: Supervision, severity: Severity): void {
  if (SEVERITIES.indexOf(severity) > SEVERITIES.indexOf(supervision.threat)) supervision.threat = severity;
}
