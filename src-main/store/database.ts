import { closeSync, existsSync, openSync } from 'node:fs';
import path from 'node:path';
import Sqlite from 'better-sqlite3';
import { messageOf, UserError } from '../../src-shared/errors.ts';
import { OWNER_ONLY_FILE } from '../settings/data-dir.ts';
import { withPlain } from './compression.ts';
import { MIGRATIONS } from './migrations.ts';
import { maskOldSecrets } from './old-secrets.ts';

export type Database = Sqlite.Database;
export type Statement<Params extends unknown[], Row = unknown> = Sqlite.Statement<Params, Row>;

/** The monitor is the only writer. If another program locks the log, a verdict must not wait for it. */
const BUSY_MS = 10;
/** SQLite's cache can be small, because the operating system caches the file too. */
const CACHE_KIB = 4096;
/** How long an opening may spend on an old log's secrets. A monitor that starts does the rest. */
const MASKING_MS = 500;

export const fileOf = (dataDir: string): string => path.join(dataDir, 'monitor.db');

function versionOf(db: Database): number {
  const version = Number(db.pragma('user_version', { simple: true }));
  if (version > MIGRATIONS.length) throw new Error('it was written by a newer Ember; upgrade to open it');
  return version;
}

function migrate(db: Database): Database {
  // Otherwise a migration could not edit the schema's text.
  db.unsafeMode(true);
  for (let version = versionOf(db); version < MIGRATIONS.length; version++) {
    db.transaction(() => db.exec(`${MIGRATIONS[version]}; PRAGMA user_version = ${version + 1}`))();
  }
  return db.unsafeMode(false);
}

function opening(file: string, open: () => Database): Database {
  try {
    return open();
  } catch (error) {
    throw new UserError(`cannot open ${file}: ${messageOf(error)}`, { cause: error });
  }
}

export const openInMemory = (): Database => migrate(withPlain(new Sqlite(':memory:')));

/** Only for the holder of the data folder's lock. */
export function openForWriting(dataDir: string): Database {
  const file = fileOf(dataDir);
  return opening(file, () => {
    // SQLite gives its journal files the mode of the database.
    closeSync(openSync(file, 'a', OWNER_ONLY_FILE));
    const db = withPlain(new Sqlite(file));
    try {
      // Giving freed space back to the system can be switched on only while the file is new.
      if (versionOf(db) === 0) db.pragma('auto_vacuum = INCREMENTAL');
      db.pragma('journal_mode = WAL');
      db.pragma('synchronous = NORMAL');
      db.pragma(`cache_size = -${CACHE_KIB}`);
      // Otherwise text that is deleted, or that moves to another page, would stay in the file.
      db.pragma('secure_delete = ON');
      migrate(db).pragma(`busy_timeout = ${BUSY_MS}`);
      try {
        maskOldSecrets(db, dataDir, MASKING_MS);
      } catch {
        // The log works all the same. The monitor tries again when it starts, and says what went wrong.
      }
      return db;
    } catch (error) {
      db.close();
      throw error;
    }
  });
}

/** A data folder that has no database yet reads as empty. */
export function openForReading(dataDir: string): Database {
  const file = fileOf(dataDir);
  if (!existsSync(file)) return openInMemory();
  return opening(file, () => {
    const db = withPlain(new Sqlite(file, { readonly: true }));
    return versionOf(db) === 0 ? openInMemory() : db;
  });
}
