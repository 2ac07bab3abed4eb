import { hash } from 'node:crypto';
import type { KeyValues } from '../../store/key-values.ts';

const keyOf = (sessionId: string): string => `deleted:${hash('sha256', sessionId, 'base64url')}`;

/** A deleted session may have a transcript that was never read. Catching up must not bring it back. */
export function noteDeleted(milestones: KeyValues<string>, sessionId: string): void {
  milestones.set(keyOf(sessionId), new Date().toISOString());
}

export function wasDeleted(milestones: KeyValues<string>, sessionId: string, timestamp: string): boolean {
  const deletedAt = milestones.get(keyOf(sessionId));
  return deletedAt !== undefined && Date.parse(timestamp) <= Date.parse(deletedAt);
}
