import type { Batch } from './batch.ts';
import type { Database } from './database.ts';

export interface KeyValues<Value> {
  get(key: string): Value | undefined;
  set(key: string, value: Value): void;
}

/** Small facts that outlive a session, as JSON. A write is never on disk before the events that precede it. */
export function keyValuesOf<Value>(db: Database, batch: Batch, space: string): KeyValues<Value> {
  const select = db
    .prepare<[string, string], string>('SELECT value FROM key_values WHERE space = ? AND key = ?')
    .pluck();
  const upsert = db.prepare('INSERT OR REPLACE INTO key_values (space, key, value) VALUES (?, ?, ?)');
  return {
    get(key) {
      const json = select.get(space, key);
      return json === undefined ? undefined : (JSON.parse(json) as Value);
    },
    set: (key, value) => batch.write(() => upsert.run(space, key, JSON.stringify(value))),
  };
}
