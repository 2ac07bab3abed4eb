// What happens when an observer reports an event that the log already has.
import type { FindingRow } from '../../src-shared/findings.ts';
import type { FinalVerdict, Verdict } from '../../src-shared/observations.ts';
import { ABILITIES } from '../../src-shared/observers.ts';
import type { KnownEvent } from '../store/event-log.ts';
import { type Submission, answersCall, passed, toolOf } from './submission.ts';
import { heedPrompt } from './boundaries.ts';
import { YES } from './client-prompts.ts';
import type { PipelineContext } from './context.ts';
import { cover } from './coverage.ts';
import { briefOf, type FlaggedEvent, type Enforcer } from './enforcer.ts';
import type { LiveSession } from './live-session.ts';
import { refNow } from './recorder.ts';

/** Records that a second observer has seen the event. */
export function addWitness(
  { session, observation: { body }, sighting, timestamp }: Submission,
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
  else if (sighting.stage !== 'imported' && session.unconfirmed.has(event.event_id))
    confirmImport(session, event, context);
}

/** A live observer has seen an imported event too, so it now counts in full. A session's start never does. */
function confirmImport(session: LiveSession, { event_id }: KnownEvent, { store, options }: PipelineContext): void {
  const subject = store.queries.subject(event_id);
  if (!subject || subject.body.kind === 'session_start') return;
  const { rulebook } = options.settings();
  session.unconfirmed.delete(event_id);
  session.absorb(subject, rulebook);
  if (subject.body.kind !== 'user_prompt') return;
  const place = session.placeOf(options, undefined);
  heedPrompt(store.log, refNow(session.record, event_id), subject.body.text, place, rulebook);
}

/** The verdict that a finding records. A hold that is on record and not open died with the monitor, and stays denied. */
function storedVerdictOf(lead: FindingRow): FinalVerdict {
  const { event_id: eventId, recommended, action, notice } = lead;
  return {
    eventId,
    recommended,
    action: action === 'ask' ? 'deny' : action,
    lead: briefOf(lead),
    ...(notice && { notice }),
  };
}

/**
 * The engine judges an event once. The policy is applied by the first observer that can enforce it, which need not be
 * the first that saw the event. After that the verdict changes only if a person has allowed the call since.
 */
export function reuseVerdict(
  { session, observation: { body, judged }, sighting, timestamp, heldSince, onlyWarns, canPrompt }: Submission,
  known: KnownEvent,
  context: PipelineContext,
  enforcer: Enforcer,
): Verdict {
  const { event_id: eventId, actor, trust_zone: zone } = known;
  const { stage, observer } = sighting;
  const { queries } = context.store;
  // A warning that was added to a request must be repeated in every later one, so old events need their verdict too.
  const needsVerdict = stage === 'pending' || ABILITIES[observer].seesModelTraffic;
  const lead = needsVerdict ? queries.leadFinding(eventId) : undefined;
  if (!lead) return passed(eventId);
  const { action } = lead;
  const stored = storedVerdictOf(lead);
  if (stage !== 'pending' || action === 'withhold') return stored;

  const about = { session: session.record, eventId, actor, zone, stage, timestamp };
  const event: FlaggedEvent = { about, lead, tool: toolOf(body), heldSince, onlyWarns, canPrompt };
  const gates = known.sightings.filter((each) => each.stage === 'pending').map((each) => each.observer);
  if (judged) return gates.length > 0 ? stored : enforcer.adopt(event, judged);
  // Only the first observer was given the redacted arguments. This one would run the call with its secrets.
  if (action === 'redact') return enforcer.denial(event);
  if (action === 'ask' && queries.wasPrompted(lead)) {
    if (canPrompt?.()) return enforcer.promptVerdict(event);
    // A tool's own server gets the call only after the person's yes.
    if (!ABILITIES[observer].seesConversation) {
      enforcer.endPrompt(event, YES);
      return passed(eventId);
    }
  }
  if (action === 'ask') return enforcer.joinHold(event);

  const ruling = enforcer.rule(session, lead.signals, queries.judged(eventId), stage);
  if (action === 'warn') {
    // The first observer may have warned only because it could not withhold.
    const canDoMore = ruling.action === 'withhold' && !onlyWarns && !gates.includes(observer);
    return canDoMore ? enforcer.carryOut(event, ruling) : stored;
  }
  const isAllowed = ruling.allowedBy.length > 0;
  // A program that reports its own steps may have asked in a milder mode than this gate's, so its ruling is not the last.
  const wasOnlyWatched = action === 'alert' && lead.triage === 'open' && !gates.includes(observer);
  const isFirstRuling = gates.every((gate) => wasOnlyWatched && ABILITIES[gate].isSelfReported);
  const hasChanged = isFirstRuling ? isAllowed || ruling.action !== action : isAllowed && action === 'deny';
  if (hasChanged) return enforcer.carryOut(event, ruling);
  return action === 'deny' ? { ...enforcer.denial(event), ...stored } : stored;
}
