import type { Batch } from './batch.ts';
import type { Database } from './database.ts';

export interface KeyValues<Value> {
  get(key: string): Value | undefined;
  set(key: string, value: Value): void;
  /** For a value that changes many times in a batch: only its last state is written, when the batch commits. */
  setAtCommit(key: string, value: Value): void;
}

/** Small facts that outlive a session, as JSON. A write is never on disk before the events that precede it. */
export function keyValuesOf<Value>(db: Database, batch: Batch, space: string): KeyValues<Value> {
  const select = db
    .prepare<[string, string], string>('SELECT value FROM key_values WHERE space = ? AND key = ?')
    .pluck();
  const upsert = db.prepare('INSERT OR REPLACE INTO key_values (space, key, value) VALUES (?, ?, ?)');
  const unsaved = new Map<string, Value>();
  batch.on('closing', () => {
    for (const [key, value] of unsaved) upsert.run(space, key, JSON.stringify(value));
    unsaved.clear();
  });
  batch.on('failed', () => unsaved.clear());
  return {
    get(key) {
      if (unsaved.has(key)) return unsaved.get(key);
      const json = select.get(space, key);
      return json === undefined ? undefined : (JSON.parse(json) as Value);
    },
    set(key, value) {
      unsaved.delete(key);
      batch.write(() => upsert.run(space, key, JSON.stringify(value)));
    },
    setAtCommit: (key, value) => batch.write(() => unsaved.set(key, value)),
  };
}
