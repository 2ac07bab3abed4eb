import type { RecordedGap } from '../../src-shared/overview.ts';
import type { Database } from './database.ts';

/** The leading findings on calls since then that were stopped or would have been, newest first. */
export const stopsSince = (db: Database, since: string): { finding_id: string; action: string }[] =>
  db
    .prepare<[{ since: string }], { finding_id: string; action: string }>(
      `SELECT f.finding_id, f.action FROM sessions s
       CROSS JOIN findings f ON f.session_id = s.session_id
       JOIN events own ON own.seq = f.seq JOIN events judged ON judged.event_id = f.event_id
       WHERE s.last_event_at >= @since AND judged.timestamp >= @since AND judged.kind = 'tool_call'
         AND own.body ->> 'leads'
         AND (f.action = 'deny' OR (f.would_stop AND f.action <> 'ask' AND f.triage <> 'allowed'
           AND own.body ->> 'action' <> 'ask'))
       ORDER BY judged.timestamp DESC, f.seq DESC`,
    )
    .all({ since });

/** One row for each reason in each session, newest first. */
export const gapsSince = (db: Database, since: string): RecordedGap[] =>
  db
    .prepare<[{ since: string }], RecordedGap>(
      `SELECT s.session_id, s.agent, s.cwd, e.body ->> 'reason' AS reason, max(e.timestamp) AS timestamp
       FROM sessions s CROSS JOIN events e ON e.session_id = s.session_id
       WHERE s.last_event_at >= @since AND s.coverage -> 'gaps' <> '{}'
         AND e.kind = 'intervention' AND e.timestamp >= @since AND e.body ->> 'type' = 'gap'
       GROUP BY s.session_id, reason ORDER BY timestamp DESC`,
    )
    .all({ since });

export const unseenAlertCount = (db: Database): number =>
  db
    .prepare<[], number>(
      `SELECT count(*) FROM findings f JOIN events e USING (seq)
       WHERE f.is_alert AND f.triage = 'open' AND e.stage <> 'imported'`,
    )
    .pluck()
    .get() ?? 0;
