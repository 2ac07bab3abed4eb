import type { Supervision } from './decisions.ts';
import type { Observer } from './events.ts';

/** The id of the log of changes to Ember's own settings. It is traced like a session, and not listed as one. */
export const OWN_SESSION = 'ember';

export type Fidelity = 'full_fidelity' | 'degraded_static_only' | 'degraded_dynamic_only' | 'failed';

/** How much of a session each observer saw. */
export interface Coverage {
  observers: Observer[];
  calls: number;
  /** Calls that were judged before they could run. */
  calls_gated: number;
  /** Calls that had effects and ran without that. */
  calls_missed: number;
  results: number;
  results_in_transcript: number;
  tool_definitions: boolean;
  /** Results so recent that the transcript may still bring them, by event id, with the time in milliseconds. */
  awaiting_transcript: Record<string, number>;
  /** The latest reason that each observer gave for missing something. */
  gaps: Partial<Record<Observer, string>>;
  /** What was watching and has stopped: the proxy or hook, or the transcript. */
  lost: ('gate' | 'transcript')[];
}

/** A row of `sessions`. */
export interface SessionRow {
  session_id: string;
  agent: string;
  cwd: string | null;
  /** The root of the repository that `cwd` belongs to, or else `cwd`. */
  project: string | null;
  fidelity: Fidelity;
  /** Why the fidelity is not full; null when it is. */
  fidelity_reason: string | null;
  /** What to do about it, where something can be done. */
  fidelity_fix: string | null;
  observers: Observer[];
  can_stop: boolean;
  lost: Coverage['lost'];
  /** Only the proxy does, so without it a poisoned description goes unseen. */
  sees_tool_definitions: boolean;
  model: string | null;
  forked_from: string | null;
  state: Supervision['state'];
  threat: Supervision['threat'];
  started_at: string;
  last_event_at: string;
  events: number;
  calls: number;
  alerts: number;
  stops: number;
}
