import type { Database } from './database.ts';
import type { EventRow } from './rows.ts';

/** The end of a session's chain, which its events and witnesses share. */
export function lastPosition(db: Database, sessionId: string): number {
  const row = db
    .prepare<[{ id: string }], { position: number | null }>(
      `SELECT max(position) AS position FROM (
         SELECT max(position) AS position FROM events WHERE session_id = @id
         UNION ALL SELECT max(position) FROM witnesses WHERE session_id = @id)`,
    )
    .get({ id: sessionId });
  return row?.position ?? -1;
}

/** The events after a position. Undefined when a witness has since changed the zone of an event. */
export function eventsAfter(
  db: Database,
  sessionId: string,
  position: number,
): Pick<EventRow, 'event_id' | 'kind' | 'facts'>[] | undefined {
  const corrected = db
    .prepare('SELECT 1 FROM witnesses WHERE session_id = ? AND position > ? AND corrected_zone IS NOT NULL')
    .get(sessionId, position);
  if (corrected) return undefined;
  return db
    .prepare<[string, number], Pick<EventRow, 'event_id' | 'kind' | 'facts'>>(
      'SELECT event_id, kind, plain(facts) AS facts FROM events WHERE session_id = ? AND position > ? ORDER BY position',
    )
    .all(sessionId, position);
}
