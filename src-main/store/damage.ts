import { existsSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { codeOf } from '../../src-shared/errors.ts';
import { type Database, fileOf, openForWriting } from './database.ts';

export const isDamage = (error: unknown): boolean =>
  /^SQLITE_(?:CORRUPT|NOTADB)/.test(codeOf(error) ?? '') || (error instanceof Error && isDamage(error.cause));

/** Checking a whole log takes seconds, so it is done only after a sign of damage. */
const markerOf = (dataDir: string): string => `${fileOf(dataDir)}.suspect`;

export function markSuspect(dataDir: string): void {
  try {
    writeFileSync(markerOf(dataDir), '');
  } catch {
    // The next sign of damage tries again.
  }
}

function openIfSound(dataDir: string): Database | undefined {
  using parts = new DisposableStack();
  try {
    const db = parts.adopt(openForWriting(dataDir), (opened) => void opened.close());
    // The monitor reads these tables as it starts. Damage in them would stop it before it could leave a marker, so they
    // are always checked.
    db.exec('SELECT total(length(value)) FROM key_values; SELECT total(length(coverage)) FROM sessions');
    if (existsSync(markerOf(dataDir)) && db.pragma('integrity_check(1)', { simple: true }) !== 'ok') return undefined;
    parts.move();
    return db;
  } catch (error) {
    if (isDamage(error)) return undefined;
    throw error;
  }
}

/** Renames the log with its journal, and returns its new name. */
export function setAside(dataDir: string, why: 'damaged' | 'replaced'): string {
  const file = fileOf(dataDir);
  const kept = `${file}.${why}-${new Date().toISOString().replace(/\W/g, '')}`;
  for (const ending of ['-wal', '-shm', '']) if (existsSync(file + ending)) renameSync(file + ending, kept + ending);
  return kept;
}

/** Opens the log for writing. A damaged one is renamed, never deleted, and `notice` says so. */
export function openOrSetAside(dataDir: string): { db: Database; notice?: string } {
  const db = openIfSound(dataDir);
  rmSync(markerOf(dataDir), { force: true });
  if (db) return { db };
  const kept = setAside(dataDir, 'damaged');
  const notice = `The log was damaged and is kept as ${kept}. A new one has begun, without its allowances.`;
  return { db: openForWriting(dataDir), notice };
}
