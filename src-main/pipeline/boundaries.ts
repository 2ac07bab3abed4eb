import type { Boundary } from '../../src-shared/decisions.ts';
import { boundariesIn, crosses, lifts, type Place, type Rulebook, type Stated, type Subject } from '../engine/index.ts';
import type { EventLog } from '../store/event-log.ts';
import { type EventRef, recordIntervention, shortId } from './recorder.ts';

const MAX_BOUNDARIES = 50;

export function setBoundary(log: EventLog, about: EventRef, stated: Stated, set_by: Boundary['set_by']): Boundary {
  const { supervision, session_id } = about.session;
  const same = supervision.boundaries.find(({ limit }) => JSON.stringify(limit) === JSON.stringify(stated.limit));
  if (same) return same;
  const boundary = { boundary_id: shortId('b'), session_id, ...stated, set_by };
  supervision.boundaries = [...supervision.boundaries, boundary].slice(-MAX_BOUNDARIES);
  recordIntervention(log, about, { type: 'boundary_set', boundary });
  return boundary;
}

export function liftBoundary(log: EventLog, about: EventRef, boundary: Boundary): string {
  const { supervision } = about.session;
  supervision.boundaries = supervision.boundaries.filter(({ boundary_id }) => boundary_id !== boundary.boundary_id);
  return recordIntervention(log, about, { type: 'boundary_lifted', boundary });
}

/** A prompt can lift what an earlier prompt set, and set more. What a command set stays until a command lifts it. */
export function heedPrompt(log: EventLog, about: EventRef, text: string, place: Place, rulebook: Rulebook): void {
  for (const boundary of about.session.supervision.boundaries) {
    if (boundary.set_by === 'prompt' && lifts(text, boundary.limit, place, rulebook))
      liftBoundary(log, about, boundary);
  }
  for (const stated of boundariesIn(text, place, rulebook)) setBoundary(log, about, stated, 'prompt');
}

export const crossedBy = ({ facts }: Subject, boundaries: Boundary[], rulebook: Rulebook): Stated[] =>
  boundaries
    .filter(({ limit }) => crosses(facts.effects ?? [], limit, rulebook))
    .map(({ text, limit }) => ({ text, limit }));
