import { closeSync, existsSync, openSync } from 'node:fs';
import path from 'node:path';
import Sqlite from 'better-sqlite3';
import { codeOf, UserError } from '../../src-shared/errors.ts';
import { OWNER_ONLY_FILE } from '../settings/data-dir.ts';

/**
 * Makes this process the data folder's only writer, and returns the function that ends that.
 * It is SQLite's file lock, which the system frees however the process dies, so it is never stale.
 */
export function takeLock(dataDir: string): () => void {
  const file = path.join(dataDir, 'monitor.lock');
  // Closing any handle on the file would free a lock that this process already holds.
  if (!existsSync(file)) closeSync(openSync(file, 'a', OWNER_ONLY_FILE));
  const lock = new Sqlite(file, { timeout: 0 });
  try {
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
  } catch (error) {
    lock.close();
    if (codeOf(error) === 'SQLITE_BUSY') throw new UserError(`another Ember is already running on ${dataDir}`);
    throw error;
  }
  return () => lock.close();
}
