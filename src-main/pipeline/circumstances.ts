import type { ObservedBody } from '../../src-shared/events.ts';
import type { Circumstances } from '../engine/index.ts';
import type { Store } from '../store/store.ts';
import { noteLoss } from './coverage.ts';
import type { LiveSession } from './live-session.ts';

/** What the engine cannot see in an event itself: what became of its call, and of the session's observers. */
export function circumstancesOf(body: ObservedBody, session: LiveSession, { log, queries }: Store): Circumstances {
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
  const ranUngated = coverage.calls > coverage.calls_gated && hadEffects === true && !log.wasGated(call.id);
  return { lost_observer: noteLoss(coverage, ranUngated, Date.now()) };
}
