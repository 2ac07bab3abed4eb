import * as z from 'zod';

export interface DriftPoint {
  event_id: string;
  /** The latest typed prompt; null before the first. */
  prompt_id: string | null;
  /** From 0 to 1: how far the recent context has turned from the typed task. */
  drift: number;
  /** Of the trajectory graph, from 0 to 1. A small one means that the session has split into parts that hardly meet. */
  spectral_gap: number;
}

/** A point is unusual above `drift` or below `spectral_gap`. */
export interface DriftThresholds {
  drift: number;
  spectral_gap: number;
  /** How many sessions they were calibrated on. */
  sessions: number;
}

export interface DriftReport {
  points: DriftPoint[];
  /** Null until there are enough other sessions to compare with. */
  thresholds: DriftThresholds | null;
  /** The first point of each stretch beyond a threshold. */
  excursions: DriftPoint[];
}

/** A session's drift is computed no more often than this, so an answer can be this much behind. */
export const DRIFT_REFRESH_MS = 3000;

export const DRIFT_PARAMS = { drift: z.strictObject({ session_id: z.string().min(1) }) };

export interface DriftResults {
  drift: DriftReport;
}
