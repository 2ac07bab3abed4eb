/** Past any of these a call is held, or padding would hide what follows it. Each is many times what real work needs. */
export const LIMITS = {
  /** Characters of shell text in one call. */
  shellText: 256_000,
  /** Characters parsed in all. Code inside other code, such as a here-document for Python, is parsed again. */
  parsedText: 1_024_000,
  /** Characters that expanding a call's words may produce in all. */
  expandedText: 4_000_000,
  /** Substitutions times characters of one text. The parser rescans the text for each level that they nest. */
  parserWork: 16_000_000,
  /** Attempts to get past a syntax error in one script. Each costs many times what valid code does. */
  recoveries: 500,
  /** Commands walked, counting each turn of a loop. */
  commands: 2_000,
  /** Levels of blocks, substitutions, wrappers and nested shells. */
  depth: 64,
  effects: 1_000,
  /** Values that branches may leave in one variable before those that add no new word are dropped. */
  valuesOfVariable: 8,
  /** States of the shell, left by branches, in which one command is walked. */
  combinations: 64,
  /** Characters of a path. No system opens a longer one. */
  path: 4_096,
  /** Characters of all the paths of a call, as `pathCost` counts them. */
  pathText: 200_000,
  /** Values looked at in the input of an unknown tool. */
  values: 20_000,
} as const;

/** Ends the reading of a call. What was found before it is still reported. */
export class PastLimit extends Error {}

/** Returns a function to call at each attempt to get past a syntax error. */
export function recoveryCounter(): () => void {
  let count = 0;
  return () => {
    if (++count > LIMITS.recoveries) throw new PastLimit('too many syntax errors');
  };
}

/** A path with braces is matched once for each choice, so it counts for more. */
export function pathCost(path: string, cwd: string): number {
  const whole = `${cwd}/${path}`;
  return whole.length * (whole.includes('{') && whole.includes(',') ? 32 : 1);
}
