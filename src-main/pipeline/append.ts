import { type Subject, toolsToPinOf } from '../engine/index.ts';
import type { Store } from '../store/store.ts';
import { type Arrival, answersCall } from './arrival.ts';
import { cover } from './coverage.ts';

/** Logs a new event, with what it covers and pins. */
export function appendArrival(
  { session, observation, sighting, timestamp, inputPrint, isHearsay, startedAt }: Arrival,
  subject: Subject,
  { log, pins, toolPins }: Store,
): void {
  const { record } = session;
  const { key, parentKey, pin } = observation;
  const { id, actor, zone, body } = subject;
  const isImported = sighting.stage === 'imported';
  const facts = isImported && !isHearsay ? { ...subject.facts, own_history: true } : subject.facts;
  const covered = { eventId: id, kind: body.kind, answersCall: answersCall(body), earlier: [] };
  cover(record.coverage, covered, sighting, Date.now());
  log.write(record, () => {
    const namedParent = parentKey ? log.latestWithKey(record.session_id, parentKey) : undefined;
    log.append(record, {
      event_id: id,
      timestamp,
      parent_event_id: namedParent ?? session.causeOf(subject) ?? null,
      trust_zone: zone,
      actor,
      key,
      ...sighting,
      input_print: inputPrint ?? null,
      latency_us: Math.round((performance.now() - startedAt) * 1000),
      body,
      facts,
    });
    if (isImported) return;
    if (pin !== undefined) pins.set(pin, body);
    for (const [name, tool] of toolsToPinOf(subject, session.state.tools)) toolPins.set(name, tool);
  });
}
