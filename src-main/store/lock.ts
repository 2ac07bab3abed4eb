import { closeSync, existsSync, openSync } from 'node:fs';
import path from 'node:path';
import Sqlite from 'better-sqlite3';
import { codeOf, UserError } from '../../src-shared/errors.ts';
import { OWNER_ONLY_FILE } from '../settings/data-dir.ts';

const TURN_WAIT_MS = 20_000;
const MONITOR_LOCK = 'monitor.lock';

export const lockFileOf = (dataDir: string): string => path.join(dataDir, MONITOR_LOCK);

/** Locks a file through SQLite. The system frees such a lock however the process dies, so it is never stale. */
function lockFile(dataDir: string, name: string, timeout: number): () => void {
  const file = path.join(dataDir, name);
  // Closing any handle on the file would free a lock that this process already holds.
  if (!existsSync(file)) closeSync(openSync(file, 'a', OWNER_ONLY_FILE));
  const lock = new Sqlite(file, { timeout });
  try {
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
  } catch (error) {
    lock.close();
    if (codeOf(error) === 'SQLITE_BUSY') throw new UserError(`another Ember is already running on ${dataDir}`);
    throw error;
  }
  return () => lock.close();
}

/** Makes this process the data folder's only writer, and returns the function that ends that. */
export function takeLock(dataDir: string): () => void {
  const endTurn = lockFile(dataDir, 'turn.lock', TURN_WAIT_MS);
  try {
    return lockFile(dataDir, MONITOR_LOCK, 0);
  } finally {
    endTurn();
  }
}

/**
 * Takes the lock for a moment, as a hook does. It holds `turn.lock` meanwhile, so that the next process waits its turn
 * instead of being refused.
 */
export function borrowLock(dataDir: string): () => void {
  using held = new DisposableStack();
  held.defer(lockFile(dataDir, 'turn.lock', TURN_WAIT_MS));
  held.defer(lockFile(dataDir, MONITOR_LOCK, 0));
  const borrowed = held.move();
  return () => borrowed.dispose();
}
