import type { Boundary } from '../../src-shared/decisions.ts';
import { OWN_SESSION } from '../../src-shared/sessions.ts';
import type { EventBody, LoggedEvent, Observer } from '../../src-shared/events.ts';
import type { Action, Finding, FindingRow } from '../../src-shared/findings.ts';
import type { RuleRow } from '../../src-shared/what-if.ts';
import type { Facts, Subject } from '../engine/facts.ts';
import type { Database, Statement } from './database.ts';
import { type EventRow, type SessionRecord, type StoredSession, sessionFrom } from './rows.ts';

const NO_LIMIT = -1;
export const MAX_ANCESTORS = 16;

type RuleRecord = Pick<RuleRow, 'rule_id' | 'hits' | 'would_stop' | 'false_positives'>;

const CORRECTED_ZONE = `coalesce(
  (SELECT max(corrected_zone) FROM witnesses w WHERE w.event_id = e.event_id), e.trust_zone) AS trust_zone`;

const LOGGED_EVENTS = `
  SELECT event_id, session_id, timestamp, parent_event_id, ${CORRECTED_ZONE}, content_hash, actor, body, observer,
    latency_us / 1000.0 AS latency_ms,
    (SELECT group_concat(observer) FROM witnesses w WHERE w.event_id = e.event_id) AS witnesses
  FROM events e`;

type LoggedRow = Omit<LoggedEvent, 'kind' | 'observers'> & {
  body: string;
  observer: Observer;
  witnesses: string | null;
};

function loggedEventFrom({ body, observer, witnesses, ...header }: LoggedRow): LoggedEvent {
  const observers = [...new Set([observer, ...((witnesses?.split(',') ?? []) as Observer[])])];
  return { ...header, ...(JSON.parse(body) as EventBody), observers };
}

type FoundRow = Pick<
  FindingRow,
  'session_id' | 'event_id' | 'timestamp' | 'agent' | 'cwd' | 'triage' | 'notice' | 'latency_ms'
> &
  Pick<EventRow, 'body' | 'stage'> & { action: Action };

function findingFrom({ body, stage, ...row }: FoundRow): FindingRow {
  const { kind: _kind, subject_event_id: _subject, ...finding } = JSON.parse(body) as Finding & { kind: string };
  return { ...finding, ...row, imported: stage === 'imported' };
}

export interface FindingFilter {
  session_id?: string;
  event_id?: string;
  finding_id?: string;
  alerts_only?: boolean;
  limit?: number;
}

/** Reads the log. Works on a read-only connection. */
export class Queries {
  readonly #db: Database;
  readonly #statements = new Map<string, unknown>();

  constructor(db: Database) {
    this.#db = db;
  }

  #prepare<Params extends unknown[], Row>(sql: string): Statement<Params, Row> {
    if (!this.#statements.has(sql)) this.#statements.set(sql, this.#db.prepare(sql));
    return this.#statements.get(sql) as Statement<Params, Row>;
  }

  session(sessionId: string): SessionRecord | undefined {
    const row = this.#prepare<[string], StoredSession>('SELECT * FROM sessions WHERE session_id = ?').get(sessionId);
    return row && sessionFrom(row);
  }

  sessions(limit = NO_LIMIT): SessionRecord[] {
    return this.#prepare<[number], StoredSession>(
      `SELECT * FROM sessions WHERE session_id <> '${OWN_SESSION}' ORDER BY last_event_at DESC, session_id LIMIT ?`,
    )
      .all(limit)
      .map(sessionFrom);
  }

  events(sessionId: string, limit = NO_LIMIT): LoggedEvent[] {
    return this.#prepare<[string, number], LoggedRow>(`${LOGGED_EVENTS} WHERE session_id = ? ORDER BY position LIMIT ?`)
      .all(sessionId, limit)
      .map(loggedEventFrom);
  }

  eventCount(): number {
    return this.#prepare<[], { count: number }>('SELECT count(*) AS count FROM events').get()?.count ?? 0;
  }

  event(eventId: string): LoggedEvent | undefined {
    const row = this.#prepare<[string], LoggedRow>(`${LOGGED_EVENTS} WHERE event_id = ?`).get(eventId);
    return row && loggedEventFrom(row);
  }

  /** What the engine was given of each observed event, in order. */
  *subjects(sessionId: string, upToPosition = Number.MAX_SAFE_INTEGER): Generator<Subject> {
    const rows = this.#prepare<
      [string, number],
      Pick<EventRow, 'event_id' | 'actor' | 'trust_zone' | 'body' | 'facts'>
    >(
      `SELECT event_id, actor, ${CORRECTED_ZONE}, body, facts FROM events e
       WHERE session_id = ? AND position <= ? AND kind NOT IN ('finding', 'intervention') ORDER BY position`,
    );
    for (const { event_id, actor, trust_zone, body, facts } of rows.iterate(sessionId, upToPosition)) {
      yield { id: event_id, actor, zone: trust_zone, body: JSON.parse(body), facts: JSON.parse(facts) };
    }
  }

  /** The facts of the calls that name an earlier event. */
  linkedFacts(sessionId: string): Map<string, Facts> {
    const rows = this.#prepare<[string], Pick<EventRow, 'event_id' | 'facts'>>(
      `SELECT event_id, facts FROM events WHERE session_id = ? AND kind = 'tool_call'
       AND (instr(facts, '"event_id"') OR instr(facts, '"made_by"') OR instr(facts, '"source"'))`,
    ).all(sessionId);
    return new Map(rows.map(({ event_id, facts }) => [event_id, JSON.parse(facts)]));
  }

  boundaries(sessionId?: string): Boundary[] {
    return this.#prepare<[{ id: string | null }], { value: string }>(
      `SELECT value FROM sessions, json_each(standing, '$.boundaries') WHERE @id IS NULL OR session_id = @id
       ORDER BY last_event_at DESC`,
    )
      .all({ id: sessionId ?? null })
      .map(({ value }) => JSON.parse(value));
  }

  /** What a fork took over from the sessions before it, oldest first. */
  *inheritedSubjects({ forked_from, forked_at }: SessionRecord, depth = 0): Generator<Subject> {
    const parent = forked_from === null || depth > MAX_ANCESTORS ? undefined : this.session(forked_from);
    if (!parent) return;
    yield* this.inheritedSubjects(parent, depth + 1);
    yield* this.subjects(parent.session_id, forked_at ?? undefined);
  }

  ruleRecords(): RuleRecord[] {
    return this.#prepare<[], RuleRecord>(
      `SELECT rule_id, count(*) AS hits, sum(would_stop) AS would_stop, sum(triage = 'false_positive') AS false_positives
       FROM findings GROUP BY rule_id`,
    ).all();
  }

  /** The first finding that was made on an event. */
  leadFinding(eventId: string): FindingRow | undefined {
    return this.findings({ event_id: eventId }).at(-1);
  }

  /** Newest first. */
  findings({ session_id, event_id, finding_id, alerts_only, limit = NO_LIMIT }: FindingFilter): FindingRow[] {
    const conditions = [
      session_id !== undefined && 'f.session_id = @session_id',
      event_id !== undefined && 'f.event_id = @event_id',
      finding_id !== undefined && 'f.finding_id = @finding_id',
      alerts_only && 'f.is_alert',
    ].filter(Boolean);
    return this.#prepare<[FindingFilter], FoundRow>(
      `SELECT f.session_id, f.event_id, f.action, f.triage, f.notice, e.timestamp, e.stage, e.body, s.agent, s.cwd,
           (SELECT latency_us / 1000.0 FROM events WHERE event_id = f.event_id) AS latency_ms
         FROM findings f JOIN events e USING (seq) LEFT JOIN sessions s ON s.session_id = f.session_id
         WHERE ${conditions.join(' AND ') || 'TRUE'} ORDER BY f.seq DESC LIMIT @limit`,
    )
      .all({ session_id, event_id, finding_id, limit })
      .map(findingFrom);
  }
}
