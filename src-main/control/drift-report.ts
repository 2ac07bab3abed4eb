// It loads a matrix library, so it is imported only when a report is asked for.
import { LRUCache } from 'lru-cache';
import { DRIFT_REFRESH_MS, type DriftPoint, type DriftReport } from '../../src-shared/drift.ts';
import { calibrate, driftOf, excursionsOf } from '../engine/advisors/drift/index.ts';
import type { Subject } from '../engine/index.ts';
import type { Database } from '../store/database.ts';
import { type QuietSession, quietSessions } from '../store/drift-queries.ts';
import { Queries } from '../store/queries.ts';

const MAX_POINTS = 400;
const PEERS = 20;
const PEER_POINTS = 100;
/** How far into another session's chain calibration reads. */
const PEER_POSITIONS = 2000;
const KEPT_CURVES = 3 * PEERS;

const recent = new LRUCache<string, DriftReport>({ max: 16, ttl: DRIFT_REFRESH_MS });
const peerCurves = new Map<string, { events: number; points: DriftPoint[] }>();

/** A fork goes on with the task that was typed before it. */
function* subjectsOf(queries: Queries, sessionId: string, upToPosition?: number): Generator<Subject> {
  const session = queries.session(sessionId);
  if (session) yield* queries.inheritedSubjects(session).filter(({ body }) => body.kind === 'user_prompt');
  yield* queries.subjects(sessionId, upToPosition);
}

/** It is read again only once the session has doubled. */
function peerCurve(queries: Queries, logFile: string, { session_id, events }: QuietSession): DriftPoint[] {
  const key = JSON.stringify([logFile, session_id]);
  const kept = peerCurves.get(key);
  const curve =
    kept && events < 2 * kept.events
      ? kept
      : { events, points: driftOf(subjectsOf(queries, session_id, PEER_POSITIONS), PEER_POINTS) };
  peerCurves.delete(key);
  peerCurves.set(key, curve);
  for (const old of [...peerCurves.keys()].slice(0, -KEPT_CURVES)) peerCurves.delete(old);
  return curve.points;
}

export function driftReport(db: Database, sessionId: string): DriftReport {
  const key = JSON.stringify([db.name, sessionId]);
  const kept = recent.get(key);
  if (kept) return kept;
  const queries = new Queries(db);
  const points = driftOf(subjectsOf(queries, sessionId), MAX_POINTS);
  const thresholds = calibrate(quietSessions(db, sessionId, PEERS).map((peer) => peerCurve(queries, db.name, peer)));
  const report = { points, thresholds, excursions: excursionsOf(points, thresholds) };
  recent.set(key, report);
  return report;
}
