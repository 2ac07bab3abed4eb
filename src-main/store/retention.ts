import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../src-shared/errors.ts';
import type { PreferenceResults } from '../../src-shared/preferences.ts';
import { OWN_SESSION } from '../../src-shared/sessions.ts';
import { scopeKey } from '../policy/scopes.ts';
import type { Database } from './database.ts';
import type { Store } from './store.ts';

const DAY_MS = 24 * 3_600_000;
/** The monitor answers the proxy on this thread, so it deletes a little and then rests. */
const ROWS_PER_SLICE = 200;
const REST_MS = 10;

const EXPIRED = `FROM sessions WHERE session_id <> '${OWN_SESSION}' AND unixepoch(last_event_at) < unixepoch() - ? * 86400`;

export interface RetentionOptions {
  db: Database;
  store: Store;
  days: () => number | null;
  /** A session that is still being imported only looks idle. */
  isImporting: () => boolean;
  /** Memory must let go of a session whose rows have changed. */
  forget: (sessionId: string) => void;
  onDeleted: () => void;
  onProblem: (line: string) => void;
}

/** Deletes whole sessions that have been idle for too long. Transcripts' cursors stay, so none is imported again. */
export class Retention {
  readonly #options: RetentionOptions;
  #daily: NodeJS.Timeout | undefined;
  #sweeping: Promise<void> = Promise.resolve();

  constructor(options: RetentionOptions) {
    this.#options = options;
  }

  expiring(days: number): PreferenceResults['expiring'] {
    const totals = this.#options.db.prepare<[number], PreferenceResults['expiring']>(
      `SELECT count(*) AS sessions, total(alerts) AS alerts ${EXPIRED}`,
    );
    return totals.get(days) ?? { sessions: 0, alerts: 0 };
  }

  start(): void {
    this.#daily = setInterval(() => this.sweep(), DAY_MS).unref();
    this.sweep();
  }

  /** Does nothing before `start`. */
  sweep(): void {
    this.#sweeping = this.#sweeping
      .then(() => this.#deleteExpired())
      .catch((error: unknown) => this.#options.onProblem(`old sessions could not be deleted: ${messageOf(error)}`));
  }

  close(): Promise<void> {
    clearInterval(this.#daily);
    this.#daily = undefined;
    return this.#sweeping;
  }

  async #deleteExpired(): Promise<void> {
    const { db, store, days, isImporting, forget, onDeleted } = this.#options;
    const next = db.prepare<[number | null], { session_id: string; chain_length: number }>(
      `SELECT session_id, chain_length ${EXPIRED} LIMIT 1`,
    );
    let deletedAny = false;
    while (this.#daily && days() !== null) {
      await sleep(REST_MS);
      if (isImporting()) continue;
      // The open batch may hold the event that makes a session active again.
      store.batch.commit();
      const session = next.get(days());
      if (!session) break;
      const keep = Math.max(0, session.chain_length - ROWS_PER_SLICE);
      // Otherwise the text would stay in the file's free pages.
      db.pragma('secure_delete = ON');
      db.transaction(() => this.#cutBack(session.session_id, keep))();
      db.pragma('secure_delete = OFF');
      forget(session.session_id);
      if (keep === 0) this.#dropDecisions(session.session_id);
      deletedAny = true;
    }
    if (deletedAny) onDeleted();
  }

  /** Cuts from the end, so that what is left is a whole chain that verifies, even after a crash. */
  #cutBack(id: string, keep: number): void {
    const run = (sql: string): unknown => this.#options.db.prepare(sql).run({ id, keep });
    const tail = 'WHERE session_id = @id AND position > @keep';
    const last = 'WHERE session_id = @id AND position = @keep';
    if (keep === 0) {
      run('DELETE FROM sessions WHERE session_id = @id');
      run("DELETE FROM key_values WHERE space = 'lessons' AND key = @id");
      run("DELETE FROM key_values WHERE space = 'aliases' AND value = json_quote(@id)");
    } else {
      run(`UPDATE sessions SET chain_length = @keep,
        chain_head = coalesce((SELECT row_hash FROM events ${last}), (SELECT row_hash FROM witnesses ${last}), ''),
        events = events - (SELECT count(*) FROM events ${tail}),
        alerts = alerts - (SELECT count(*) FROM findings WHERE is_alert AND seq IN (SELECT seq FROM events ${tail}))
        WHERE session_id = @id`);
    }
    run(`DELETE FROM findings WHERE seq IN (SELECT seq FROM events ${tail})`);
    run(`DELETE FROM events ${tail}`);
    run(`DELETE FROM witnesses ${tail}`);
  }

  /** An allowance for a project or the user outlives the session in which it was made. */
  #dropDecisions(id: string): void {
    const { allowances, scopes } = this.#options.store;
    for (const { allowance_id, session_id, scope } of allowances.values()) {
      if (session_id === id && (scope === 'once' || scope === 'session')) allowances.delete(allowance_id);
    }
    scopes.delete(scopeKey({ kind: 'session', id }));
  }
}
