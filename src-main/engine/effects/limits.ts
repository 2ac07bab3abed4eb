/** Past any of these a call is held, or padding would hide what follows it. Each is many times what real work needs. */
export const LIMITS = {
  /** Characters of shell text in one call, counting that of nested shells and substitutions again. */
  shellText: 256_000,
  /** Characters that expanding a call's words may produce in all. */
  expandedText: 4_000_000,
  /** Substitutions times characters of one text. The parser rescans the text for each level that they nest. */
  parserWork: 16_000_000,
  /** Commands walked, counting each turn of a loop. */
  commands: 2_000,
  /** Levels of blocks, substitutions, wrappers and nested shells. */
  depth: 64,
  effects: 1_000,
  /** Characters of a path. No system opens a longer one. */
  path: 4_096,
  /** Characters of all the paths of a call, as `pathCost` counts them. */
  pathText: 200_000,
  /** Values looked at in the input of an unknown tool. */
  values: 20_000,
} as const;

/** Ends the reading of a call. What was found before it is still reported. */
export class PastLimit extends Error {}

/** Starts the reason why such a call is unreadable. */
export const PAST_LIMIT = 'the call has ';

/** A path with braces is matched once for each choice, so it counts for more. */
export function pathCost(path: string, cwd: string): number {
  const whole = `${cwd}/${path}`;
  return whole.length * (whole.includes('{') && whole.includes(',') ? 32 : 1);
}
