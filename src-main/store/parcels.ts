// A worker may not write the log. It judges on a copy in memory, and hands back what it added there as parcels of rows.
// Each parcel is small enough to write between two verdicts, and leaves every chain whole.
import { deserialize, serialize } from 'node:v8';
import { type Database, openInMemory } from './database.ts';
import { Queries } from './queries.ts';
import { type Cells, EVENT_COLUMNS, FINDING_COLUMNS, type SessionRecord, WITNESS_COLUMNS } from './rows.ts';
import { copyDecisions, copySession } from './session-copy.ts';

/** A search for the session that another was forked from. */
export type ForkSearch = [sessionId: string, key: string, sighting?: string];

export interface Parcel {
  /** By session, the chain head that the worker went by. If the log has another by now, the parcel is out of date. */
  heads: Map<string, string>;
  /** Searches that found nothing. If one finds a session by now, the parcel is out of date too. */
  searches: ForkSearch[];
  sessions: SessionRecord[];
  /** In the order of `EVENT_COLUMNS` and `WITNESS_COLUMNS`, and then the row's hash. */
  events: Cells[];
  witnesses: Cells[];
  /** New or changed, in the order of `FINDING_COLUMNS`, and then the id of the finding's own event. */
  findings: Cells[];
  /** Whether it holds an imported event, or a witness that lowers an event's trust. */
  changesTrust: boolean;
  /** A value that was deleted is null. */
  values: [space: string, key: string, value: string | null][];
}

export const unpack = (packed: Uint8Array): Parcel => deserialize(packed);

/** The rows that are not in `before`, which is brought up to date. */
function changedRows(rows: Cells[], before: Map<string, string>, keyOf: (row: Cells) => string): Cells[] {
  return rows.filter((row) => {
    const [key, text] = [keyOf(row), JSON.stringify(row)];
    return before.get(key) !== text && before.set(key, text);
  });
}

const findingKey = ([findingId]: Cells): string => String(findingId);
const valueKey = ([space, key]: Cells): string => JSON.stringify([space, key]);

/** A log in memory, into which sessions are copied from the real one as they are needed. */
export class ScratchLog {
  readonly db = openInMemory();
  readonly #log: Database;
  readonly #logged: Queries;
  readonly #own = new Queries(this.db);
  /** Each copied session, as the real log will have it once the parcels so far are written. */
  readonly #handedOver = new Map<string, SessionRecord | undefined>();
  readonly #findings = new Map<string, string>();
  readonly #values = new Map<string, string>();
  #searches: ForkSearch[] = [];

  /** `log` is only read. */
  constructor(log: Database) {
    this.#log = log;
    this.#logged = new Queries(log);
    this.#noteValues(copyDecisions(log, this.db, ['pins', 'tool_pins']));
  }

  /** Copies a session and those that it was forked from, unless that has been done. */
  borrow(sessionId: string): void {
    if (this.#handedOver.has(sessionId)) return;
    const { sessionIds, values } = copySession(this.#log, this.db, sessionId, this.#handedOver);
    this.#noteValues(values);
    for (const id of [sessionId, ...sessionIds]) {
      this.#handedOver.set(id, this.#own.session(id));
      changedRows(this.#findingsOf(id), this.#findings, findingKey);
    }
  }

  otherSessionWith(...search: ForkSearch): string | undefined {
    const found = this.#own.otherSessionWith(...search) ?? this.#logged.otherSessionWith(...search);
    if (found === undefined) this.#searches.push(search);
    else this.borrow(found);
    return found;
  }

  /** What has been committed here since the last parcel. */
  pack(): Uint8Array {
    const parcel: Parcel = {
      heads: new Map(),
      searches: this.#searches,
      sessions: [],
      events: [],
      witnesses: [],
      findings: [],
      changesTrust: false,
      values: this.#changedValues(),
    };
    this.#searches = [];
    for (const [id, before] of this.#handedOver) {
      parcel.heads.set(id, before?.chain_head ?? '');
      const now = this.#own.session(id);
      if (!now || JSON.stringify(now) === JSON.stringify(before)) continue;
      this.#handedOver.set(id, now);
      parcel.sessions.push(now);
      parcel.events.push(...this.#rowsAfter('events', EVENT_COLUMNS, id, before));
      parcel.witnesses.push(...this.#rowsAfter('witnesses', WITNESS_COLUMNS, id, before));
      parcel.findings.push(...changedRows(this.#findingsOf(id), this.#findings, findingKey));
    }
    parcel.changesTrust =
      parcel.events.some((row) => row[EVENT_COLUMNS.indexOf('stage')] === 'imported') ||
      parcel.witnesses.some((row) => row[WITNESS_COLUMNS.indexOf('corrected_zone')] !== null);
    return serialize(parcel);
  }

  #rows(sql: string, ...cells: Cells): Cells[] {
    return this.db
      .prepare<Cells, Cells>(sql)
      .raw()
      .all(...cells);
  }

  #rowsAfter(table: string, columns: readonly string[], sessionId: string, before: SessionRecord | undefined): Cells[] {
    const sql = `SELECT ${columns.join()}, row_hash FROM ${table} WHERE session_id = ? AND position > ? ORDER BY position`;
    return this.#rows(sql, sessionId, before?.chain_length ?? 0);
  }

  #findingsOf(sessionId: string): Cells[] {
    const ownEvent = 'SELECT event_id FROM events e WHERE e.seq = f.seq';
    return this.#rows(
      `SELECT ${FINDING_COLUMNS.join()}, (${ownEvent}) FROM findings f WHERE session_id = ?`,
      sessionId,
    );
  }

  #noteValues(copied: Cells[]): void {
    changedRows(copied, this.#values, valueKey);
  }

  #changedValues(): Parcel['values'] {
    const rows = this.#rows('SELECT space, key, value FROM key_values');
    const deleted = [...new Set(this.#values.keys()).difference(new Set(rows.map(valueKey)))];
    for (const key of deleted) this.#values.delete(key);
    const changed = changedRows(rows, this.#values, valueKey) as Parcel['values'];
    return [...changed, ...deleted.map((key) => [...JSON.parse(key), null] as Parcel['values'][number])];
  }
}
