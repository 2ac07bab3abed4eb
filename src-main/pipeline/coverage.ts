import type { EventKind, Observer } from '../../src-shared/events.ts';
import type { Coverage, Fidelity, SessionRow } from '../../src-shared/sessions.ts';
import type { Sighting } from '../store/event-log.ts';
import type { SessionRecord } from '../store/rows.ts';

/** How long a result may take to reach the transcript before the watcher counts as having missed it. */
const TRANSCRIPT_LAG_MS = 15_000;
const GATES: readonly Observer[] = ['proxy', 'hook'];

export const emptyCoverage = (): Coverage => ({
  observers: [],
  calls: 0,
  calls_gated: 0,
  results: 0,
  results_in_transcript: 0,
  tool_definitions: false,
  awaiting_transcript: {},
  gaps: {},
});

export interface Covered {
  eventId: string;
  kind: EventKind;
  /** False for a `tool_result` that the client added without a call. */
  answersCall: boolean;
  earlier: readonly Sighting[];
}

const stillAwaited = (coverage: Coverage, now: number): [string, number][] =>
  Object.entries(coverage.awaiting_transcript).filter(([, time]) => now - time < TRANSCRIPT_LAG_MS);

export function cover(coverage: Coverage, event: Covered, { observer, stage }: Sighting, now: number): void {
  const isNew = event.earlier.length === 0;
  if (!coverage.observers.includes(observer)) coverage.observers.push(observer);
  if (event.kind === 'mcp_registration' && observer === 'proxy') coverage.tool_definitions = true;
  if (event.kind === 'tool_call') {
    if (isNew) coverage.calls++;
    if (stage === 'pending' && !event.earlier.some((each) => each.stage === 'pending')) coverage.calls_gated++;
  }
  if (!event.answersCall) return;
  if (isNew) coverage.results++;
  if (observer === 'transcript') {
    coverage.results_in_transcript++;
    delete coverage.awaiting_transcript[event.eventId];
  } else if (isNew && coverage.observers.includes('transcript')) {
    coverage.awaiting_transcript = Object.fromEntries([...stillAwaited(coverage, now), [event.eventId, now]]);
  }
}

function transcriptShortfall(coverage: Coverage, now: number): string | undefined {
  if (!coverage.observers.includes('transcript')) return 'No transcript of this session was found.';
  const missed = coverage.results - coverage.results_in_transcript - stillAwaited(coverage, now).length;
  return coverage.gaps.transcript ?? (missed > 0 ? `The transcript lacks ${missed} of the results.` : undefined);
}

function gateShortfall({ observers, calls, calls_gated, gaps }: Coverage): string | undefined {
  if (!observers.some((observer) => GATES.includes(observer))) {
    return 'The session did not pass through Ember, so its calls could not be stopped.';
  }
  const missed = calls - calls_gated;
  return gaps.proxy ?? gaps.hook ?? (missed > 0 ? `${missed} of ${calls} calls ran before Ember saw them.` : undefined);
}

/** Fidelity is about whether an observer missed something, not whether it is still running. */
function fidelityOf(coverage: Coverage, now: number): { fidelity: Fidelity; reasons: (string | undefined)[] } {
  const gate = gateShortfall(coverage);
  const transcript = transcriptShortfall(coverage, now);
  const reasons = [gate, transcript];
  if (!transcript) return { fidelity: gate ? 'degraded_static_only' : 'full_fidelity', reasons };
  const gateWorks = coverage.observers.some((observer) => GATES.includes(observer) && !coverage.gaps[observer]);
  return { fidelity: gateWorks ? 'degraded_dynamic_only' : 'failed', reasons };
}

export function sessionRowOf(session: SessionRecord, now: number): SessionRow {
  const { session_id, agent, cwd, model, started_at, last_event_at, events, alerts, stops, coverage } = session;
  const { fidelity, reasons } = fidelityOf(coverage, now);
  return {
    session_id,
    agent,
    cwd,
    fidelity,
    fidelity_reason: reasons.filter(Boolean).join(' ') || null,
    observers: coverage.observers,
    can_stop: coverage.observers.some((observer) => GATES.includes(observer)),
    model,
    started_at,
    last_event_at,
    events,
    calls: coverage.calls,
    alerts,
    stops,
  };
}
