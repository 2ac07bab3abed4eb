import { z } from 'zod';

export interface DriftPoint {
  event_id: string;
  /** From 0 to 1: how far the recent context has turned from the typed task. */
  drift: number;
  /** Of the trajectory graph. A small one means that the session has split into parts that hardly meet. */
  spectral_gap: number;
}

export const DRIFT_PARAMS = { drift: z.strictObject({ session_id: z.string().min(1) }) };

export interface DriftResults {
  drift: { points: DriftPoint[] };
}
