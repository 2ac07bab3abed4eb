import { LRUCache } from 'lru-cache';
import type { SessionRef } from '../../src-shared/observations.ts';
import { textKey } from '../agents/keys.ts';
import type { Subject } from '../engine/facts.ts';
import type { Rulebook } from '../engine/rules/rulebook.ts';
import { SessionState } from '../engine/session-state.ts';
import type { EventLog } from '../store/event-log.ts';
import type { Queries } from '../store/queries.ts';
import type { SessionRecord } from '../store/rows.ts';
import { emptyCoverage } from './coverage.ts';

const MAX_SESSIONS_IN_MEMORY = 64;
const IDLE_MS = 30 * 60_000;

export class LiveSession {
  readonly record: SessionRecord;
  readonly state = new SessionState();
  readonly #latest = new Map<string | null, string>();
  /** Calls that may start a subagent, by its prompt: the wire does not say which call did. */
  readonly #delegations = new LRUCache<string, string>({ max: 64 });

  constructor(record: SessionRecord) {
    this.record = record;
  }

  /** The event that most plausibly led to this one. */
  causeOf({ body, actor }: Subject): string | undefined {
    if (body.kind === 'tool_result') return this.state.callOf(body)?.id ?? this.#latest.get(actor);
    const delegation = body.kind === 'subagent_invocation' ? this.#delegations.get(textKey(body.text)) : undefined;
    return delegation ?? this.#latest.get(actor) ?? this.#latest.get(null);
  }

  absorb(subject: Subject, rulebook: Rulebook): void {
    this.state.absorb(subject, rulebook);
    this.#latest.set(subject.actor, subject.id);
    const input = subject.body.kind === 'tool_call' ? subject.body.input : undefined;
    if (typeof input === 'object' && input !== null && 'prompt' in input && typeof input.prompt === 'string') {
      this.#delegations.set(textKey(input.prompt), subject.id);
    }
  }
}

const newRecord = (ref: SessionRef, timestamp: string): SessionRecord => ({
  session_id: ref.id,
  agent: ref.agent,
  cwd: null,
  home: null,
  model: null,
  started_at: timestamp,
  last_event_at: timestamp,
  events: 0,
  alerts: 0,
  stops: 0,
  coverage: emptyCoverage(),
  chain_length: 0,
  chain_head: '',
});

/** The sessions in memory. One that was dropped is rebuilt from the log, so forgetting loses nothing. */
export class LiveSessions {
  readonly #log: EventLog;
  readonly #queries: Queries;
  readonly #rulebook: () => Rulebook;
  readonly #sessions = new LRUCache<string, LiveSession>({
    max: MAX_SESSIONS_IN_MEMORY,
    ttl: IDLE_MS,
    ttlAutopurge: true,
    updateAgeOnGet: true,
  });

  constructor(log: EventLog, queries: Queries, rulebook: () => Rulebook) {
    this.#rulebook = rulebook;
    this.#log = log;
    this.#queries = queries;
  }

  open(ref: SessionRef, timestamp: string): LiveSession {
    const session = this.#sessions.get(ref.id) ?? this.#load(ref, timestamp);
    session.record.cwd ??= ref.cwd ?? null;
    session.record.home ??= ref.home ?? null;
    session.record.model ??= ref.model ?? null;
    return session;
  }

  forget(sessionId: string): void {
    this.#sessions.delete(sessionId);
  }

  forgetAll(): void {
    this.#sessions.clear();
  }

  #load(ref: SessionRef, timestamp: string): LiveSession {
    const stored = this.#log.unsaved(ref.id) ?? this.#queries.session(ref.id);
    const session = new LiveSession(stored ?? newRecord(ref, timestamp));
    if (stored) for (const subject of this.#queries.subjects(ref.id)) session.absorb(subject, this.#rulebook());
    this.#sessions.set(ref.id, session);
    return session;
  }
}
