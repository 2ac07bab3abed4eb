import { type Database, openForReading, openInMemory } from './database.ts';

const TABLES = ['sessions', 'events', 'witnesses', 'findings'];

/** A database in memory with one session and those it was forked from, for a process that may not write the log. */
export function copyOfSession(dataDir: string, sessionId: string): Database {
  using parts = new DisposableStack();
  const log = parts.adopt(openForReading(dataDir), (opened) => void opened.close());
  const copy = openInMemory();
  const lineage = `WITH RECURSIVE lineage (id) AS (
    SELECT coalesce((SELECT value ->> '$' FROM key_values WHERE space = 'aliases' AND key = @id), @id)
    UNION SELECT forked_from FROM sessions JOIN lineage ON session_id = id)`;
  log.transaction(() => {
    for (const table of TABLES) {
      const select = log.prepare<{ id: string }, unknown[]>(
        `${lineage} SELECT * FROM ${table} WHERE session_id IN lineage`,
      );
      const insert = copy.prepare(
        `INSERT INTO ${table} VALUES (${select
          .columns()
          .map(() => '?')
          .join()})`,
      );
      for (const row of select.raw().iterate({ id: sessionId })) insert.run(row);
    }
    const decisions = log.prepare<[string], unknown[]>(
      "SELECT * FROM key_values WHERE space IN ('allowances', 'scopes', 'honeytokens') OR (space = 'aliases' AND key = ?)",
    );
    for (const row of decisions.raw().iterate(sessionId))
      copy.prepare('INSERT INTO key_values VALUES (?, ?, ?)').run(row);
  })();
  return copy;
}
