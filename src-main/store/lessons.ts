import type { Lesson } from '../engine/baseline/baseline.ts';
import type { Database } from './database.ts';

const MAX_LESSONS = 300;

/** A key of the milestones. */
export const resetKeyOf = (project: string | null): string => `baseline_reset:${project ?? ''}`;

const TAUGHT = `
  FROM sessions s JOIN key_values k ON k.space = 'lessons' AND k.key = s.session_id
  WHERE s.started_at > coalesce((SELECT max(value ->> '$') FROM key_values WHERE space = 'milestones'
    AND key IN ('${resetKeyOf(null)}', '${resetKeyOf(null)}' || s.cwd)), '')`;

const UNREVIEWED = `(s.alerts > 0 AND EXISTS (
  SELECT 1 FROM findings f WHERE f.session_id = s.session_id AND is_alert AND triage = 'open'))`;

/** Each session keeps its own lesson, so an alert takes it back at once, and a review restores it. */
export class Lessons {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** A null project means all of them. */
  of(project: string | null, exceptSession = ''): Lesson[] {
    return this.#db
      .prepare<object, { at: string; calls: number; firsts: string }>(
        `SELECT s.started_at AS at, s.coverage ->> 'calls' AS calls, k.value AS firsts ${TAUGHT}
          AND (@project IS NULL OR s.cwd = @project) AND s.session_id <> @exceptSession AND NOT ${UNREVIEWED}
          ORDER BY s.started_at DESC LIMIT ${MAX_LESSONS}`,
      )
      .all({ project, exceptSession })
      .map(({ at, calls, firsts }) => ({ at: Date.parse(at), calls, firsts: JSON.parse(firsts) }));
  }

  /** Most recently active first. */
  projects(): { project: string; unreviewed: number }[] {
    return this.#db
      .prepare<[], { project: string; unreviewed: number }>(
        `SELECT s.cwd AS project, sum(${UNREVIEWED}) AS unreviewed ${TAUGHT} AND s.cwd IS NOT NULL
          GROUP BY s.cwd ORDER BY max(s.last_event_at) DESC`,
      )
      .all();
  }
}
