import type { Verification } from '../../src-shared/monitor-api.ts';
import { PLAIN_ROW } from './compression.ts';
import type { Database } from './database.ts';
import { cellsOf, chainHash, type EventRow, type SessionRecord, type WitnessRow } from './rows.ts';

type Fault = Omit<NonNullable<Verification['first_bad']>, 'session_id'>;

function* inChainOrder(db: Database, sessionId: string): Generator<EventRow | WitnessRow> {
  const rowsOf = <Row>(table: string, columns: string): IterableIterator<Row> =>
    db
      .prepare<[string], Row>(`SELECT ${columns} FROM ${table} WHERE session_id = ? ORDER BY position`)
      .iterate(sessionId);
  const witnesses = [...rowsOf<WitnessRow>('witnesses', '*')].reverse();
  for (const event of rowsOf<EventRow>('events', PLAIN_ROW)) {
    while ((witnesses.at(-1)?.position ?? Infinity) < event.position) yield* witnesses.splice(-1);
    yield event;
  }
  yield* witnesses.reverse();
}

function checkChain(db: Database, sessionId: string): { rows: number; fault?: Fault } {
  let rows = 0;
  let head = '';
  for (const row of inChainOrder(db, sessionId)) {
    const { event_id } = row;
    rows++;
    if (row.position !== rows) return { rows, fault: { position: rows, event_id, reason: 'a row is missing here' } };
    head = chainHash(head, cellsOf(row));
    if (row.row_hash !== head) return { rows, fault: { position: rows, event_id, reason: 'the row was changed' } };
  }
  const session = db
    .prepare<[string], Pick<SessionRecord, 'chain_head'>>('SELECT chain_head FROM sessions WHERE session_id = ?')
    .get(sessionId);
  if (session?.chain_head === head) return { rows };
  return { rows, fault: { position: rows + 1, event_id: null, reason: 'the chain does not end where it should' } };
}

/** Recomputes every session's hash chain, and stops at the first bad row. */
export function verifyChains(db: Database): Verification {
  return db.transaction((): Verification => {
    const sessionIds = db
      .prepare<[], string>('SELECT session_id FROM sessions UNION SELECT session_id FROM events')
      .pluck()
      .all();
    let total = 0;
    for (const session_id of sessionIds) {
      const { rows, fault } = checkChain(db, session_id);
      total += rows;
      if (fault) return { ok: false, sessions: sessionIds.length, rows: total, first_bad: { session_id, ...fault } };
    }
    return { ok: true, sessions: sessionIds.length, rows: total, first_bad: null };
  })();
}
