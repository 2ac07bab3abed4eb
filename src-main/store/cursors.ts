import type { Batch } from './batch.ts';
import type { Database } from './database.ts';

export interface Cursor {
  /** In bytes, and always just after a newline. */
  offset: number;
  /** Tells the file from another that later takes its path. */
  identity: string;
}

/** How far each transcript has been read. A cursor is never on disk before the events that precede it. */
export interface Cursors {
  get(path: string): Cursor | undefined;
  set(path: string, cursor: Cursor): void;
}

export function cursorsOf(db: Database, batch: Batch): Cursors {
  const select = db.prepare<[string], Cursor>('SELECT offset, identity FROM cursors WHERE path = ?');
  const upsert = db.prepare('INSERT OR REPLACE INTO cursors (path, offset, identity) VALUES (?, ?, ?)');
  return {
    get: (path) => select.get(path),
    set: (path, { offset, identity }) => batch.write(() => upsert.run(path, offset, identity)),
  };
}
