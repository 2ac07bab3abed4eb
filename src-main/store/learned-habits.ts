import type { SessionHabits } from '../engine/index.ts';
import type { Database } from './database.ts';

const MAX_SESSIONS = 300;

/** The key in `milestones` that holds when a baseline was last reset. */
export const resetKeyOf = (project: string | null): string => `baseline_reset:${project ?? ''}`;

/** Says which project a folder belongs to. */
type ProjectOf = (folder: string) => string;

const SESSIONS = `sessions s JOIN key_values k ON k.space = 'lessons' AND k.key = s.session_id
  LEFT JOIN key_values p ON p.space = 'projects' AND p.key = s.session_id`;

/** A worktree may be gone by now, so the project that was noted at the time comes first. */
const FOLDER = `coalesce(p.value ->> '$', s.cwd)`;

/** `@projects` is a JSON object that gives each folder's project. */
const TAUGHT = `
  WITH folders AS MATERIALIZED (SELECT key AS folder, value AS project FROM json_each(@projects)),
  taught AS (
    SELECT s.*, project, k.value AS firsts FROM ${SESSIONS} LEFT JOIN folders ON folder = ${FOLDER}
    WHERE s.started_at > coalesce((SELECT max(value ->> '$') FROM key_values WHERE space = 'milestones'
      AND key IN ('${resetKeyOf(null)}', '${resetKeyOf(null)}' || s.cwd, '${resetKeyOf(null)}' || project)), ''))`;

const UNREVIEWED = `(s.alerts > 0 AND EXISTS (
  SELECT 1 FROM findings f WHERE f.session_id = s.session_id AND is_alert AND triage = 'open'))`;

/**
 * The habits from which baselines are built. They are kept for each session apart, so that a session with an alert can be
 * left out at once, and counted again when a person has reviewed the alert.
 */
export class LearnedHabits {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** A null project means all of them. */
  of(project: string | null, projectOf: ProjectOf, exceptSession = ''): SessionHabits[] {
    return this.#db
      .prepare<object, { at: string; calls: number; firsts: string }>(
        `${TAUGHT} SELECT started_at AS at, coverage ->> 'calls' AS calls, firsts FROM taught s
          WHERE (@project IS NULL OR project = @project) AND session_id <> @exceptSession AND NOT ${UNREVIEWED}
          ORDER BY started_at DESC LIMIT ${MAX_SESSIONS}`,
      )
      .all({ project, exceptSession, projects: this.#projectsByFolder(projectOf) })
      .map(({ at, calls, firsts }) => ({ at: Date.parse(at), calls, firsts: JSON.parse(firsts) }));
  }

  /** Most recently active first. */
  projects(projectOf: ProjectOf): { project: string; unreviewed: number }[] {
    return this.#db
      .prepare<object, { project: string; unreviewed: number }>(
        `${TAUGHT} SELECT project, sum(${UNREVIEWED}) AS unreviewed FROM taught s WHERE project IS NOT NULL
          GROUP BY project ORDER BY max(last_event_at) DESC`,
      )
      .all({ projects: this.#projectsByFolder(projectOf) });
  }

  #projectsByFolder(projectOf: ProjectOf): string {
    const folders = this.#db.prepare<[], string>(`SELECT DISTINCT ${FOLDER} FROM ${SESSIONS} WHERE s.cwd IS NOT NULL`);
    return JSON.stringify(
      Object.fromEntries(
        folders
          .pluck()
          .all()
          .map((folder) => [folder, projectOf(folder)]),
      ),
    );
  }
}
