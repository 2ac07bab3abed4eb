import { statSync } from 'node:fs';
import type { Batch } from './batch.ts';
import type { Database } from './database.ts';

const LOOK_MS = 10_000;
const WORTH_BYTES = 128 * 1024;

/**
 * SQLite lets its journal grow to 4 MB and keeps the file at that size. This empties it whenever nothing has been
 * written for a while, so that no verdict is likely to wait for the disk. SQLite's cache is freed then too.
 */
export function keepJournalShort(db: Database, batch: Batch): Disposable {
  let isQuiet = true;
  const noteWrite = (): void => void (isQuiet = false);
  batch.on('committed', noteWrite);
  const timer = setInterval(() => {
    try {
      if (isQuiet && !db.inTransaction && statSync(`${db.name}-wal`).size > WORTH_BYTES) {
        db.pragma('wal_checkpoint(TRUNCATE)');
        db.pragma('shrink_memory');
      }
    } catch {
      // The journal still has everything. A full disk or a missing file is reported by the next write.
    }
    isQuiet = true;
  }, LOOK_MS).unref();
  return {
    [Symbol.dispose]() {
      clearInterval(timer);
      batch.off('committed', noteWrite);
    },
  };
}
