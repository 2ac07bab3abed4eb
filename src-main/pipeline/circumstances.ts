import type { Circumstances } from '../engine/index.ts';
import { approvalFor, unansweredIn } from './approvals.ts';
import type { Arrival } from './arrival.ts';
import type { PipelineContext } from './context.ts';
import { noteLoss } from './coverage.ts';

/** What the engine cannot see in an event itself: what became of its call, and of the session's observers. */
export function circumstancesOf(arrival: Arrival, context: PipelineContext): Circumstances {
  const { session, observation, isHearsay } = arrival;
  const { body } = observation;
  const { log, queries } = context.store;
  const mayGrant = !(isHearsay && session.isVouchedFor);
  if (body.kind === 'user_prompt') return mayGrant ? { unanswered: unansweredIn(session, context) } : {};
  const { coverage } = session.record;
  if (body.kind === 'classifier_decision') {
    const event_id = session.eventOfCall(body.call_id);
    if (!event_id) return {};
    return { own_verdict: { event_id, recommended: queries.leadFinding(event_id)?.recommended ?? 'allow' } };
  }
  if (body.kind !== 'tool_result' || body.call_id === null) return {};
  const call = session.state.callOf(body);
  // Clients call no hook for a call that they refuse themselves, nor for some that touch only their own state.
  const hadEffects =
    call !== undefined && !body.is_error && call.facts.effects?.some(({ traits }) => !traits.includes('delegated'));
  const ranUngated = coverage.calls > coverage.calls_gated && hadEffects === true && log.gatesOf(call.id).length === 0;
  const approved = mayGrant ? approvalFor(body, arrival, context) : undefined;
  return { lost_observer: noteLoss(coverage, ranUngated, Date.now()), approved };
}
