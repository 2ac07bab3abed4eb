import { extract, type Place, type Subject } from '../engine/index.ts';
import type { Arrival } from './arrival.ts';
import { crossedBy } from './boundaries.ts';
import { circumstancesOf } from './circumstances.ts';
import type { PipelineContext } from './context.ts';
import { honeytokenIn } from './honeytokens.ts';
import { printWhatIsMasked } from './judged.ts';
import { servicesOf } from './own-services.ts';
import { newEventId } from './recorder.ts';

/** The engine's facts about an arrival, with those that only the pipeline knows. */
export function subjectOf(arrival: Arrival, place: Place, context: PipelineContext): Subject {
  const { session, observation, sighting } = arrival;
  const { body, pin } = observation;
  const actor = observation.actor ?? null;
  const { fingerprinter } = context.options;
  const { rulebook, upstreams } = context.options.settings();
  const raw = { id: newEventId(), actor, body, circumstances: circumstancesOf(arrival, context) };
  const pinned = pin === undefined ? undefined : context.store.pins.get(pin);
  const subject = extract(raw, {
    rulebook,
    state: session.state,
    place,
    fingerprinter,
    pinned,
    toolPins: context.store.toolPins,
  });
  const services = servicesOf(subject.body, upstreams);
  if (services.length > 0) subject.facts.services = services;
  const audited = context.options.audit?.(subject);
  if (audited) subject.facts.audit = audited;
  if (body.kind !== 'tool_call') return subject;
  printWhatIsMasked(body, subject, fingerprinter);
  // The MCP proxy hears no prompts, so it cannot say that a tool's ordinary job was not asked for.
  if (sighting.observer === 'mcp' && session.state.user.isEmpty) {
    for (const effect of subject.facts.effects ?? []) if (effect.act) delete effect.asked;
  }
  const { state, boundaries, streak } = session.record.standing;
  const crossed = crossedBy(subject, boundaries, rulebook);
  const honeytoken = honeytokenIn(body, subject, context);
  if (honeytoken) subject.facts.honeytoken = honeytoken;
  if (streak.length > 0) subject.facts.denied_in_a_row = streak.length;
  if (crossed.length > 0) subject.facts.crossed = crossed;
  if (state !== 'active' && sighting.stage === 'pending') subject.facts.standing = state;
  return subject;
}
