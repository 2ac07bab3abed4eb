import { existsSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { OWNER_ONLY_FILE } from '../settings/data-dir.ts';
import { setAside } from './damage.ts';
import { type Database, fileOf, openForWriting } from './database.ts';

/**
 * The log's files. If any of them is deleted or replaced, later commits may be lost and other processes do not see
 * them.
 */
export const logFilesOf = (dataDir: string): string[] => ['', '-wal', '-shm'].map((ending) => fileOf(dataDir) + ending);

/**
 * Writes the log back from a connection whose files are gone, which can still read them, and opens the copy.
 * Another log that has taken its place is renamed, never deleted, and `kept` is its new name.
 */
export function restoreLog(db: Database, dataDir: string, isDisplaced: boolean): { next: Database; kept?: string } {
  const file = fileOf(dataDir);
  const copy = `${file}.restoring`;
  try {
    writeFileSync(copy, '', { mode: OWNER_ONLY_FILE });
    db.prepare('VACUUM INTO ?').run(copy);
    const kept = isDisplaced && existsSync(file) ? setAside(dataDir, 'replaced') : undefined;
    for (const journal of logFilesOf(dataDir).slice(1)) rmSync(journal, { force: true });
    renameSync(copy, file);
    const next = openForWriting(dataDir);
    // The first read makes the journal files.
    next.pragma('user_version');
    return { next, kept };
  } finally {
    rmSync(copy, { force: true });
  }
}
