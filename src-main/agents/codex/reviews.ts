// The reviewer of `--approve-for-me` is shown an action and no call id, so its verdict is matched by the action.
import { LRUCache } from 'lru-cache';
import type { Observation } from '../../../src-shared/observations.ts';
import { type JsonObject, objectOf, parseJson, stringOf } from '../json.ts';
import { actionKey, decisionKey } from '../keys.ts';
import { type CallObservation, unwrapShell } from './calls.ts';

const ACTION_START = '\nPlanned action JSON:';
const ACTION_END = '\n>>> APPROVAL REQUEST END';

const latestCalls = new LRUCache<string, string>({ max: 2048 });

export function noteCalls(sessionId: string, calls: CallObservation[]): void {
  for (const { key, body } of calls) latestCalls.set(`${sessionId} ${key}`, body.call_id);
}

/** The last one, since the quoted conversation before it can say anything. */
function plannedAction(question: string): JsonObject {
  const start = question.lastIndexOf(ACTION_START);
  if (start < 0) return {};
  return objectOf(parseJson(question.slice(start + ACTION_START.length, question.lastIndexOf(ACTION_END))));
}

/** Nothing when the answer is no verdict, or the call is not known. */
export function observeVerdict(sessionId: string, question: string, answer: string): Observation[] {
  const { outcome, rationale } = objectOf(parseJson(answer));
  if (outcome !== 'allow' && outcome !== 'deny') return [];
  const { command, cmd, patch, arguments: given } = plannedAction(question);
  const code = unwrapShell(command ?? cmd) ?? patch;
  if (code === undefined && given === undefined) return [];
  const callId = latestCalls.get(`${sessionId} ${actionKey(code === undefined ? given : { command: code })}`);
  if (!callId) return [];
  const reason = stringOf(rationale);
  const flagged = outcome === 'deny';
  const key = decisionKey(callId);
  return [
    { key, sighting: key, body: { kind: 'classifier_decision', call_id: callId, flagged, ...(reason && { reason }) } },
  ];
}
