// For tests that look for a secret in what Ember stores. A search of the bytes alone would miss compressed text.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { constants, inflateSync } from 'node:zlib';
import { openForReading } from '../../src-main/store/database.ts';

const ZLIB_HEADER = Buffer.from([0x78, 0x9c]);
const PAGE_BYTES = 4096;

/** As much as can be read of a stream, which may break off where its page ends. */
function inflatedStart(bytes: Buffer): string {
  for (let length = PAGE_BYTES; length > 0; length -= 64) {
    try {
      return inflateSync(bytes.subarray(0, length), { finishFlush: constants.Z_SYNC_FLUSH }).toString('latin1');
    } catch {}
  }
  return '';
}

/** The bytes, and every zlib stream among them. That includes what deleted rows have left behind. */
function textOfBytes(bytes: Buffer): string {
  const texts = [bytes.toString('latin1')];
  for (let at = bytes.indexOf(ZLIB_HEADER); at >= 0; at = bytes.indexOf(ZLIB_HEADER, at + 1)) {
    texts.push(inflatedStart(bytes.subarray(at)));
  }
  return texts.join('\n');
}

/** Whole cells, however many pages they take. */
const cellsOf = (db): string => db.prepare('SELECT plain(body) || plain(facts) FROM events').pluck().all().join('\n');

export const textOfLog = (db): string => textOfBytes(db.serialize()) + cellsOf(db);

export function textOfFile(file: string): string {
  const text = textOfBytes(readFileSync(file));
  if (path.basename(file) !== 'monitor.db') return text;
  const db = openForReading(path.dirname(file));
  try {
    return text + cellsOf(db);
  } finally {
    db.close();
  }
}
