// A long `body` or `facts` is stored as a zlib stream in a blob, and a short one as text. Hashes are of the plain text.
// A query reads such a cell as `plain(body)`. Findings and interventions are never compressed, so the queries that look
// into them can do without.
import { deflateSync, inflateSync } from 'node:zlib';
import type { Database } from 'better-sqlite3';
import type { EventKind } from '../../src-shared/events.ts';
import { type Cells, EVENT_COLUMNS, type PlainCells } from './rows.ts';

/** In characters. A shorter text would save too little for the time that it costs. */
const SHORTEST = 512;
/** A longer one would keep the next verdict waiting. */
const LONGEST = 256 * 1024;
const MAX_BYTES_PER_CHARACTER = 3;

const COMPRESSED_COLUMNS = new Set([EVENT_COLUMNS.indexOf('body'), EVENT_COLUMNS.indexOf('facts')]);

/** For a `SELECT` from `events`. */
export const PLAIN_CELLS = 'plain(body) AS body, plain(facts) AS facts';

/** For reading a whole `EventRow`. */
export const PLAIN_ROW =
  EVENT_COLUMNS.filter((_, at) => !COMPRESSED_COLUMNS.has(at)).join() + `, row_hash, ${PLAIN_CELLS}`;

const isWorthCompressing = (cell: unknown): cell is string =>
  typeof cell === 'string' && cell.length >= SHORTEST && cell.length <= LONGEST;

/** An event's cells as they go into the table. */
export function storedCells(kind: EventKind, cells: PlainCells): Cells {
  if (kind === 'finding' || kind === 'intervention') return cells;
  return cells.map((cell, at) => (COMPRESSED_COLUMNS.has(at) && isWorthCompressing(cell) ? deflateSync(cell) : cell));
}

/** A damaged blob is given back as its bytes, so that it fares like any other damaged text and `verify` names its row. */
function plain(cell: unknown): unknown {
  if (!Buffer.isBuffer(cell)) return cell;
  try {
    return inflateSync(cell, { maxOutputLength: LONGEST * MAX_BYTES_PER_CHARACTER }).toString();
  } catch {
    return cell.toString('latin1');
  }
}

/** Gives a connection the SQL function `plain`. */
export const withPlain = (db: Database): Database => db.function('plain', { deterministic: true }, plain);
