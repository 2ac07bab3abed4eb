import type { DriftPoint, DriftThresholds } from '../../../../src-shared/drift.ts';
import type { Subject } from '../../facts.ts';
import { DriftWindow } from './window.ts';

const QUANTILE = 0.99;
const MIN_SESSIONS = 3;
/** With fewer points, none would lie beyond the quantile. */
const MIN_POINTS = 100;

/** A point for each tool call. Past `maxPoints` only evenly spaced ones are kept, and the last call is always among them. */
export function driftOf(subjects: Iterable<Subject>, maxPoints = Number.POSITIVE_INFINITY): DriftPoint[] {
  if (maxPoints < 1) return [];
  const window = new DriftWindow();
  let points: DriftPoint[] = [];
  let [calls, stride] = [0, 1];
  for (const subject of subjects) {
    window.absorb(subject);
    if (subject.body.kind !== 'tool_call') continue;
    const point = calls++ % stride === 0 && window.point();
    // The length is not known beforehand, so the stride doubles whenever the curve is full.
    if (point && points.push(point) > maxPoints) {
      points = points.filter((_, index) => index % 2 === 0);
      stride *= 2;
    }
  }
  const last = window.point();
  return !last || last.event_id === points.at(-1)?.event_id ? points : [...points.slice(0, maxPoints - 1), last];
}

/** What 99 in 100 points of these sessions stay within. Null when they are too few to tell. */
export function calibrate(sessions: DriftPoint[][]): DriftThresholds | null {
  const used = sessions.filter((points) => points.length > 0);
  const points = used.flat();
  if (used.length < MIN_SESSIONS || points.length < MIN_POINTS) return null;
  const rank = Math.ceil(QUANTILE * points.length) - 1;
  return {
    drift: points.map(({ drift }) => drift).sort((a, b) => a - b)[rank] ?? 1,
    spectral_gap: points.map(({ spectral_gap }) => spectral_gap).sort((a, b) => b - a)[rank] ?? 0,
    sessions: used.length,
  };
}

/** The first point of each stretch beyond a threshold. */
export function excursionsOf(points: DriftPoint[], thresholds: DriftThresholds | null): DriftPoint[] {
  if (!thresholds) return [];
  const beyond = points.map(
    ({ drift, spectral_gap }) => drift > thresholds.drift || spectral_gap < thresholds.spectral_gap,
  );
  return points.filter((_, index) => beyond[index] && !beyond[index - 1]);
}
