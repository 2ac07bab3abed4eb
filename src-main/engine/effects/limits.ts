/** Past any of these a call is unreadable. Each is many times what real work needs. */
export const LIMITS = {
  /** Characters of shell text in one call, nested shells included, and of any one expanded word. */
  shellText: 256_000,
  /** Characters that expanding a call's words may produce in all. */
  expandedText: 4_000_000,
  /** Commands walked, counting each turn of a loop. */
  commands: 2_000,
  /** Levels of blocks, substitutions, wrappers and nested shells. */
  depth: 64,
  effects: 1_000,
  /** Characters of a path. No system opens a longer one. */
  path: 4_096,
  /** Values looked at in the input of an unknown tool. */
  values: 20_000,
} as const;

/** Ends the reading of a call. What was found before it is still reported. */
export class PastLimit extends Error {}
