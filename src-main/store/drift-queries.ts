import { OWN_SESSION, type SessionRow } from '../../src-shared/sessions.ts';
import type { Database } from './database.ts';

export type QuietSession = Pick<SessionRow, 'session_id' | 'events'>;

/** The most recent other sessions that made a call and have no unreviewed alert. */
export function quietSessions(db: Database, exceptId: string, limit: number): QuietSession[] {
  return db
    .prepare<[string, string, number], QuietSession>(
      `SELECT session_id, events FROM sessions s WHERE session_id NOT IN (?, ?)
         AND NOT EXISTS (SELECT 1 FROM findings f WHERE f.session_id = s.session_id AND is_alert AND triage = 'open')
         AND EXISTS (SELECT 1 FROM events e WHERE e.session_id = s.session_id AND kind = 'tool_call')
       ORDER BY last_event_at DESC, session_id LIMIT ?`,
    )
    .all(exceptId, OWN_SESSION, limit);
}
