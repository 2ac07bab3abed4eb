import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { openForReading, openForWriting } from '../../src-main/store/database.ts';
import { takeLock } from '../../src-main/store/lock.ts';
import { MIGRATIONS } from '../../src-main/store/migrations.ts';
import { tempDir } from '../support/temp.ts';

test('a new database is brought to the latest version', () => {
  const db = openForWriting(tempDir());
  expect(db.pragma('user_version', { simple: true })).toBe(MIGRATIONS.length);
  db.close();
});

test.each([openForWriting, openForReading])('a database from a newer version is refused by %o', (open) => {
  const dir = tempDir();
  openForWriting(dir).exec('PRAGMA user_version = 999').close();
  expect(() => open(dir)).toThrow(/monitor\.db: it was written by a newer Ember/);
});

test('a file that is not a database is named', () => {
  const dir = tempDir();
  writeFileSync(path.join(dir, 'monitor.db'), 'not a database, only some text that is long enough to be read');
  expect(() => openForWriting(dir)).toThrow(/cannot open .*monitor\.db/);
});

test('a data folder has one writer at a time', () => {
  const dir = tempDir();
  const release = takeLock(dir);
  expect(() => takeLock(dir)).toThrow(/already running/);
  release();
  takeLock(dir)();
});
