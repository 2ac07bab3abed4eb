// What happens when an observer reports an event that the log already has.
import type { Verdict } from '../../src-shared/observations.ts';
import type { KnownEvent } from '../store/event-log.ts';
import { type Arrival, answersCall, passed, toolOf } from './arrival.ts';
import { heedPrompt } from './boundaries.ts';
import type { PipelineContext } from './context.ts';
import { cover } from './coverage.ts';
import { briefOf, type Case, type Enforcer } from './enforcer.ts';
import { judgedIn } from './judged.ts';
import type { LiveSession } from './live-session.ts';
import { anchorNow } from './recorder.ts';

export function witness(
  { session, observation: { body }, sighting, timestamp }: Arrival,
  event: KnownEvent,
  context: PipelineContext,
): void {
  const { record } = session;
  // A later observer may lower an event's trust, and never raise it.
  const demoted = event.trust_zone === 'user_input' && body.kind !== 'user_prompt';
  context.store.log.write(record, () => {
    const corrected_zone = demoted ? 'workspace_local' : null;
    context.store.log.witness(record, { event_id: event.event_id, timestamp, ...sighting, corrected_zone });
    const covered = { eventId: event.event_id, kind: event.kind, answersCall: answersCall(body) };
    cover(record.coverage, { ...covered, earlier: event.sightings }, sighting, Date.now());
  });
  if (demoted) context.sessions.forget(record.session_id);
  else if (sighting.stage !== 'imported' && session.hearsay.has(event.event_id)) believe(session, event, context);
}

/** A live observer has confirmed an imported event. How a session began is not taken from an import even then. */
function believe(session: LiveSession, { event_id }: KnownEvent, { store, options }: PipelineContext): void {
  const subject = store.queries.subject(event_id);
  if (!subject || subject.body.kind === 'session_start') return;
  const { rulebook } = options.settings();
  session.hearsay.delete(event_id);
  session.absorb(subject, rulebook);
  if (subject.body.kind !== 'user_prompt') return;
  const place = session.placeOf(options, undefined);
  heedPrompt(store.log, anchorNow(session.record, event_id), subject.body.text, place, rulebook);
}

/** An event is judged once, and ruled on by the first observer that can act. Only a person changes that. */
export function reuseVerdict(
  { session, observation: { body, judged }, sighting, timestamp, heldSince }: Arrival,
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
  const gates = known.sightings.filter((each) => each.stage === 'pending').map((each) => each.observer);
  if (judged) return gates.length > 0 ? stored : enforcer.ratify(event, judged);
  // The redacted arguments were for the first observer. Another would run the call whole.
  if (action === 'redact') return enforcer.pending(event, undefined);
  // A hold that is not open any more died with the monitor, and stays denied.
  if (action === 'ask') return enforcer.pending(event, context.holds.waiterFor(finding_id));
  const ruling = enforcer.rule(session, lead.signals, judgedIn(context.store.queries, eventId), stage);
  const isAllowed = ruling.allowedBy.length > 0;
  // A program that reports its own steps may have asked in a milder mode than this gate's.
  const wasOnlyWatched = action === 'alert' && lead.triage === 'open' && !gates.includes(observer);
  const isFirstRuling = gates.every((gate) => wasOnlyWatched && gate === 'api');
  const isNews = isFirstRuling ? isAllowed || ruling.action !== action : isAllowed && action === 'deny';
  if (isNews) return enforcer.carryOut(event, ruling);
  return action === 'deny' ? { ...enforcer.pending(event, undefined), ...stored } : stored;
}
