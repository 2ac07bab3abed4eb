import type { Action, Recommendation } from '../../src-shared/findings.ts';
import type { Verdict } from '../../src-shared/observations.ts';
import type { Subject } from '../engine/index.ts';
import type { LiveSession } from './live-session.ts';

/** A line of `events.sock`. */
export interface StreamedCall {
  kind: 'tool_call';
  event_id: string;
  session_id: string;
  agent: string;
  cwd: string | null;
  /** ISO 8601, to the millisecond. */
  timestamp: string;
  pid: number | null;
  tool: string;
  /** The hosts that the call names, to match with connections. */
  hosts: string[];
  recommended: Recommendation;
  action: Action;
}

export function streamedCallOf(
  { id, facts }: Subject,
  tool: string,
  { record: { session_id, agent, cwd }, pid }: LiveSession,
  timestamp: string,
  { recommended, action, hold }: Verdict,
): StreamedCall {
  const operands = facts.effects?.flatMap((effect) => effect.operands) ?? [];
  const hosts = [...new Set(operands.filter(({ role }) => role === 'host').map(({ value }) => value))];
  const call = { kind: 'tool_call', event_id: id, session_id, agent, cwd, timestamp } as const;
  return { ...call, pid: pid ?? null, tool, hosts, recommended, action: hold ? 'ask' : action };
}
