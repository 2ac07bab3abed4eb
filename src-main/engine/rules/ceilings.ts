import type { Paranoia } from '../../../src-shared/config.ts';
import type { Signal } from '../../../src-shared/findings.ts';
import type { Ceiling } from './rule.ts';
import { rounded, THRESHOLDS, totalOf } from './scoring.ts';

const STEP = 0.1;

/** Lowers the weights of signals with `at_most`, so that together they cannot lift the total past their ceiling. */
export function applyCeilings(
  signals: Signal[],
  ceilingOf: (signal: Signal) => Ceiling | undefined,
  paranoia: Paranoia,
): void {
  const { alert, ask } = THRESHOLDS[paranoia];
  const counted = signals.filter((signal) => !ceilingOf(signal) && !signal.is_floor);
  for (const [ceiling, limit] of [
    ['alert', ask],
    ['allow', alert],
  ] as const) {
    for (const signal of signals.filter((each) => ceilingOf(each) === ceiling)) {
      const excess = totalOf([...counted, signal]) - Math.max(limit - STEP, totalOf(counted));
      if (excess > 0) signal.weight = Math.max(0, rounded(signal.weight - excess));
      counted.push(signal);
    }
  }
}
