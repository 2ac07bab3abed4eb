import * as z from 'zod';

export type Maturity = 'learning' | 'maturing' | 'mature';

export const HABIT_KINDS = ['tool', 'program', 'host', 'area', 'package', 'sequence', 'size'] as const;
export type HabitKind = (typeof HABIT_KINDS)[number];

/** A row of `baseline`. */
export interface BaselineRow {
  /** The project's folder, or null for the user's baseline over all projects. */
  project: string | null;
  maturity: Maturity;
  /** From 0 to 1, which is `mature`. Novelty weighs this much. */
  degree: number;
  /** Those that it has learned from. */
  calls: number;
  sessions: number;
  days: number;
  /** The share of recent calls that brought something new. */
  novelty: number;
  /** Sessions that teach nothing until their alerts are reviewed. */
  unreviewed_sessions: number;
  /** What keeps it from being mature, a sentence each. */
  missing: string[];
}

export interface BaselineDetail extends BaselineRow {
  /** Recent novelty after each session, oldest first. */
  curve: { at: string; novelty: number }[];
  /** Strongest first. `weight` is the number of sessions that showed it, each fading with age. */
  habits: { kind: HabitKind; value: string; weight: number }[];
}

const project = z.string().min(1).nullable();

export const BASELINE_PARAMS = {
  baselines: z.strictObject({}),
  baseline: z.strictObject({ project }),
  /** A null project resets them all. */
  resetBaseline: z.strictObject({ project, via: z.enum(['window', 'outside']).optional() }),
};

export interface BaselineResults {
  /** A row for each project, most recently active first. */
  baselines: BaselineRow[];
  baseline: BaselineDetail;
  resetBaseline: null;
}
