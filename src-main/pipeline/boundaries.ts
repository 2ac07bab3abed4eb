import type { Boundary } from '../../src-shared/decisions.ts';
import { boundariesIn, crosses, lifts, type Place, type Rulebook, type Stated, type Subject } from '../engine/index.ts';
import type { EventLog } from '../store/event-log.ts';
import { type Anchor, recordIntervention, shortId } from './recorder.ts';

const MAX_BOUNDARIES = 50;

export function setBoundary(log: EventLog, anchor: Anchor, stated: Stated, set_by: Boundary['set_by']): Boundary {
  const { standing, session_id } = anchor.session;
  const same = standing.boundaries.find(({ limit }) => JSON.stringify(limit) === JSON.stringify(stated.limit));
  if (same) return same;
  const boundary = { boundary_id: shortId('b'), session_id, ...stated, set_by };
  standing.boundaries = [...standing.boundaries, boundary].slice(-MAX_BOUNDARIES);
  recordIntervention(log, anchor, { type: 'boundary_set', boundary });
  return boundary;
}

export function liftBoundary(log: EventLog, anchor: Anchor, boundary: Boundary): string {
  const { standing } = anchor.session;
  standing.boundaries = standing.boundaries.filter(({ boundary_id }) => boundary_id !== boundary.boundary_id);
  return recordIntervention(log, anchor, { type: 'boundary_lifted', boundary });
}

/** A prompt can lift what an earlier prompt set, and set more. What a command set stays until a command lifts it. */
export function heedPrompt(log: EventLog, anchor: Anchor, text: string, place: Place, rulebook: Rulebook): void {
  for (const boundary of anchor.session.standing.boundaries) {
    if (boundary.set_by === 'prompt' && lifts(text, boundary.limit, place, rulebook))
      liftBoundary(log, anchor, boundary);
  }
  for (const stated of boundariesIn(text, place, rulebook)) setBoundary(log, anchor, stated, 'prompt');
}

export const crossedBy = ({ facts }: Subject, boundaries: Boundary[], rulebook: Rulebook): Stated[] =>
  boundaries
    .filter(({ limit }) => crosses(facts.effects ?? [], limit, rulebook))
    .map(({ text, limit }) => ({ text, limit }));
