// The answer to a caller of the check API. The caller may be following an attacker by now, so it is told no rule and no
// score that would help it to find a way around.
import type { Recommendation } from '../../../src-shared/findings.ts';
import type { Severity } from '../../../src-shared/severity.ts';
import type { StepAnswer, StepReport } from '../../../src-shared/steps.ts';
import { digest } from '../../agents/keys.ts';

export type Decision = 'allow' | 'review' | 'deny';

const SENTENCES: Record<Decision, string> = {
  allow: 'Ember has no objection.',
  review: 'Ask the user before going on.',
  deny: 'Do not go on, and tell the user.',
};
const SEVERITY_OF: Record<Decision, Severity> = { allow: 'info', review: 'high', deny: 'critical' };

export interface Advice {
  decision: Decision;
  /** Callers written for InnerWarden read `recommendation` and `explanation`, which repeat `decision` and `reason`. */
  recommendation: Decision;
  reason: string;
  explanation: string;
  severity: Severity;
  /** The event, by which the operator finds the analysis. */
  case_id: string | null;
}

/** What Ember could not judge or read is never called clean. */
export const decisionFor = (recommended: Recommendation, isUnread: boolean): Decision =>
  recommended === 'deny' ? 'deny' : recommended === 'allow' && !isUnread ? 'allow' : 'review';

function decisionOf({ event_id, recommended, action, is_unread = false }: StepAnswer): Decision {
  if (event_id === null) return 'review';
  const isAllowedByPerson = recommended !== 'allow' && action === 'allow';
  return isAllowedByPerson ? 'allow' : decisionFor(recommended, is_unread);
}

export function adviceOf(answer: StepAnswer): Advice {
  const decision = decisionOf(answer);
  const reason = SENTENCES[decision];
  const severity = SEVERITY_OF[decision];
  return { decision, recommendation: decision, reason, explanation: reason, severity, case_id: answer.event_id };
}

/** One day's checks for one folder are logged as one session, but each is judged without the others. */
export function checkOf(command: string, cwd: string): StepReport {
  const id = `checks-${new Date().toISOString().slice(0, 10)}-${digest(cwd).slice(0, 8)}`;
  return { session: { id, agent: 'check', cwd }, observer: 'api', step: { kind: 'check', command } };
}
