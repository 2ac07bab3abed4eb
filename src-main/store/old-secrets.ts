// Version 1 of the log kept some secrets in clear. Its migration lists what is to be masked, and this works through the
// list. Each step is whole or undone, so the work can stop at any moment and go on at the next opening.
import { statSync } from 'node:fs';
import { maskAlone, Remasker, type Stored } from '../engine/index.ts';
import type { Database } from 'better-sqlite3';
import { PLAIN_ROW } from './compression.ts';
import { exportsIn, remaskExport } from './old-exports.ts';
import { cellsOf, chainHash, contentHashOf, type EventRow, type StoredSession, type WitnessRow } from './rows.ts';

/** About what can be masked in a millisecond. */
const BYTES_PER_MS = 2000;
/** Rewriting the file is that much faster. */
const VACUUM_SPEEDUP = 25;

interface MaskingTask {
  /** Roughly how much it has to read. */
  bytes: number;
  run(): void;
}

function remaskedJson(json: string, mask: (value: unknown) => unknown): string {
  try {
    return JSON.stringify(mask(JSON.parse(json)));
  } catch {
    return String(mask(json));
  }
}

function remaskedRow(row: EventRow, remasker: Remasker): EventRow {
  let masked: Pick<EventRow, 'body' | 'facts'>;
  try {
    const event: Stored = { body: JSON.parse(row.body), facts: JSON.parse(row.facts) };
    const { body, facts } = remasker.event(event);
    masked = { body: JSON.stringify(body), facts: JSON.stringify(facts) };
  } catch {
    // A damaged row is kept, and is masked as well as it can be.
    masked = { body: remaskedJson(row.body, maskAlone), facts: remaskedJson(row.facts, maskAlone) };
  }
  return { ...row, ...masked, content_hash: masked.body === row.body ? row.content_hash : contentHashOf(masked.body) };
}

/**
 * Masks a session and renews its hash chain. A broken link is left broken, so `verify` names the same bad row as
 * before.
 */
function remaskSession(db: Database, id: string): void {
  const remasker = new Remasker();
  const places = db
    .prepare<{ id: string }, { position: number; isEvent: number }>(
      `SELECT position, 1 AS isEvent FROM events WHERE session_id = @id
       UNION ALL SELECT position, 0 FROM witnesses WHERE session_id = @id ORDER BY position, isEvent DESC`,
    )
    .all({ id });
  const at = 'WHERE session_id = @session_id AND position = @position';
  const readWitness = db.prepare<object, WitnessRow>(`SELECT * FROM witnesses ${at}`);
  const readEvent = db.prepare<object, EventRow>(`SELECT ${PLAIN_ROW} FROM events ${at}`);
  const saveWitness = db.prepare(`UPDATE witnesses SET row_hash = @row_hash ${at}`);
  const saveEvent = db.prepare(
    `UPDATE events SET body = @body, facts = @facts, content_hash = @content_hash, row_hash = @row_hash ${at}`,
  );
  const head = { before: '', after: '' };
  for (const { position, isEvent } of places) {
    const row = (isEvent ? readEvent : readWitness).get({ session_id: id, position });
    if (!row) continue;
    const masked = 'body' in row ? remaskedRow(row, remasker) : row;
    const holds = row.row_hash === chainHash(head.before, cellsOf(row));
    head.before = row.row_hash;
    head.after = holds ? chainHash(head.after, cellsOf(masked)) : row.row_hash;
    if (!holds || head.after !== row.row_hash)
      (isEvent ? saveEvent : saveWitness).run({ ...masked, row_hash: head.after });
  }

  const mask = (value: unknown): unknown => remasker.value(value);
  const session = db.prepare<[string], StoredSession>('SELECT * FROM sessions WHERE session_id = ?').get(id);
  if (session) {
    db.prepare('UPDATE sessions SET chain_head = ?, coverage = ?, standing = ? WHERE session_id = ?').run(
      session.chain_head === head.before ? head.after : session.chain_head,
      remaskedJson(session.coverage, mask),
      remaskedJson(session.standing, mask),
      id,
    );
  }
  db.function('masked', (text) => mask(text));
  db.function('masked_json', (json) => remaskedJson(String(json), mask));
  db.prepare('UPDATE findings SET notice = masked(notice) WHERE session_id = ? AND notice IS NOT NULL').run(id);
  db.prepare(
    `UPDATE key_values SET value = masked_json(value) WHERE (space = 'lessons' AND key = @id)
       OR (space = 'allowances' AND json_valid(value) AND value ->> 'session_id' = @id)`,
  ).run({ id });
}

function remaskLastingValues(db: Database): void {
  db.function('masked_json', (json) => remaskedJson(String(json), maskAlone));
  db.exec("UPDATE key_values SET value = masked_json(value) WHERE space IN ('pins', 'tool_pins', 'allowances')");
}

function* stepsLeft(db: Database, dataDir: string): Generator<MaskingTask> {
  const listed = (space: string): string[] =>
    db.prepare<[string], string>('SELECT key FROM key_values WHERE space = ?').pluck().all(space);
  const strike = (space: string, key: string): unknown =>
    db.prepare('DELETE FROM key_values WHERE space = ? AND key = ?').run(space, key);
  const sizeOf = db
    .prepare<[string], number>(
      'SELECT total(octet_length(body) + octet_length(facts)) FROM events WHERE session_id = ?',
    )
    .pluck();

  for (const id of listed('unmasked_sessions')) {
    const run = db.transaction(() => {
      remaskSession(db, id);
      strike('unmasked_sessions', id);
    });
    yield { bytes: sizeOf.get(id) ?? 0, run };
  }
  const files = listed('unmasked_files');
  if (files.includes('exports')) {
    const exported = exportsIn(dataDir);
    yield {
      bytes: exported.reduce((sum, file) => sum + statSync(file).size, 0),
      run() {
        exported.forEach(remaskExport);
        strike('unmasked_files', 'exports');
      },
    };
  }
  if (!files.includes('log')) return;
  yield {
    bytes: statSync(db.name).size / VACUUM_SPEEDUP,
    run() {
      remaskLastingValues(db);
      // Free pages, the gaps in used ones and the journal still have the old text.
      db.exec('VACUUM');
      if (db.pragma('wal_checkpoint(TRUNCATE)', { simple: true }) === 0) strike('unmasked_files', 'log');
    },
  };
}

/** Stops before a step that would take it past `budgetMs`: a hook that opens the log has a verdict to give. */
export function maskOldSecrets(db: Database, dataDir: string, budgetMs = Infinity): void {
  const deadline = performance.now() + budgetMs;
  for (const step of stepsLeft(db, dataDir)) {
    if (performance.now() + step.bytes / BYTES_PER_MS > deadline) return;
    step.run();
  }
}
