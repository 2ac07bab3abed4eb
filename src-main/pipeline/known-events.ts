// What happens when an observer reports an event that the log already has.
import type { Verdict } from '../../src-shared/observations.ts';
import type { KnownEvent } from '../store/event-log.ts';
import { type Arrival, answersCall, passed, toolOf } from './arrival.ts';
import type { PipelineContext } from './context.ts';
import { cover } from './coverage.ts';
import { briefOf, type Case, type Enforcer } from './enforcer.ts';

export function witness(
  { session: { record }, observation: { body }, sighting, timestamp }: Arrival,
  event: KnownEvent,
  context: PipelineContext,
): void {
  // A later observer may lower an event's trust, and never raise it.
  const demoted = event.trust_zone === 'user_input' && body.kind !== 'user_prompt';
  context.store.log.write(record, () => {
    const corrected_zone = demoted ? 'workspace_local' : null;
    context.store.log.witness(record, { event_id: event.event_id, timestamp, ...sighting, corrected_zone });
    const covered = { eventId: event.event_id, kind: event.kind, answersCall: answersCall(body) };
    cover(record.coverage, { ...covered, earlier: event.sightings }, sighting, Date.now());
  });
  if (demoted) context.sessions.forget(record.session_id);
}

/** An event is judged once, and ruled on by the first observer that can act. Only a person changes that. */
export function reuseVerdict(
  { session, observation: { body }, sighting, timestamp, heldSince }: Arrival,
  known: KnownEvent,
  context: PipelineContext,
  enforcer: Enforcer,
): Verdict {
  const { event_id: eventId, actor, trust_zone: zone } = known;
  const { stage, observer } = sighting;
  // The proxy asks about history too, since it must repeat each rewrite for good.
  const lead = stage === 'pending' || observer === 'proxy' ? context.store.queries.leadFinding(eventId) : undefined;
  if (!lead) return passed(eventId);
  const { recommended, action, notice, finding_id } = lead;
  const stored = { eventId, recommended, action, lead: briefOf(lead), ...(notice && { notice }) };
  if (stage !== 'pending' || action === 'warn' || action === 'withhold') return stored;

  const anchor = { session: session.record, eventId, actor, zone, stage, timestamp };
  const event: Case = { anchor, lead, tool: toolOf(body), heldSince };
  // The redacted arguments were for the first observer. Another would run the call whole.
  if (action === 'redact') return enforcer.pending(event, undefined);
  // A hold that is not open any more died with the monitor, and stays denied.
  if (action === 'ask') return enforcer.pending(event, context.holds.waiterFor(finding_id));
  const ruling = enforcer.rule(session, lead.signals, known.kind, stage);
  const wasGated = known.sightings.some((each) => each.stage === 'pending');
  const isNews = wasGated ? action === 'deny' && ruling.allowedBy.length > 0 : ruling.action !== action;
  if (isNews) return enforcer.carryOut(event, ruling);
  return action === 'deny' ? { ...enforcer.pending(event, undefined), ...stored } : stored;
}
