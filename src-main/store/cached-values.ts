import type { Batch } from './batch.ts';
import type { Database } from './database.ts';

export function readSpace<Value>(db: Database, space: string): Map<string, Value> {
  const rows = db.prepare<[string], { key: string; value: string }>(
    'SELECT key, value FROM key_values WHERE space = ?',
  );
  return new Map(rows.all(space).map(({ key, value }) => [key, JSON.parse(value) as Value]));
}

/** A small space of `key_values` that every verdict consults, and so is kept in memory too. */
export class CachedValues<Value> {
  #values: Map<string, Value>;
  readonly #write: (sql: string, ...cells: string[]) => void;

  constructor(db: Database, batch: Batch, space: string) {
    this.#values = readSpace(db, space);
    this.#write = (sql, ...cells) => batch.write(() => db.prepare(sql).run(space, ...cells));
    batch.on('failed', () => {
      try {
        this.#values = readSpace(db, space);
      } catch {
        // If the database cannot even be read, the values in memory are kept.
      }
    });
  }

  get size(): number {
    return this.#values.size;
  }

  get(key: string): Value | undefined {
    return this.#values.get(key);
  }

  values(): Value[] {
    return [...this.#values.values()];
  }

  set(key: string, value: Value): void {
    this.#values.set(key, value);
    this.#write('INSERT OR REPLACE INTO key_values (space, key, value) VALUES (?, ?, ?)', key, JSON.stringify(value));
  }

  delete(key: string): void {
    this.#values.delete(key);
    this.#write('DELETE FROM key_values WHERE space = ? AND key = ?', key);
  }
}
